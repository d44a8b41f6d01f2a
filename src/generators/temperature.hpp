#pragma once

#include "motes/particles.hpp"
#include "motes/scene.hpp"
#include "particles/births.hpp"

namespace motes {

/// kT, in J. It is 0 for a generator with an emit() of its own.
double temperature_of(const Generator& generator);

/// Adds Maxwell velocities to the particles of `run`, which lie from `first` on, but for the pinned and the massless.
/// If two or more are made together, these velocities have no net momentum and an energy of exactly (3 N - 3) kT / 2.
template <class T>
void warm(Particles<T>& particles, std::size_t first, const System& system, const BirthRun& run, int threads);

}  // namespace motes
