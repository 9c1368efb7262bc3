// One channel of a material as its texture would hold it, or an aid in its place.
#include "material.glsl"
#include "tone.glsl"

in float v_weight;
out vec4 o_color;

// Enough light from the eye to read the shape by.
float headlight() {
    return 0.6 + 0.4 * abs(dot(surface_normal(), to_eye(v_position)));
}

// Eight cells a side. Red grows with u and green with v, so a flip or a turn shows.
vec3 uv_checker() {
#ifdef UV_COUNT
    vec2 cells = v_uv[0] * 8.0;
    vec2 wave = clamp((abs(fract(cells * 0.5 - 0.25) - 0.5) - 0.25) * 4.0 / (fwidth(cells) + 1e-6), -1.0, 1.0);
    vec3 tint = vec3(0.25 + 0.75 * fract((floor(cells) + 0.5) / 8.0), 0.7);
    return tint * (0.72 + 0.28 * wave.x * wave.y);
#else
    return vec3(0.5);
#endif
}

// Blue through green and yellow to red; no weight at all is grey.
vec3 heat(float weight) {
    vec3 ramp = clamp(vec3(4.0 * weight - 2.0, min(4.0 * weight, 4.0 - 4.0 * weight), 2.0 - 4.0 * weight), 0.0, 1.0);
    return mix(vec3(0.42, 0.44, 0.48), ramp, smoothstep(0.0, 0.02, weight));
}

void main() {
    vec4 base = base_color();
#if defined(SHOW_BASE_COLOR)
    vec3 color = encode_srgb(base.rgb);
#elif defined(SHOW_ALPHA)
    vec3 color = vec3(base.a);
#elif defined(SHOW_METALLIC)
    vec3 color = vec3(metallic_roughness().x);
#elif defined(SHOW_ROUGHNESS)
    vec3 color = vec3(metallic_roughness().y);
#elif defined(SHOW_NORMAL)
    vec3 color = shading_normal() * 0.5 + 0.5;
#elif defined(SHOW_OCCLUSION)
    vec3 color = vec3(occlusion());
#elif defined(SHOW_EMISSIVE)
    vec3 color = encode_srgb(emissive());
#elif defined(SHOW_VERTEX_COLOR)
    vec3 color = encode_srgb(v_color.rgb);
#elif defined(SHOW_UV_CHECKER)
    vec3 color = uv_checker() * headlight();
#elif defined(SHOW_WEIGHTS)
    vec3 color = heat(v_weight) * headlight();
#endif
    o_color = vec4(color, 1.0);
#ifndef SHOW_ALPHA
    cut_out(base.a);
#endif
}
