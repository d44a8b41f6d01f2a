#pragma once

#include <cmath>
#include <glm/geometric.hpp>

#include "motes/vec3.hpp"

/// For vectors of any size. GLM's own square the length first, which overflows at 1e154.
namespace motes {

inline double taxicab(const Vec3& v) { return std::abs(v.x) + std::abs(v.y) + std::abs(v.z); }

/// A power of two near `size`, or 1 if there is none. Dividing by it changes no digit.
inline double unit_near(double size) { return std::isnormal(size) ? std::ldexp(1.0, std::ilogb(size)) : 1; }

inline double length_of(const Vec3& v) {
    const double unit = unit_near(taxicab(v));
    return glm::length(v / unit) * unit;
}

inline Vec3 direction_of(const Vec3& v) { return glm::normalize(v / unit_near(taxicab(v))); }

}  // namespace motes
