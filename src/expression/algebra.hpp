#pragma once

#include "expression/graph.hpp"

namespace motes {

/// Builds nodes, applying identities on the way.
struct Algebra {
    Graph& graph;

    NodeId add(NodeId a, NodeId b) const;
    NodeId subtract(NodeId a, NodeId b) const;
    NodeId multiply(NodeId a, NodeId b) const;
    NodeId divide(NodeId a, NodeId b) const;
    NodeId power(NodeId base, NodeId exponent) const;
    NodeId apply(Op op, NodeId a, NodeId b) const;
    /// The derivative of the node `self`, given those of its operands.
    NodeId derivative(NodeId self, NodeId da, NodeId db) const;
};

/// The same values in fewer and cheaper operations. If `parameters` is given, they become constants.
Formulas simplified(const Formulas& formulas, const std::vector<double>* parameters = nullptr);
/// The derivatives along the direction in the last six inputs.
Formulas differentiated(Formulas formulas);

}  // namespace motes
