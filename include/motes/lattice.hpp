#pragma once

#include <glm/common.hpp>

#include "motes/shared_keys.hpp"

namespace motes {

/// A chain, cloth or jelly: particles on a lattice of one, two or three dimensions, joined by springs.
struct Lattice {
    using Cell = glm::ivec3;

    Vec3 origin{0};
    std::array<Vec3, 3> edges{};
    Cell size{1};  ///< Particles along each edge.
    double total_mass = 1;
    std::array<double, 3> stiffness{};  ///< Of the structural, shear and bend springs.
    double damping = 0;

    double count() const { return 1.0 * size.x * size.y * size.z; }
    /// At least as many as it has.
    double most_springs() const { return count() * (size.z > 1 ? 12 : size.y > 1 ? 6 : 1); }
    bool holds(const Cell& cell) const { return glm::clamp(cell, Cell(0), size - 1) == cell; }
    std::uint32_t index(const Cell& cell) const { return (cell.z * size.y + cell.y) * size.x + cell.x; }
    Cell cell(std::uint32_t index) const { return {index % size.x, index / size.x % size.y, index / size.x / size.y}; }
    Vec3 span(const Cell& cells) const {
        const Vec3 share = Vec3(cells) / Vec3(glm::max(size - 1, 1));
        return edges[0] * share.x + edges[1] * share.y + edges[2] * share.z;
    }
    bool operator==(const Lattice&) const = default;
};

inline constexpr Range side_range{2, limits::particles};

/// The rows `total_mass`, `stiffness` and `damping`.
void describe_springs(auto& keys, Table& table,
                      std::string_view stiffness_help = "Of the structural, shear and bend springs.") {
    table.add(keys.total_mass, "total_mass", "kg", "Shared equally.", positive);
    table.group("springs", {.keeps_particles = true});
    table.add(keys.stiffness, "stiffness", "N/m", stiffness_help, not_negative);
    table.add(keys.damping, "damping", "N s/m", "Along each spring.", not_negative);
}

}  // namespace motes
