#pragma once

#include "motes/image.hpp"

namespace motes {

inline constexpr int snowflake_grid = 4;

/// A sprite sheet of six-armed flakes, all different.
Image make_snowflakes();

}  // namespace motes
