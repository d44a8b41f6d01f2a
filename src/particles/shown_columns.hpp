#pragma once

#include <string>

#include "motes/particles.hpp"

/// Columns as files and Python show them: real numbers in the system's precision.
namespace motes {

struct ShownColumn : ColumnInfo {
    std::size_t width;  ///< 3 for a vector, or 1.
};
/// In the order of list_columns().
using ShownColumns = std::vector<ShownColumn>;

/// Those that have an `array`.
ShownColumns columns_in_python();
/// Those that go to this kind of file, from systems that have these optional ones. Position is the first.
ShownColumns columns_in_files(ColumnInfo::Files kind, const OptionalColumns& optional);
/// A name for each axis of each, as in x, y, z, mass.
std::vector<std::string> axis_labels(const ShownColumns& columns);

/// For each axis of each column, the values of `count` particles from `first` on. A time of birth shows as an age at
/// `time`, and a column that the system lacks as zeros; those lie in `scratch`, and the rest in the particles.
template <class T>
std::vector<const T*> arrays_of(const ShownColumns& columns, const Particles<T>& particles, double time,
                                std::size_t first, std::size_t count, Column<T>& scratch);

}  // namespace motes
