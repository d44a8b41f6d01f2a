#pragma once

#include "render/camera.hpp"
#include "render/trails.hpp"

/// Where a scene is, and how far its values reach, judged from samples.
namespace motes {

/// A few thousand at most.
std::vector<Particle> few_particles(const Simulation& simulation, std::size_t system);
/// The value that only this share lies above. Reorders the values.
double nearly_largest(std::vector<double>& values, double share_above);

/// Around the particles, their trails and the attractors, less a few strays.
Bounds bounds_of(const Simulation& simulation, const Trails& trails = {});
/// The scene's camera; if it names none, one that frames a quick trial of the first seconds.
Camera first_camera(const Simulation& simulation);

}  // namespace motes
