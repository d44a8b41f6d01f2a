#pragma once

#include "motes/lattice.hpp"
#include "motes/topology.hpp"

/// What chain, cloth and jelly share.
namespace motes {

/// Sets the positions and masses of its particles from index `first` on.
void place(const Lattice& lattice, std::size_t first, std::span<Particle> particles);
/// With a few thousand particles at most, each as heavy as before, over the same extent.
Lattice coarsened(Lattice lattice);
/// The same, but with cells as they were: a corner of it.
Lattice corner_of(const Lattice& lattice);

/// Its springs and outer surface.
Topology connect(const Lattice& lattice);
/// How far its springs reach on each axis, at rest.
Vec3 spring_reach(const Lattice& lattice);

}  // namespace motes
