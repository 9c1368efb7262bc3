// Sampled by world direction, with nothing flipped. An ungraded sky skips the trip through linear light.
#include "frame.glsl"
#include "tone.glsl"

uniform samplerCube u_backdrop_map;
in vec3 v_ray;
out vec4 o_color;

vec3 sky(vec3 ray) {
    return textureLod(u_backdrop_map, ray, 0.0).rgb;
}

void main() {
#ifdef FOUR_SAMPLES
    vec3 one = (dFdx(v_ray) + dFdy(v_ray)) * 0.25, other = (dFdx(v_ray) - dFdy(v_ray)) * 0.25;
    vec3 color = 0.25 * (sky(v_ray + one) + sky(v_ray - one) + sky(v_ray + other) + sky(v_ray - other));
#else
    vec3 color = sky(v_ray);
#endif
#ifdef GRADED
    color = show_unlit(decode_srgb(color));
#endif
    o_color = vec4(color, 1.0);
}
