#pragma once

#include "gl/program.hpp"
#include "render/techniques.hpp"

namespace motes {

/// Draws and sorts a few particles whose light and order are known. Throws TechniqueFailure for the first of the
/// allowed techniques that the driver gets wrong or refuses.
void try_out_drawing(const gl::Capabilities& can, const Techniques& techniques);

}  // namespace motes
