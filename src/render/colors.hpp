#pragma once

#include <array>

#include "motes/scene.hpp"

namespace motes {

inline constexpr std::size_t color_stops = 7;
using ColorMap = std::array<glm::vec3, color_stops>;

const ColorMap& color_map(const View& view);
/// At a share from 0 to 1.
glm::vec3 color_at(const ColorMap& map, double share);
/// Blue when compressed, pale at rest, red when stretched: at a share from -1 to 1.
glm::vec3 strain_color(double share);
/// Pure blue and red are too dark to read against a dark background; this lightens them.
glm::vec3 readable(const glm::vec3& color);
glm::vec3 integrator_color(const Integrator& integrator, const View& view);

/// The least of 1, 2 or 5 times a power of ten that is not below `value`.
double round_number_above(double value);

}  // namespace motes
