// Sampled by world direction, with nothing flipped. An ungraded sky skips the trip through linear light.
#include "frame.glsl"
#include "tone.glsl"

uniform samplerCube u_backdrop_map;
in vec3 v_ray;
out vec4 o_color;

void main() {
    vec3 color = textureLod(u_backdrop_map, v_ray, 0.0).rgb;
#ifdef GRADED
    color = show_unlit(decode_srgb(color));
#endif
    o_color = vec4(color, 1.0);
}
