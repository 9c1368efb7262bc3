// Seven texels in four samples, each between two of them.
uniform sampler2D u_shadow_map;
uniform vec2 u_step;
in vec2 v_uv;
out vec4 o_color;

float both_sides(float texels) {
    return textureLod(u_shadow_map, v_uv - u_step * texels, 0.0).r
        + textureLod(u_shadow_map, v_uv + u_step * texels, 0.0).r;
}

void main() {
    o_color = vec4(0.31 * both_sides(0.65) + 0.19 * both_sides(2.4));
}
