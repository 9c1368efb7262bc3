uniform sampler2D u_shadow_map;
in vec2 v_uv;
out vec4 o_color;

void main() {
    o_color = vec4(0.0, 0.0, 0.0, 0.45 * textureLod(u_shadow_map, v_uv, 0.0).r);
}
