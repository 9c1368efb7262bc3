// Coverage from the distance to the segment, which gives smooth edges and round ends.
flat in vec4 v_ends;
flat in vec4 v_pen;
in float v_alpha;
out vec4 o_color;

void main() {
    vec2 span = v_ends.zw - v_ends.xy;
    vec2 offset = gl_FragCoord.xy - v_ends.xy;
    float away = length(offset - span * clamp(dot(offset, span) / (dot(span, span) + 1e-6), 0.0, 1.0));
    o_color = vec4(v_pen.rgb, 1.0) * v_alpha * clamp(v_pen.w + 0.5 - away, 0.0, 1.0);
}
