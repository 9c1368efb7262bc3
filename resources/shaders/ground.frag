#include "frame.glsl"

uniform sampler2D u_shadow_map;
in vec2 v_uv;
out vec4 o_color;

void main() {
    // It fades before the edge of the view, which would cut a thumbnail's shadow off square.
    vec2 edge = abs((gl_FragCoord.xy - u_viewport.xy) / u_viewport.zw * 2.0 - 1.0);
    vec2 fade = 1.0 - smoothstep(0.7, 1.0, edge);
    o_color = vec4(0.0, 0.0, 0.0, 0.45 * fade.x * fade.y * textureLod(u_shadow_map, v_uv, 0.0).r);
}
