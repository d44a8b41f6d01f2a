#include "generators/lattice.hpp"

#include <glm/common.hpp>

namespace motes {
namespace {

glm::u64vec3 cells_of(const LatticeKeys& keys) { return glm::floor((keys.max - keys.min) / keys.spacing + 1e-6); }

}  // namespace

void LatticeKeys::check() const {}

std::size_t LatticeKeys::particle_count() const {
    const auto cells = cells_of(*this);
    return cells.x * cells.y * cells.z * (packing == "fcc" ? 4 : 1);
}

void LatticeKeys::place(std::size_t first, std::span<Particle> particles) const {
    const auto cells = cells_of(*this);
    const bool fcc = packing == "fcc";
    for (Particle& particle : particles) {
        const std::size_t cell = fcc ? first / 4 : first;
        Vec3 within(fcc ? 0.25 : 0.5);
        if (fcc && first % 4 != 0) (within += 0.5)[static_cast<int>(first % 4) - 1] -= 0.5;
        particle.position =
            min + spacing * (Vec3(cell % cells.x, cell / cells.x % cells.y, cell / cells.x / cells.y) + within);
        particle.mass = mass;
        ++first;
    }
}

void LatticeKeys::thin_out() {}

}  // namespace motes
