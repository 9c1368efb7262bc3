#include "frame.glsl"
#include "quad.glsl"

uniform vec4 u_patch;  // its centre, and half of its side
out vec2 v_uv;
out vec3 v_clip;

void main() {
    vec2 corner = quad_corner();
    v_uv = corner * 0.5 + 0.5;
    gl_Position = u_view_projection * vec4(u_patch.xyz + vec3(corner.x, 0.0, corner.y) * u_patch.w, 1.0);
    v_clip = gl_Position.xyw;
}
