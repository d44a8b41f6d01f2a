#pragma once

#include "motes/solid.hpp"

namespace motes {

class Settings;

/// Of a Shape or a Collider.
Solid solid_of(const Settings& shape);

}  // namespace motes
