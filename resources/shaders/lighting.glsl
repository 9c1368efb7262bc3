// glTF's metallic-roughness model under a sun, and a sky, a studio or flat light. It needs frame.glsl.

const float PI = 3.14159265;
const float LEAST_ROUGHNESS = 0.045;  // the sun is a point, which a true mirror would not show

uniform samplerCube u_sky_light_map;

// A round lamp as a rough surface reflects it: wider and dimmer, with the same energy.
// `size` and `blur` are in units of 1 - cos(angle).
float softbox(vec3 ray, vec3 direction, float size, float blur) {
    float outer = size * 1.1 + blur;
    float inner = max(size - blur, 0.0);
    float glow = clamp((outer - 1.0 + dot(ray, direction)) / (outer - inner), 0.0, 1.0);
    return glow * glow * size / (inner + (outer - inner) / 3.0);
}

// A grey room with a darker floor and three lamps. It costs no texture and no prefiltering.
float studio(vec3 ray, float roughness) {
    float alpha = roughness * roughness;
    float horizon = ray.y / (abs(ray.y) + 0.03 + 1.6 * alpha);
    float blur = alpha * (0.5 + 1.5 * alpha);
    return 0.35 + 0.17 * horizon + 0.05 * ray.y
        + 3.2 * softbox(ray, vec3(0.0, 0.966, -0.259), 0.06, blur)
        + 2.6 * softbox(ray, vec3(-0.853, 0.342, 0.394), 0.05, blur)
        + 2.4 * softbox(ray, vec3(0.612, 0.259, 0.747), 0.035, blur);
}

vec3 surroundings(vec3 ray, float roughness) {
#if defined(LIGHT_SKY)
    return textureLod(u_sky_light_map, ray, roughness * (10.5 - 4.5 * roughness)).rgb;
#elif defined(LIGHT_STUDIO)
    return vec3(studio(ray, roughness));
#else
    return u_irradiance[0].rgb;
#endif
}

vec3 irradiance(vec3 n) {
#if defined(LIGHT_SKY)
    vec4 sum = u_irradiance[0] + u_irradiance[1] * n.x + u_irradiance[2] * n.y + u_irradiance[3] * n.z
        + u_irradiance[4] * (n.x * n.y) + u_irradiance[5] * (n.y * n.z) + u_irradiance[6] * (n.x * n.z)
        + u_irradiance[7] * (3.0 * n.z * n.z - 1.0) + u_irradiance[8] * (n.x * n.x - n.y * n.y);
    return max(sum.rgb, 0.0);
#elif defined(LIGHT_STUDIO)
    return vec3(0.47 + dot(n, vec3(-0.01, 0.17, 0.06)));  // the matte light of `studio`: brighter above
#else
    return max(u_irradiance[0].rgb, 0.0);
#endif
}

// The scale and bias of F0 over a whole lobe: Karis's fit of the split-sum table.
vec2 lobe_response(float n_dot_v, float roughness) {
    vec4 fit = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float grazing = min(fit.x * fit.x, exp2(-9.28 * n_dot_v)) * fit.x + fit.y;
    return vec2(-1.04, 1.04) * grazing + fit.zw;
}

float brightest(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

// What a reflection leaves for the base. A tinted one must not give the base the opposite tint.
vec3 unreflected(vec3 reflected) {
#ifdef SPECULAR
    return vec3(1.0 - brightest(reflected));
#else
    return 1.0 - reflected;
#endif
}

vec3 reflected_surroundings(float roughness, vec3 normal, vec3 view) {
    float alpha = roughness * roughness;
    return surroundings(unit(mix(reflect(-view, normal), normal, alpha * alpha)), roughness);
}

// `reflectance` is F0 and F90. `entering` is the share of the light that reaches the base.
vec3 ambient_light(vec3 diffuse, vec4 reflectance, float roughness, vec3 normal, vec3 view, out vec3 entering) {
    vec3 f0 = reflectance.rgb;
    vec2 response = lobe_response(clamp(dot(normal, view), 0.0, 1.0), roughness);
    vec3 once = max(f0 * response.x + reflectance.a * response.y, 0.0);
    // Light that bounces more than once keeps rough metal from going dark (Fdez-Aguera, 2019).
    vec3 lost = (1.0 - response.x - response.y) * (f0 + (reflectance.a - f0) / 21.0);
    vec3 again = once * lost / (1.0 - lost);
    entering = unreflected(once + again);
    return once * reflected_surroundings(roughness, normal, view) + (again + diffuse * entering) * irradiance(normal);
}

// Schlick's share of F90.
float grazing_share(float cosine) {
    float slant = 1.0 - clamp(cosine, 0.0, 1.0);
    return slant * slant * slant * slant * slant;
}

// What a white matte surface gives back of the sun.
vec3 sun_on(vec3 normal) {
    return u_sun.rgb * (max(dot(normal, u_to_sun.xyz), 0.0) / PI);
}

// GGX and height-correlated Smith, times pi.
float sun_lobe(float roughness, vec3 normal, vec3 view) {
    float n_dot_l = max(dot(normal, u_to_sun.xyz), 0.0);
    float n_dot_v = max(abs(dot(normal, view)), 1e-3);
    float n_dot_h = clamp(dot(normal, unit(u_to_sun.xyz + view)), 0.0, 1.0);
    float alpha2 = roughness * roughness * roughness * roughness;
    float spread = n_dot_h * n_dot_h * (alpha2 - 1.0) + 1.0;
    float masking = n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, alpha2))
        + n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, alpha2));
    return 0.5 * alpha2 / (spread * spread * masking);
}

vec3 sunlight(vec3 diffuse, vec4 reflectance, float roughness, vec3 normal, vec3 view) {
    vec3 fresnel = mix(reflectance.rgb, reflectance.aaa, grazing_share(dot(view, unit(u_to_sun.xyz + view))));
    return (diffuse * unreflected(fresnel) + fresnel * sun_lobe(roughness, normal, view)) * sun_on(normal);
}

// The Charlie distribution and Ashikhmin's visibility, times pi.
float sheen_lobe(float roughness, vec3 normal, vec3 view) {
    float n_dot_l = max(dot(normal, u_to_sun.xyz), 0.0);
    float n_dot_v = clamp(dot(normal, view), 1e-3, 1.0);
    float n_dot_h = dot(normal, unit(u_to_sun.xyz + view));
    float power = 1.0 / (roughness * roughness);
    float fibres = (2.0 + power) * pow(max(1.0 - n_dot_h * n_dot_h, 1e-6), power * 0.5);
    return fibres / (8.0 * (n_dot_l + n_dot_v - n_dot_l * n_dot_v));
}

// That lobe summed over all directions: a least-squares fit, within 0.05.
float sheen_albedo(float n_dot_v, float roughness) {
    float root = sqrt(n_dot_v), ratio = n_dot_v / roughness;
    return min(exp((0.818 * root - 0.697) * log(roughness) - 0.377 - 1.139 * root - 0.361 * ratio * ratio), 1.0);
}
