#pragma once

#include "motes/parameters.hpp"

namespace motes {

/// Whether load_points() fills this key, so that a scene file does not hold it.
inline bool comes_from_file(const Settings& settings, std::string_view key) {
    return settings.type() == "points" && !settings.text("file").empty() &&
           (key == "positions" || key == "velocities" || key == "masses" || key == "colors");
}

}  // namespace motes
