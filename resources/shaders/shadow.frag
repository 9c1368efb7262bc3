// How dark a mesh makes the floor: less, the higher it is and the more light it lets through.
#include "material.glsl"
#include "layers.glsl"

uniform vec2 u_heights;  // of the floor, and of the top above it
out vec4 o_color;

void main() {
    float alpha = base_color().a;
    o_color = vec4(1.0 - 0.6 * clamp((v_position.y - u_heights.x) / u_heights.y, 0.0, 1.0));
#ifdef TRANSMISSION
    o_color *= 1.0 - 0.65 * transmission() * (1.0 - metallic_roughness().x) * dot(base_color().rgb, vec3(1.0 / 3.0));
#endif
    cut_out(alpha);
}
