// How dark a mesh makes the floor: less, the higher it is.
#include "material.glsl"

uniform vec2 u_heights;  // of the floor, and of the top above it
out vec4 o_color;

void main() {
    float alpha = base_color().a;
    o_color = vec4(1.0 - 0.6 * clamp((v_position.y - u_heights.x) / u_heights.y, 0.0, 1.0));
    cut_out(alpha);
}
