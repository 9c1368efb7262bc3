uniform sampler2D u_shadow_map;
in vec2 v_uv;
in vec3 v_clip;  // x, y and w
out vec4 o_color;

void main() {
    // It fades before the edge of the view, which would cut a thumbnail's shadow off square.
    vec2 edge = abs(v_clip.xy / v_clip.z);
    vec2 fade = 1.0 - smoothstep(0.7, 1.0, edge);
    o_color = vec4(0.0, 0.0, 0.0, 0.45 * fade.x * fade.y * texture(u_shadow_map, v_uv).r);
}
