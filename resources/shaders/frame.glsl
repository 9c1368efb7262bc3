// What holds for a whole side of a frame. Positions are in stage space: see render/draw_list.py.
layout(std140) uniform Frame {
    mat4 u_view_projection;
    vec4 u_eye;            // w is 0 in an orthographic view, where this is a direction
    vec4 u_viewport;       // x, y, width, height
    vec4 u_to_sun;         // w is the near plane
    vec4 u_sun;            // a colour; w is the exposure
    vec4 u_irradiance[9];
};

// A vector of no length comes out as zero, not NaN.
vec3 unit(vec3 v) {
    return v * inversesqrt(dot(v, v) + 1e-36);
}
