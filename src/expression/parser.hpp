#pragma once

#include "expression/graph.hpp"
#include "motes/parameters.hpp"

namespace motes {

/// Adds the expression to the graph; a parameter's index is its place in `parameters`. An InputError gives the column.
NodeId parse_expression(std::string_view text, const NamedNumbers& parameters, Graph& graph);

/// Whether a parameter may be called this.
bool is_free_name(std::string_view name);

}  // namespace motes
