// A short line along a vertex's normal, or along a face's where the mesh has none.
#include "frame.glsl"

#ifdef NORMALS
layout(points) in;
in vec3 v_normal[];
#else
layout(triangles) in;
#endif
layout(line_strip, max_vertices = 2) out;

uniform float u_length;
uniform float u_winding;
in vec3 v_position[];

void main() {
#ifdef NORMALS
    vec3 root = v_position[0];
    vec3 normal = v_normal[0];
#else
    vec3 root = (v_position[0] + v_position[1] + v_position[2]) / 3.0;
    vec3 normal = unit(cross(v_position[1] - v_position[0], v_position[2] - v_position[0])) * u_winding;
#endif
    gl_Position = u_view_projection * vec4(root, 1.0);
    EmitVertex();
    gl_Position = u_view_projection * vec4(root + normal * u_length, 1.0);
    EmitVertex();
}
