#pragma once

#include <string>
#include <vector>

namespace motes {

/// What a column's name says that it holds.
struct Meaning {
    /// Numbers up to `time`. A `color` is written as text, and nobody expects a `label` to be used.
    enum Field { x, y, z, vx, vy, vz, mass, radius, red, green, blue, time, color, label, unknown };

    Field field = unknown;
    int rank = 0;  ///< Of two columns for one field, the lower is the plainer name.
    bool is_diameter = false;
    std::string length_unit = {};  ///< "km" for `x_km` or `vx (km/s)`.
};

/// For the columns of a table or the properties of a PLY file, in any case, punctuation and unit.
std::vector<Meaning> meanings_of(const std::vector<std::string>& names);

}  // namespace motes
