// From linear light to the screen. It needs frame.glsl.

vec3 encode_srgb(vec3 color) {
    color = clamp(color, 0.0, 1.0);
    // 1.055 * pow(color, 1 / 2.4) - 0.055, fitted to within 0.03 in 255: `pow` is slow in software.
    vec3 root = sqrt(sqrt(color));
    vec3 curve = (((0.073523 * root - 0.315545) * root + 1.104473) * root + 0.203084) * root - 0.065535;
    return mix(curve, color * 12.92, lessThan(color, vec3(0.0031308)));
}

vec3 decode_srgb(vec3 color) {
    return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThan(color, vec3(0.04045)));
}

vec3 tone_map(vec3 color) {
#if defined(TONE_NEUTRAL)
    // Khronos PBR Neutral: takes off the 4% that a dielectric reflects, and compresses only the highlights.
    const float KNEE = 0.76;
    float darkest = min(min(color.r, min(color.g, color.b)), 0.08);
    color -= darkest - 6.25 * darkest * darkest;
    float peak = max(max(color.r, max(color.g, color.b)), KNEE);
    float fitted = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3(fitted), color * (fitted / peak), 1.0 / (0.15 * (peak - fitted) + 1.0));
#elif defined(TONE_ACES)
    // Stephen Hill's fit of the ACES reference and output transforms.
    const mat3 INTO = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 BACK = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 x = INTO * color;
    return BACK * ((x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081));
#else
    return color;
#endif
}

vec3 show_lit(vec3 color) {
    return encode_srgb(tone_map(color * u_sun.w));
}

vec3 show_unlit(vec3 color) {
#ifdef TONE_EVERYTHING
    return show_lit(color);
#else
    return encode_srgb(color * u_sun.w);
#endif
}
