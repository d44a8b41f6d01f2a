#pragma once

namespace motes {
#include "physics/life.glsl"

inline constexpr const char* not_finite = "its position or velocity stopped being finite";
inline constexpr const char* too_many_bounces =
    "it bounces too often for one step; shorten the step, or give it more room";

inline bool is_alive(double age, double lifespan) { return age < lifespan * LIFE_SHARE; }

}  // namespace motes
