uniform sampler2D u_shadow_map;
in vec2 v_uv;
in vec3 v_clip;  // x, y and w
out vec4 o_color;

float shadow() {
#ifdef FOUR_SAMPLES
    vec2 one = (dFdx(v_uv) + dFdy(v_uv)) * 0.25, other = (dFdx(v_uv) - dFdy(v_uv)) * 0.25;
    return 0.25 * (texture(u_shadow_map, v_uv + one).r + texture(u_shadow_map, v_uv - one).r
        + texture(u_shadow_map, v_uv + other).r + texture(u_shadow_map, v_uv - other).r);
#else
    return texture(u_shadow_map, v_uv).r;
#endif
}

void main() {
    // It fades before the edge of the view, which would cut a thumbnail's shadow off square.
    vec2 edge = abs(v_clip.xy / v_clip.z);
    vec2 fade = 1.0 - smoothstep(0.7, 1.0, edge);
    o_color = vec4(0.0, 0.0, 0.0, 0.45 * fade.x * fade.y * shadow());
}
