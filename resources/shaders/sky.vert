#include "quad.glsl"

uniform mat3 u_rays;  // to the view's right edge, to its top edge, and ahead
out vec3 v_ray;

void main() {
    v_ray = u_rays * vec3(quad_corner(), 1.0);
    gl_Position = vec4(quad_corner(), 0.0, 1.0);
}
