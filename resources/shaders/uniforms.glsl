// The values that hold for a whole draw of a mesh.
// Mesa's software driver fetches each number of a uniform anew for every pixel, which took more time than
// the lighting itself. With RELAY they reach the fragment shader as flat varyings, under the same names.
#include "frame.glsl"

// Metallic, roughness, blended; emissive.
uniform vec3 u_material[2];

#if defined(RELAY) && defined(VERTEX_STAGE)
flat out vec3 v_material[2];
flat out vec4 v_eye, v_to_sun, v_sun, v_irradiance[9];
#elif defined(RELAY)
flat in vec3 v_material[2];
flat in vec4 v_eye, v_to_sun, v_sun, v_irradiance[9];
#define u_material v_material
#define u_eye v_eye
#define u_to_sun v_to_sun
#define u_sun v_sun
#define u_irradiance v_irradiance
#endif

#ifdef VERTEX_STAGE
void relay_uniforms() {
#ifdef RELAY
    v_material = u_material;
    v_eye = u_eye;
    v_to_sun = u_to_sun;
    v_sun = u_sun;
    v_irradiance = u_irradiance;
#endif
}
#endif

vec3 to_eye(vec3 position) {
    return unit(u_eye.xyz - position * u_eye.w);
}
