#pragma once

#include <glm/vec3.hpp>
#include <limits>

namespace motes {

using Vec3 = glm::dvec3;

inline constexpr double forever = std::numeric_limits<double>::infinity();

}  // namespace motes
