// A glTF material at one pixel. A map's define holds the index of the UVs that it reads.
#include "uniforms.glsl"

in vec3 v_position;
#ifdef NORMALS
in vec3 v_normal;
#endif
#ifdef TANGENTS
in vec4 v_tangent;
#endif
in vec4 v_color;
#ifdef UV_COUNT
in vec2 v_uv[UV_COUNT];
#endif

// Normal scale, occlusion strength, alpha cutoff. Not relayed, so that more materials share a vertex shader.
uniform vec3 u_scales;
uniform sampler2D u_base_color_map;
uniform sampler2D u_metallic_roughness_map;
uniform sampler2D u_normal_map;
uniform sampler2D u_occlusion_map;
uniform sampler2D u_emissive_map;

vec4 base_color() {
    vec4 color = v_color;
#ifdef BASE_COLOR_UV
    color *= texture(u_base_color_map, v_uv[BASE_COLOR_UV]);
#endif
    return color;
}

// Call it last: derivatives are undefined beside a discarded pixel.
void cut_out(float alpha) {
#ifdef CUTOUT
    if (alpha < u_scales.z) discard;
#endif
}

vec2 metallic_roughness() {
    vec2 values = u_material[0].xy;
#ifdef METALLIC_ROUGHNESS_UV
    values *= texture(u_metallic_roughness_map, v_uv[METALLIC_ROUGHNESS_UV]).bg;
#endif
    return clamp(values, 0.0, 1.0);
}

float occlusion() {
#ifdef OCCLUSION_UV
    return mix(1.0, texture(u_occlusion_map, v_uv[OCCLUSION_UV]).r, u_scales.y);
#else
    return 1.0;
#endif
}

vec3 emissive() {
#ifdef EMISSIVE_UV
    return u_material[1] * texture(u_emissive_map, v_uv[EMISSIVE_UV]).rgb;
#else
    return u_material[1];
#endif
}

float facing() {
    return gl_FrontFacing ? 1.0 : -1.0;
}

// The normal of the side that shows.
vec3 surface_normal() {
    vec3 face = cross(dFdx(v_position), dFdy(v_position));
#ifdef NORMALS
    return unit(v_normal * facing() + face * 1e-4);  // the face's stands in for a normal of no length
#else
    return unit(face);
#endif
}

// The surface's normal, bent by a normal map.
vec3 mapped_normal(sampler2D map, vec2 uv, float scale) {
    vec3 normal = surface_normal();
    vec3 front = normal * facing();
#ifdef TANGENTS
    vec3 tangent = unit(v_tangent.xyz - front * dot(front, v_tangent.xyz));
    vec3 bitangent = cross(front, tangent) * (v_tangent.w < 0.0 ? -1.0 : 1.0);
#else
    // Along growing u, and along falling v: glTF's v runs down the picture.
    vec2 uv_dx = dFdx(uv), uv_dy = dFdy(uv);
    float hand = sign(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x);
    vec3 along_u = (dFdx(v_position) * uv_dy.y - dFdy(v_position) * uv_dx.y) * hand;
    vec3 tangent = unit(along_u - front * dot(front, along_u));
    vec3 bitangent = cross(normal, tangent) * -hand;
#endif
    vec3 bump = texture(map, uv).xyz * 2.0 - 1.0;
    return unit((tangent * bump.x + bitangent * bump.y) * scale * facing() + normal * bump.z);
}

vec3 shading_normal() {
#ifdef NORMAL_UV
    return mapped_normal(u_normal_map, v_uv[NORMAL_UV], u_scales.x);
#else
    return surface_normal();
#endif
}
