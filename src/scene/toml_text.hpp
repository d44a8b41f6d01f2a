#pragma once

#include "motes/parameters.hpp"

namespace motes {

/// A value as a scene file spells it.
std::string toml_text(const Value& value);

}  // namespace motes
