// Four bilinear taps: a blur on the way down the chain of ever smaller pictures, and again on the way up.
#include "screen.glsl"
#ifdef FRAGMENT
uniform sampler2D source;
uniform vec2 reach;
uniform float threshold;
uniform float gain;
out vec4 result;

void main() {
    vec3 sum = texture(source, uv + reach).rgb + texture(source, uv - reach).rgb +
               texture(source, uv + vec2(reach.x, -reach.y)).rgb + texture(source, uv - vec2(reach.x, -reach.y)).rgb;
    // The cap keeps one overloaded pixel from flooding the picture.
    result = vec4(clamp(0.25 * sum - threshold, 0.0, 16.0) * gain, 0.0);
}
#endif
