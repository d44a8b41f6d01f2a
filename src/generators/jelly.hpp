#pragma once

#include "motes/generator.hpp"
#include "motes/lattice.hpp"

namespace motes {

struct JellyKeys {
    static constexpr About about{"jelly",
                                 "A block of springs. The particle at (i, j, k) has index (k * nv + j) * nu + i."};

    Vec3 origin = {0, 0, 0};
    Vec3 u = {1, 0, 0};
    Vec3 v = {0, 1, 0};
    Vec3 w = {0, 0, 1};
    std::array<Whole, 3> resolution = {5, 5, 5};
    double total_mass = 1;
    std::array<double, 3> stiffness = {1000, 500, 100};
    double damping = 0;
    MOTES_BODY_KEYS(0);  // It is drawn as a surface, which its own particles would hide.

    void describe(Table& table) {
        table.add(origin, "origin", "m", "The first corner.");
        table.add(u, "u", "m", "The edge along i.");
        table.add(v, "v", "m", "The edge along j.");
        table.add(w, "w", "m", "The edge along k.");
        table.add(resolution, "resolution", "", "Particles along u, v and w.", side_range);
        describe_springs(*this, table);
    }
    Lattice lattice() const {
        return {origin, {u, v, w}, {resolution[0], resolution[1], resolution[2]}, total_mass, stiffness, damping};
    }
    void set_lattice(const Lattice& lattice) {
        u = lattice.edges[0];
        v = lattice.edges[1];
        w = lattice.edges[2];
        resolution = {lattice.size.x, lattice.size.y, lattice.size.z};
        total_mass = lattice.total_mass;
    }
};

struct JellyGenerator : Typed<BuiltInGenerator, JellyKeys> {
    using Typed::Typed;
};

}  // namespace motes
