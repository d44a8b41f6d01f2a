#pragma once

#include <map>
#include <string>
#include <string_view>

#include "integrators/butcher.hpp"
#include "motes/parameters.hpp"

/// The numbers of an [[integrator]] table, to and from a Tableau.
namespace motes {

/// By key. What is not a matrix is a single row.
using TableauKeys = std::map<std::string, Rows>;

inline const Texts tableau_key_names{"a",          "b",          "c",     "drifts",        "kicks",
                                     "a_position", "b_position", "error", "error_position"};
inline bool is_matrix_key(std::string_view key) { return key == "a" || key == "a_position"; }

/// Throws InputError with the key at fault.
Tableau tableau_from(const TableauKeys& keys);
/// The simplest keys that give exactly this tableau.
TableauKeys keys_of(const Tableau& tableau);

}  // namespace motes
