#pragma once

#include "render/camera.hpp"
#include "render/trails.hpp"

/// Where a scene is, and how far its values reach, judged from samples.
namespace motes {

/// Appends a few thousand particles of each system.
void add_samples(std::vector<Particle>& all, const Simulation& simulation);
/// The value that only this share lies above. Reorders the values.
double nearly_largest(std::vector<double>& values, double share_above);

/// Around the particles, their trails and the attractors, less a few strays.
Bounds bounds_of(const Simulation& simulation, const Trails& trails = {});
/// The scene's camera; if it names none, one that frames a quick trial of the first seconds.
Camera first_camera(const Simulation& simulation);

}  // namespace motes
