// Morphs, skins and places a vertex. render/geometry.py lays out what it reads.
#define VERTEX_STAGE
#include "uniforms.glsl"

layout(location = 0) in vec3 a_position;
layout(location = 15) in vec4 a_color;
out vec3 v_position;
out vec4 v_color;
out float v_weight;  // of the joint u_joint

#ifdef NORMALS
layout(location = 1) in vec3 a_normal;
out vec3 v_normal;
#endif
#ifdef TANGENTS
layout(location = 2) in vec4 a_tangent;
out vec4 v_tangent;
#endif
#ifdef UV_COUNT
layout(location = 3) in vec4 a_uv_pairs[(UV_COUNT + 1) / 2];
out vec2 v_uv[UV_COUNT];
#endif
#ifdef VOLUME
out float v_scale;  // of a thickness, from the mesh's units to the stage's
#endif

const int EVERY_VERTEX = -1;

uniform vec4 u_model[3];
uniform vec4 u_base_color;
uniform int u_joint;
uniform ivec4 u_layout;   // vertices, texels of influences a vertex, texels of one morph target a vertex, first instance
uniform ivec4 u_palette;  // first joint, first morph, morphs
uniform sampler2D u_vertex_data_map;
uniform sampler2D u_palette_map;

vec4 fetch(sampler2D list, int index) {
    return texelFetch(list, ivec2(index & 4095, index >> 12), 0);
}

// Its three rows, as columns.
mat3x4 joint_matrix(float joint) {
    int at = u_palette.x + 3 * int(joint);
    return mat3x4(fetch(u_palette_map, at), fetch(u_palette_map, at + 1), fetch(u_palette_map, at + 2));
}

// Texels 0 to 2 are the rows of its matrix, and 3 is its colour.
vec4 instance(int texel) {
    return fetch(u_vertex_data_map, u_layout.w + 4 * gl_InstanceID + texel);
}

mat3x4 placement() {
    v_weight = float(u_joint == EVERY_VERTEX);
#ifdef SKINNED
    mat3x4 rows = mat3x4(0.0);
    for (int i = 0; i < u_layout.y; i++) {
        vec4 two = fetch(u_vertex_data_map, gl_VertexID * u_layout.y + i);  // joint, weight, joint, weight
        rows += joint_matrix(two.x) * two.y + joint_matrix(two.z) * two.w;
        v_weight += dot(vec2(equal(ivec2(two.xz), ivec2(u_joint))), two.yw);
    }
    return rows;
#elif defined(INSTANCED)
    return mat4(instance(0), instance(1), instance(2), vec4(0.0, 0.0, 0.0, 1.0)) * mat3x4(u_model[0], u_model[1], u_model[2]);
#else
    return mat3x4(u_model[0], u_model[1], u_model[2]);
#endif
}

// Stream 0 is the position, 1 the normal and 2 the tangent.
vec3 morphed(vec3 value, int stream) {
#ifdef MORPHED
    int count = stream < u_layout.z ? u_palette.z : 0;
    for (int i = 0; i < count; i++) {
        vec2 morph = fetch(u_palette_map, u_palette.y + i).xy;  // target, weight
        int vertex = int(morph.x) * u_layout.x + gl_VertexID;
        value += morph.y * fetch(u_vertex_data_map, u_layout.x * u_layout.y + vertex * u_layout.z + stream).xyz;
    }
#endif
    return value;
}

void main() {
    relay_uniforms();
    mat3x4 rows = placement();
    v_position = vec4(morphed(a_position, 0), 1.0) * rows;
    gl_Position = u_view_projection * vec4(v_position, 1.0);
#ifdef NORMALS
    // The cofactors are the inverse transpose times the determinant, and exist for a flattened mesh too.
    vec3 size = abs(rows[0].xyz) + abs(rows[1].xyz) + abs(rows[2].xyz);
    mat3 turn = mat3(rows) / (size.x + size.y + size.z + 1e-30);
    mat3 cofactors = mat3(cross(turn[1], turn[2]), cross(turn[2], turn[0]), cross(turn[0], turn[1]));
    float hand = dot(turn[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    v_normal = unit(morphed(a_normal, 1) * cofactors) * hand;
#ifdef TANGENTS
    v_tangent = vec4(unit(morphed(a_tangent.xyz, 2) * turn), a_tangent.w * hand);
#endif
#endif
    v_color = a_color;
#ifdef INSTANCED
    v_color *= instance(3);
#endif
#ifndef SHOW_VERTEX_COLOR
    v_color *= u_base_color;
#endif
#ifdef UV_COUNT
    for (int i = 0; i < UV_COUNT; i++) v_uv[i] = i % 2 == 0 ? a_uv_pairs[i / 2].xy : a_uv_pairs[i / 2].zw;
#endif
#if defined(VOLUME) && defined(NORMALS)
    v_scale = length(unit(a_normal) * mat3(rows));
#elif defined(VOLUME)
    v_scale = length(vec3(length(rows[0].xyz), length(rows[1].xyz), length(rows[2].xyz))) / sqrt(3.0);
#endif
}
