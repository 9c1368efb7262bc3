// Each pixel lies where four texels meet, so one filtered sample is their mean.
uniform sampler2D u_samples_map;
in vec2 v_uv;
out vec4 o_color;

void main() {
    o_color = texture(u_samples_map, v_uv);
}
