#pragma once

#include "motes/particles.hpp"

namespace motes {

/// A spring between the particles at two indices of a ParticleView.
struct Link {
    std::uint32_t first;
    std::uint32_t second;
    double rest_length;
    double stiffness;
    double damping;
};

/// What a system's `wrap` constraints make of space.
struct PeriodicBox {
    Vec3 sides{0};     ///< 0 on an axis that does not wrap.
    Vec3 use_size{0};  ///< 1 on an axis where a particle leaves only when its whole radius has.

    /// The shortest way to cover `gap`, which may be through a wall, between particles whose sizes add up to `sizes`.
    Vec3 shortest(Vec3 gap, double sizes) const;
    bool operator==(const PeriodicBox&) const = default;
};

/// What joins the living particles of a system.
struct Topology {
    std::vector<Link> springs;
    std::vector<std::array<std::uint32_t, 3>> triangles;
    PeriodicBox box;  ///< That the springs reach across.

    template <class T>
    Vec3 span(const Particles<T>& particles, std::size_t from, std::size_t to) const {
        const auto position = particles.position.data();
        return box.shortest(position.at(to) - position.at(from), particles.size[from] + particles.size[to]);
    }
};

}  // namespace motes
