#include "expression/graph.hpp"

#include <bit>
#include <cmath>

namespace motes {
namespace {

double fold(Op op, double a, double b) {
    // clang-format off
    switch (op) {
        case Op::add: return a + b;
        case Op::subtract: return a - b;
        case Op::multiply: return a * b;
        case Op::divide: return a / b;
        case Op::pow: return std::pow(a, b);
        case Op::min: return std::fmin(a, b);
        case Op::max: return std::fmax(a, b);
        case Op::less: return a < b ? 1 : 0;
        case Op::where: return b != 0 ? a : 0;
        case Op::atan2: return std::atan2(a, b);
        case Op::sqrt: return std::sqrt(a);
        case Op::abs: return std::abs(a);
        case Op::floor: return std::floor(a);
        case Op::sin: return std::sin(a);
        case Op::cos: return std::cos(a);
        case Op::exp: return std::exp(a);
        case Op::log: return std::log(a);
        default: return std::tanh(a);
    }
    // clang-format on
}

}  // namespace

NodeId Graph::intern(const Node& node) {
    const auto [entry, is_new] = known_.try_emplace({node.op, node.a, node.b, std::bit_cast<std::uint64_t>(node.value)},
                                                    static_cast<NodeId>(nodes_.size()));
    if (is_new) {
        nodes_.push_back(node);
        uniform_.push_back(node.operands() == 0 ? node.op != Op::input : uniform_[node.a] && uniform_[node.b]);
    }
    return entry->second;
}

NodeId Graph::leaf(Op op, double value) { return intern({op, 0, 0, value}); }

NodeId Graph::apply(Op op, NodeId a, NodeId b) {
    if (Node{op}.operands() == 1) b = a;
    if (nodes_[a].op == Op::constant && nodes_[b].op == Op::constant) {
        return constant(fold(op, nodes_[a].value, nodes_[b].value));
    }
    return intern({op, a, b});
}

std::vector<int> Graph::uses(const std::vector<NodeId>& roots) const {
    std::vector<int> counts(nodes_.size());
    for (const NodeId root : roots) ++counts[root];
    for (std::size_t id = nodes_.size(); id-- > 0;) {
        if (counts[id] == 0 || nodes_[id].operands() == 0) continue;
        ++counts[nodes_[id].a];
        if (nodes_[id].b != nodes_[id].a) ++counts[nodes_[id].b];
    }
    return counts;
}

std::vector<double> Graph::values(std::span<const double> inputs) const {
    std::vector<double> values(size());
    for (NodeId id = 0; id < size(); ++id) {
        const Node& node = nodes_[id];
        values[id] = node.operands() > 0    ? fold(node.op, values[node.a], values[node.b])
                     : node.op == Op::input ? inputs[node.index()]
                                            : node.value;
    }
    return values;
}

}  // namespace motes
