// A tint that is strongest at the rim, so the material still shows through it.
#include "material.glsl"

uniform vec4 u_color;
in float v_weight;
out vec4 o_color;

void main() {
    float rim = 1.0 - abs(dot(surface_normal(), to_eye(v_position)));
    o_color = vec4(u_color.rgb, 1.0) * u_color.a * v_weight * (0.35 + 0.6 * rim * rim);
    cut_out(base_color().a);
}
