#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

namespace motes {

enum class Op : std::uint8_t {
    // Leaves.
    constant,
    input,
    parameter,
    // Of two operands.
    add,
    subtract,
    multiply,
    divide,
    pow,
    min,
    max,
    less,
    where,  ///< The first operand where the second is not 0. Otherwise 0, even if the first is not finite.
    atan2,
    // Of one.
    sqrt,
    abs,
    floor,
    sin,
    cos,
    exp,
    log,
    tanh,
    // In a Bytecode only.
    load,
    store,
    output,
    subtract_from,
    divide_into,
    add_product,
    subtract_product,
    square,
    three_halves,
};

/// What a formula can read. The inputs after these are the direction of a derivative: dx, then dv.
inline constexpr std::array<std::string_view, 10> input_names{"x",  "y", "z",    "vx",  "vy",
                                                              "vz", "t", "mass", "age", "size"};
inline constexpr std::size_t input_count = input_names.size() + 6;

using NodeId = std::uint32_t;

struct Node {
    Op op = Op::constant;
    NodeId a = 0;
    NodeId b = 0;
    double value = 0;  ///< A constant, or the index of an input or parameter.

    int operands() const { return op < Op::add ? 0 : op < Op::sqrt ? 2 : 1; }
    std::size_t index() const { return static_cast<std::size_t>(value); }
};

/// Expressions in which equal parts are one node. A node's operands come before it.
class Graph {
public:
    NodeId leaf(Op op, double value);
    NodeId constant(double value) { return leaf(Op::constant, value); }
    /// Exactly this operation, or its result if the operands are constants.
    NodeId apply(Op op, NodeId a, NodeId b = 0);

    const Node& operator[](NodeId id) const { return nodes_[id]; }
    std::size_t size() const { return nodes_.size(); }
    bool is(NodeId id, double value) const { return nodes_[id].op == Op::constant && nodes_[id].value == value; }
    /// Whether it is the same for every particle.
    bool is_uniform(NodeId id) const { return uniform_[id]; }
    /// How many times each node is used in working out the roots.
    std::vector<int> uses(const std::vector<NodeId>& roots) const;
    /// Of every node, in a graph with no parameters.
    std::vector<double> values(std::span<const double> inputs) const;

private:
    NodeId intern(const Node& node);

    std::vector<Node> nodes_;
    std::vector<bool> uniform_;
    std::map<std::tuple<Op, NodeId, NodeId, std::uint64_t>, NodeId> known_;
};

/// Some expressions.
struct Formulas {
    Graph graph;
    std::vector<NodeId> roots;
};

}  // namespace motes
