// GLSL's side of the names that shaders/physics shares with C++.
#define real float
#define scalar float
#define mask bool
#define bits uint
#define UNROLL
#define RARE
#define INOUT(Type) inout Type
// Of contact, in one step of one particle. More could outlast a driver's watchdog.
#define MOST_PASSES 50000
#define EPSILON 1.1920929e-7
#define SMALLEST 1.17549435e-38
#define INFINITE uintBitsToFloat(0x7f800000u)
#define ZOOM 1.2089258196146292e24

layout(std140, binding = 0) uniform Numbers { vec4 numbers[2048]; };
float number(int at) { return numbers[at >> 2][at & 3]; }

float select(bool condition, float a, float b) { return condition ? a : b; }
vec3 select(bool condition, vec3 a, vec3 b) { return condition ? a : b; }
bool any_lane(bool condition) { return condition; }
float nearest_integer(float x) { return roundEven(x); }
float power_of_two_below(float x) { return uintBitsToFloat(floatBitsToUint(x) & 0x7f800000u); }
float to_real(uint whole) { return float(whole); }
uint to_bits(float whole) { return uint(whole); }
vec3 weighted(vec3 value, float weight) { return weight == 0.0 ? vec3(0.0) : value * weight; }

// GLSL leaves pow() of a negative base undefined.
float signed_power(float base, float exponent) {
    if (exponent == 0.0) return 1.0;
    if (base < 0.0 && exponent != floor(exponent)) return uintBitsToFloat(0x7fc00000u);
    return pow(abs(base), exponent) * (base < 0.0 && mod(exponent, 2.0) == 1.0 ? -1.0 : 1.0);
}

#include "trigonometry.glsl"
#include "physics/particle.glsl"
#include "physics/scramble.glsl"
#include "physics/random.glsl"
#include "physics/noise.glsl"
#include "physics/parabola.glsl"
#include "physics/shapes.glsl"
#include "physics/colliders.glsl"
#include "physics/reactions.glsl"
#include "physics/legs.glsl"
#include "physics/burial.glsl"
#include "physics/contact.glsl"
#include "physics/rebounds.glsl"
#include "physics/births.glsl"
#include "parts/formulas.glsl"
