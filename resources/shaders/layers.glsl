// What glTF's extensions add to a material at one pixel. It needs material.glsl.

// F0 and specular strength; transmission, thickness, 1 / IOR; absorption a metre; sheen colour and roughness;
// clear coat, its roughness, its normal scale.
uniform vec4 u_layers[5];
uniform sampler2D u_specular_map;
uniform sampler2D u_specular_color_map;
uniform sampler2D u_transmission_map;
uniform sampler2D u_thickness_map;
uniform sampler2D u_sheen_color_map;
uniform sampler2D u_sheen_roughness_map;
uniform sampler2D u_clearcoat_map;
uniform sampler2D u_clearcoat_roughness_map;
uniform sampler2D u_clearcoat_normal_map;

// What the part that is not metal reflects: a colour head on, and a grey at a grazing angle.
vec4 dielectric_reflectance() {
#ifdef SPECULAR
    vec4 values = u_layers[0];
#ifdef SPECULAR_COLOR_UV
    values.rgb *= texture(u_specular_color_map, v_uv[SPECULAR_COLOR_UV]).rgb;
#endif
#ifdef SPECULAR_UV
    values.a *= texture(u_specular_map, v_uv[SPECULAR_UV]).a;
#endif
    return vec4(min(values.rgb, 1.0), 1.0) * values.a;
#else
    return vec4(vec3(0.04), 1.0);
#endif
}

float transmission() {
#ifdef TRANSMISSION_UV
    return u_layers[1].x * texture(u_transmission_map, v_uv[TRANSMISSION_UV]).r;
#else
    return u_layers[1].x;
#endif
}

float thickness() {
#ifdef THICKNESS_UV
    return u_layers[1].y * texture(u_thickness_map, v_uv[THICKNESS_UV]).g;
#else
    return u_layers[1].y;
#endif
}

float inverse_ior() {
    return u_layers[1].z;
}

vec3 absorption() {
    return u_layers[2].rgb;
}

// Its colour and roughness.
vec4 sheen() {
    vec4 values = u_layers[3];
#ifdef SHEEN_COLOR_UV
    values.rgb *= texture(u_sheen_color_map, v_uv[SHEEN_COLOR_UV]).rgb;
#endif
#ifdef SHEEN_ROUGHNESS_UV
    values.a *= texture(u_sheen_roughness_map, v_uv[SHEEN_ROUGHNESS_UV]).a;
#endif
    return values;
}

// Its strength and roughness.
vec2 clearcoat() {
    vec2 values = u_layers[4].xy;
#ifdef CLEARCOAT_UV
    values.x *= texture(u_clearcoat_map, v_uv[CLEARCOAT_UV]).r;
#endif
#ifdef CLEARCOAT_ROUGHNESS_UV
    values.y *= texture(u_clearcoat_roughness_map, v_uv[CLEARCOAT_ROUGHNESS_UV]).g;
#endif
    return values;
}

// The base's normal map does not bend it.
vec3 clearcoat_normal() {
#ifdef CLEARCOAT_NORMAL_UV
    return mapped_normal(u_clearcoat_normal_map, v_uv[CLEARCOAT_NORMAL_UV], u_layers[4].z);
#else
    return surface_normal();
#endif
}
