#pragma once

#include "motes/scene.hpp"

namespace motes {

/// Repeats in `target` whatever turned `before` into `after`, and leaves the rest of it alone. `target` is another
/// version of `before`, whose parts are recognised by their identity.
void carry_changes(const Scene& before, const Scene& after, Scene& target);
void carry_changes(const View& before, const View& after, View& target);

}  // namespace motes
