#pragma once

#include <vector>

#include "motes/vec3.hpp"

namespace motes {

/// Particles that a program makes, with a row for each of `positions`. Any other list may instead have one row for all,
/// or none, which takes the generator's key.
struct NewParticles {
    std::vector<Vec3> positions = {};    ///< m
    std::vector<Vec3> velocities = {};   ///< m/s
    std::vector<double> masses = {};     ///< kg
    std::vector<double> sizes = {};      ///< Radii, m.
    std::vector<double> lifespans = {};  ///< s
    std::vector<Vec3> colors = {};       ///< Red, green and blue from 0 to 1.
    std::vector<double> times = {};      ///< Of birth, within a generator's step; its start if there are none.
};

}  // namespace motes
