// Six vertices carry the same segment, and spread into a rectangle around it on the screen.
#include "frame.glsl"

layout(location = 0) in vec3 a_start;
layout(location = 1) in vec3 a_end;
layout(location = 2) in vec3 a_width_red_green;
layout(location = 3) in vec3 a_blue_alphas;

flat out vec4 v_ends;  // in pixels
flat out vec4 v_pen;   // a colour, and half of the width
out float v_alpha;

const vec2 CORNERS[6] = vec2[](vec2(0, -1), vec2(1, -1), vec2(1, 1), vec2(0, -1), vec2(1, 1), vec2(0, 1));

vec2 to_pixels(vec4 clip) {
    return u_viewport.xy + (clip.xy / clip.w * 0.5 + 0.5) * u_viewport.zw;
}

void main() {
    vec4 start = u_view_projection * vec4(a_start, 1.0);
    vec4 end = u_view_projection * vec4(a_end, 1.0);
    // An end behind the near plane has no place on the screen, so the segment is cut there.
    float near = u_to_sun.w * 1.01;
    float crossing = start.w == end.w ? 0.0 : clamp((near - start.w) / (end.w - start.w), 0.0, 1.0);
    vec2 kept = vec2(start.w < near ? crossing : 0.0, end.w < near ? crossing : 1.0);
    v_ends = vec4(to_pixels(mix(start, end, kept.x)), to_pixels(mix(start, end, kept.y)));
    v_pen = vec4(a_width_red_green.yz, a_blue_alphas.x, a_width_red_green.x * 0.5);

    vec2 corner = CORNERS[gl_VertexID % 6];
    float share = mix(kept.x, kept.y, corner.x);
    vec2 span = v_ends.zw - v_ends.xy;
    vec2 along = dot(span, span) > 1e-6 ? normalize(span) : vec2(1.0, 0.0);
    vec2 outward = along * (corner.x * 2.0 - 1.0) + vec2(-along.y, along.x) * corner.y;
    v_alpha = mix(a_blue_alphas.y, a_blue_alphas.z, share);
    gl_Position = mix(start, end, share);
    gl_Position.xy += outward * (v_pen.w + 0.5) * 2.0 / u_viewport.zw * gl_Position.w;
}
