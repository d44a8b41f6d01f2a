#pragma once

#include "engine/arguments.hpp"
#include "interactions/demand.hpp"

namespace motes {

/// What the particles from `first` on may come to, judged by their velocities, their local forces and the colliders.
Outlook outlook_of(const ParticleView& particles, std::size_t first, const System& system, const Arguments& arguments);

/// That of a few particles of each generator, with the system's step.
Outlook outlook_at_start(const System& system, double dt);

/// What its forces ask for, under that outlook.
std::vector<Demand> demands_of(const System& system, const Outlook& outlook);
Texts shown_of(const std::vector<Demand>& demands);

}  // namespace motes
