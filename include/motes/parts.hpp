#pragma once

// The one list of built-in parts, in the order in which menus and the manual show them. CMake reads it, and makes the
// registry and the lists of kernels and formulas: see cmake/parts.cmake.

// clang-format off
#include "../../src/integrators/euler.hpp"
#include "../../src/integrators/midpoint.hpp"
#include "../../src/integrators/runge_kutta.hpp"
#include "../../src/integrators/trapezoid.hpp"
#include "../../src/integrators/taylor.hpp"
#include "../../src/integrators/symplectic_euler.hpp"
#include "../../src/integrators/verlet.hpp"
#include "../../src/integrators/yoshida.hpp"
#include "../../src/integrators/dormand_prince.hpp"
#include "../../src/integrators/implicit_euler.hpp"

#include "../../src/generators/hose.hpp"
#include "../../src/generators/ring.hpp"
#include "../../src/generators/plane.hpp"
#include "../../src/generators/sphere.hpp"
#include "../../src/generators/box.hpp"
#include "../../src/generators/disc.hpp"
#include "../../src/generators/points.hpp"
#include "../../src/generators/lattice.hpp"
#include "../../src/generators/chain.hpp"
#include "../../src/generators/cloth.hpp"
#include "../../src/generators/jelly.hpp"

#include "../../src/forces/gravity.hpp"
#include "../../src/forces/constant.hpp"
#include "../../src/forces/radial.hpp"
#include "../../src/forces/vertical.hpp"
#include "../../src/forces/wind.hpp"
#include "../../src/forces/turbulence.hpp"
#include "../../src/forces/attractor.hpp"
#include "../../src/forces/drag.hpp"
#include "../../src/forces/buoyancy.hpp"
#include "../../src/forces/vortex.hpp"
#include "../../src/forces/rest_shape.hpp"
#include "../../src/interactions/springs.hpp"
#include "../../src/interactions/nbody.hpp"
#include "../../src/interactions/contact.hpp"
#include "../../src/interactions/lennard_jones.hpp"
#include "../../src/interactions/pair.hpp"
#include "../../src/interactions/liquid.hpp"
#include "../../src/interactions/flock.hpp"
#include "../../src/forces/formula.hpp"
#include "../../src/forces/grab.hpp"

#include "../../src/contact/shapes/plane.hpp"
#include "../../src/contact/shapes/sphere.hpp"
#include "../../src/contact/shapes/box.hpp"
#include "../../src/contact/shapes/disc.hpp"

#include "../../src/contact/constraints/speed_limit.hpp"
#include "../../src/contact/constraints/wrap.hpp"
#include "../../src/contact/constraints/respawn.hpp"
// clang-format on
