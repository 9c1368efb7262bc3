// Shows what is behind a surface through it. It needs layers.glsl, lighting.glsl and tone.glsl.
// render/glass.py copies the side into u_behind_map as it stands: tone mapped, sRGB and premultiplied.

uniform sampler2D u_behind_map;
uniform float u_metres;  // in a unit of the stage
#ifdef VOLUME
in float v_scale;
#endif

const float WIDEST_BLUR = 0.22;  // of the view's height
const float CLEAREST = 0.75;     // over no background, so that a thumbnail of clear glass shows a shape

// How much the surface scatters what it lets through. One with the IOR of air bends nothing.
float scatter(float roughness) {
    return roughness * roughness * min(3.0 * (1.0 - inverse_ior()), 1.0);
}

vec4 behind(vec2 uv, float roughness) {
#ifdef FROSTED
    // Four samples round off the square texels of a mipmap.
    float pixels = WIDEST_BLUR * scatter(roughness) * u_viewport.w;
    float level = log2(max(0.55 * pixels, 1.0));
    vec2 reach = 0.5 * pixels / u_viewport.zw;
    vec2 one = reach * vec2(1.2, 0.4), other = reach * vec2(-0.4, 1.2);
    return 0.25 * (textureLod(u_behind_map, uv + one, level) + textureLod(u_behind_map, uv - one, level)
        + textureLod(u_behind_map, uv + other, level) + textureLod(u_behind_map, uv - other, level));
#else
    return textureLod(u_behind_map, uv, 0.0);
#endif
}

// `own` is the light that the surface gives, and `passing` the share of the light behind that it lets in.
vec4 show_glass(vec3 own, vec3 passing, float roughness, vec3 normal, vec3 view) {
#ifdef VOLUME
    vec3 ray = refract(-view, normal, inverse_ior());
    float path = thickness() * v_scale;
    vec4 far_side = u_view_projection * vec4(v_position + ray * path, 1.0);
    vec2 uv = far_side.xy / max(far_side.w, 1e-6) * 0.5 + 0.5;
    passing *= exp(-absorption() * (path * u_metres));
#else
    vec3 ray = -view;
    vec2 uv = (gl_FragCoord.xy - u_viewport.xy) / u_viewport.zw;
#endif
    vec4 seen = behind(uv, roughness);
#ifdef SEE_THROUGH_BACKGROUND
    // Where nothing was drawn, the glass shows the surroundings that light it.
    vec3 stand_in = clamp(encode_srgb(surroundings(ray, max(roughness, 0.3)) * u_sun.w), 0.01, 0.99);
    seen.rgb += (1.0 - seen.a) * stand_in;
#endif
    // What is behind has been tone mapped once already, so it takes only the step that `own` adds.
    vec3 passed = passing * decode_srgb(seen.rgb);
    vec3 color = encode_srgb(passed + tone_map(passed + own * u_sun.w) - tone_map(passed));
#ifdef SEE_THROUGH_BACKGROUND
    // Alpha has no colour: it leaves open only what all three channels pass, and the rest is painted.
    vec3 room = min(encode_srgb(passing) * CLEAREST, min(color / stand_in, (1.0 - color) / (1.0 - stand_in)));
    float open = min(room.r, min(room.g, room.b)) * (1.0 - seen.a) * (1.0 - sqrt(scatter(roughness)));
    return vec4(color - open * stand_in, 1.0 - open);
#else
    return vec4(color, 1.0);
#endif
}
