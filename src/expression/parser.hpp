#pragma once

#include "expression/graph.hpp"
#include "motes/parameters.hpp"

namespace motes {

/// What the names in an expression stand for, besides `pi` and the functions.
using Scope = std::map<std::string, NodeId, std::less<>>;

/// Adds the expression to the graph. An InputError gives the column.
NodeId parse_in_scope(std::string_view text, Scope scope, Graph& graph);
/// The same for one that reads `input_names`. A parameter's index is its place in `parameters`.
NodeId parse_expression(std::string_view text, const NamedNumbers& parameters, Graph& graph);

/// Throws InputError if one is no name, or would hide an input or a function.
void check_parameter_names(const NamedNumbers& parameters, std::span<const std::string_view> inputs);

}  // namespace motes
