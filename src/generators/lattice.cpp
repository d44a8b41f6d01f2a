#include "generators/lattice.hpp"

#include <fmt/format.h>

#include <array>
#include <glm/common.hpp>

namespace motes {
namespace {

/// Where a cell's particles lie, as shares of its side. Neither packing touches the cell's faces.
std::span<const Vec3> basis_of(const LatticeKeys& keys) {
    static constexpr std::array cubic{Vec3(0.5, 0.5, 0.5)};
    static constexpr std::array fcc{Vec3(0.25, 0.25, 0.25), Vec3(0.25, 0.75, 0.75), Vec3(0.75, 0.25, 0.75),
                                    Vec3(0.75, 0.75, 0.25)};
    return keys.packing == "fcc" ? std::span<const Vec3>(fcc) : cubic;
}

/// Along each axis. Typed numbers are rounded, so a cell that all but fits is whole.
Vec3 cells_of(const LatticeKeys& keys) {
    const Vec3 room = (keys.max - keys.min) / keys.spacing;
    const Vec3 slack = glm::clamp(2e-5 * room, 1e-3, 0.05);  // The rounding of `spacing` adds up along a row.
    return glm::floor(room + slack);
}

double count_of(const LatticeKeys& keys) {
    const Vec3 cells = cells_of(keys);
    return cells.x * cells.y * cells.z * static_cast<double>(basis_of(keys).size());
}

}  // namespace

void LatticeKeys::check() const {
    check_corners(min, max);
    for (int axis = 0; axis < 3; ++axis) {
        if (cells_of(*this)[axis] >= 1) continue;
        throw InputError(fmt::format("no whole cell fits: 'spacing' is {:g}, but 'max' is only {:g} above 'min' in {}",
                                     spacing, max[axis] - min[axis], "xyz"[axis]),
                         "spacing");
    }
    if (count_of(*this) > limits::particles) {
        throw InputError(fmt::format("'spacing' makes {:.3g} particles between 'min' and 'max'; the limit is {}",
                                     count_of(*this), limits::particles),
                         "spacing");
    }
}

std::size_t LatticeKeys::particle_count() const {
    // An editor may ask before check() has refused the keys.
    const double count = count_of(*this);
    return count > 0 && count <= limits::particles ? static_cast<std::size_t>(count) : 0;
}

void LatticeKeys::place(std::size_t first, std::span<Particle> particles) const {
    const glm::u64vec3 cells = cells_of(*this);
    const std::span<const Vec3> basis = basis_of(*this);
    for (std::size_t index = first; Particle & particle : particles) {
        const std::size_t cell = index / basis.size();
        const Vec3 corner(cell % cells.x, cell / cells.x % cells.y, cell / cells.x / cells.y);
        particle.position = min + spacing * (corner + basis[index++ % basis.size()]);
        particle.mass = mass;
    }
}

}  // namespace motes
