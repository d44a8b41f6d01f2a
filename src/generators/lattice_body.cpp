#include "generators/lattice_body.hpp"

#include <cmath>

#include "model/lengths.hpp"
#include "platform/abandonment.hpp"

namespace motes {
namespace {

using Cell = Lattice::Cell;

constexpr int few = 4096;

struct Neighbour {
    Cell offset;
    std::size_t kind;  ///< Structural, shear or bend.
};

const std::array<Neighbour, 12> neighbours{{{{1, 0, 0}, 0},
                                            {{0, 1, 0}, 0},
                                            {{0, 0, 1}, 0},
                                            {{1, 1, 0}, 1},
                                            {{-1, 1, 0}, 1},
                                            {{1, 0, 1}, 1},
                                            {{-1, 0, 1}, 1},
                                            {{0, 1, 1}, 1},
                                            {{0, -1, 1}, 1},
                                            {{2, 0, 0}, 2},
                                            {{0, 2, 0}, 2},
                                            {{0, 0, 2}, 2}}};

template <class Visit>
void for_each_cell(const Lattice& lattice, Visit visit) {
    for (int k = 0; k < lattice.size.z; ++k) {
        for (int j = 0; j < lattice.size.y; ++j) {
            stop_if_abandoned();
            for (int i = 0; i < lattice.size.x; ++i) visit(Cell(i, j, k));
        }
    }
}

void add_surface(const Lattice& lattice, Topology& topology) {
    for_each_cell(lattice, [&](const Cell& cell) {
        for (int axis = 0; axis < 3; ++axis) {
            Cell first(0);
            Cell second(0);
            first[(axis + 1) % 3] = second[(axis + 2) % 3] = 1;
            const bool outer = cell[axis] == 0 || cell[axis] == lattice.size[axis] - 1;
            if (!outer || !lattice.holds(cell + first + second)) continue;
            if (cell[axis] == 0) std::swap(first, second);
            const std::uint32_t opposite = lattice.index(cell + first + second);
            topology.triangles.push_back({lattice.index(cell), lattice.index(cell + first), opposite});
            topology.triangles.push_back({lattice.index(cell), opposite, lattice.index(cell + second)});
        }
    });
}

Lattice with_sides_up_to(int most, Lattice lattice) {
    const double former_count = lattice.count();
    lattice.size = glm::min(lattice.size, most);
    lattice.total_mass *= lattice.count() / former_count;
    return lattice;
}

}  // namespace

void place(const Lattice& lattice, std::size_t first, std::span<Particle> particles) {
    for (std::size_t i = 0; i < particles.size(); ++i) {
        particles[i].position = lattice.origin + lattice.span(lattice.cell(static_cast<std::uint32_t>(first + i)));
        particles[i].mass = lattice.total_mass / lattice.count();
    }
}

Lattice coarsened(Lattice lattice) { return with_sides_up_to(lattice.size.y > 1 ? 16 : few, lattice); }

Lattice corner_of(const Lattice& lattice) {
    if (lattice.count() <= few) return lattice;
    const int dimensions = lattice.size.z > 1 ? 3 : lattice.size.y > 1 ? 2 : 1;
    Lattice corner = with_sides_up_to(static_cast<int>(std::lround(std::pow(few, 1.0 / dimensions))), lattice);
    for (int axis = 0; axis < dimensions; ++axis)
        corner.edges.at(axis) *= (corner.size[axis] - 1.0) / (lattice.size[axis] - 1);
    return corner;
}

Topology connect(const Lattice& lattice) {
    Topology topology;
    topology.springs.reserve(static_cast<std::size_t>(lattice.most_springs()));
    for (const auto& [offset, kind] : neighbours) {
        const double k = lattice.stiffness.at(kind);
        if (k == 0) continue;
        const double length = length_of(lattice.span(offset));
        for_each_cell(lattice, [&, offset = offset](const Cell& cell) {
            if (!lattice.holds(cell + offset)) return;
            topology.springs.push_back({lattice.index(cell), lattice.index(cell + offset), length, k, lattice.damping});
        });
    }
    add_surface(lattice, topology);
    return topology;
}

Vec3 spring_reach(const Lattice& lattice) {
    Vec3 reach(0);
    for (const auto& [offset, kind] : neighbours) {
        if (lattice.stiffness.at(kind) > 0 && lattice.holds(glm::abs(offset)))
            reach = glm::max(reach, glm::abs(lattice.span(offset)));
    }
    return reach;
}

}  // namespace motes
