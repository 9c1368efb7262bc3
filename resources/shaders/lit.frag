#include "material.glsl"
#include "lighting.glsl"
#include "tone.glsl"

out vec4 o_color;

void main() {
    vec4 base = base_color();
#ifdef UNLIT
    vec3 color = show_unlit(base.rgb);
#else
    vec2 finish = metallic_roughness();
    float roughness = max(finish.y, 0.045);
    vec3 diffuse = base.rgb * (1.0 - finish.x);
    vec3 f0 = mix(vec3(0.04), min(base.rgb, 1.0), finish.x);
    vec3 normal = shading_normal(), view = to_eye(v_position);
    vec3 color = show_lit(
        ambient_light(diffuse, f0, roughness, normal, view) * occlusion()
        + sunlight(diffuse, f0, roughness, normal, view)
        + emissive());
#endif
    o_color = vec4(color, 1.0) * mix(1.0, clamp(base.a, 0.0, 1.0), u_material[3].y);
    cut_out(base.a);
}
