#pragma once

#include "motes/scene.hpp"

namespace motes {

/// Throws InputError if the scene is in float and float cannot hold it: a number or a force is out of its range, or the
/// particles move too little in a step to change their positions. Systems that `before` has too are taken as checked.
void check_float_fit(const Scene& scene, const Scene* before = nullptr);

}  // namespace motes
