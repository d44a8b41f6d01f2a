// From light to the screen.
#include "screen.glsl"
#ifdef FRAGMENT
uniform sampler2D light;
uniform sampler2D glow;
uniform float exposure;
uniform float bloom;
out vec4 result;

void main() {
    vec3 color = texelFetch(light, ivec2(uv * vec2(textureSize(light, 0))), 0).rgb;
#ifndef PLAIN
#ifdef BLOOM
    color += bloom * texture(glow, uv).rgb;
#endif
    color *= exposure;
    // Like film, very bright light of any colour burns to white.
    color += 0.03 * max(color.r + color.g + color.b - 3.0, 0.0);
    color = sqrt(1.0 - exp(-color));
#endif
    result = vec4(color, 1.0);
}
#endif
