#include "material.glsl"
#include "layers.glsl"
#include "lighting.glsl"
#include "tone.glsl"
#include "glass.glsl"

out vec4 o_color;

// Each layer adds its own light to `color`, and returns the share that it leaves of what is under it.
float add_sheen(inout vec3 color, float ambient, vec3 normal, vec3 view) {
    vec4 fibres = sheen();
    float roughness = max(fibres.a, 0.07);
    float albedo = sheen_albedo(clamp(dot(normal, view), 0.0, 1.0), roughness);
    float left = 1.0 - brightest(fibres.rgb) * albedo;
    vec3 light = albedo * ambient * irradiance(normal) + sheen_lobe(roughness, normal, view) * sun_on(normal);
    color = color * left + fibres.rgb * light;
    return left;
}

float add_clearcoat(inout vec3 color, float ambient, vec3 view) {
    vec2 coat = clearcoat();
    vec3 normal = clearcoat_normal();
    float roughness = max(coat.y, LEAST_ROUGHNESS);
    float reflected = coat.x * mix(0.04, 1.0, grazing_share(abs(dot(normal, view))));
    vec3 light = ambient * reflected_surroundings(roughness, normal, view)
        + sun_lobe(roughness, normal, view) * sun_on(normal);
    color = mix(color, light, reflected);
    return 1.0 - reflected;
}

vec4 shade(vec3 base) {
    vec2 finish = metallic_roughness();
    float roughness = max(finish.y, LEAST_ROUGHNESS);
    vec3 diffuse = base * (1.0 - finish.x);
    vec4 reflectance = dielectric_reflectance();
    reflectance.rgb = mix(reflectance.rgb, min(base, 1.0), finish.x);
#ifdef SPECULAR
    reflectance.a = mix(reflectance.a, 1.0, finish.x);
#endif
    vec3 passing = vec3(0.0);
#ifdef TRANSMISSION
    passing = diffuse * transmission();
    diffuse -= passing;
#endif
    vec3 normal = shading_normal(), view = to_eye(v_position), entering;
    float ambient = occlusion();
    vec3 color = ambient_light(diffuse, reflectance, roughness, normal, view, entering) * ambient
        + sunlight(diffuse, reflectance, roughness, normal, view);
#ifdef SHEEN
    entering *= add_sheen(color, ambient, normal, view);
#endif
    color += emissive();
#ifdef CLEARCOAT
    entering *= add_clearcoat(color, ambient, view);
#endif
#if defined(GLASS_PASS)
    return show_glass(color, passing * entering, finish.y, normal, view);
#elif defined(TRANSMISSION)
    // Only its solid texels draw before the glass pass.
    return vec4(show_lit(color), float(brightest(passing) < 0.002));
#else
    return vec4(show_lit(color), 1.0);
#endif
}

void main() {
    vec4 base = base_color();
#ifdef UNLIT
    vec4 shown = vec4(show_unlit(base.rgb), 1.0);
#else
    vec4 shown = shade(base.rgb);
#endif
    o_color = shown * mix(1.0, clamp(base.a, 0.0, 1.0), u_material[0].z);
    cut_out(base.a);
#if defined(TRANSMISSION) && !defined(GLASS_PASS)
    if (shown.a == 0.0) discard;
#endif
}
