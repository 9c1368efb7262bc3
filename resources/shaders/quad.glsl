// A corner of a square, from -1 to 1, for a strip of four vertices with no attributes.
vec2 quad_corner() {
    return vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
}
