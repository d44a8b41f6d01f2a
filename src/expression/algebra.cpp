#include "expression/algebra.hpp"

#include <cmath>

namespace motes {

NodeId Algebra::add(NodeId a, NodeId b) const {
    return graph.is(a, 0) ? b : graph.is(b, 0) ? a : graph.apply(Op::add, a, b);
}
NodeId Algebra::subtract(NodeId a, NodeId b) const { return graph.is(b, 0) ? a : graph.apply(Op::subtract, a, b); }

NodeId Algebra::multiply(NodeId a, NodeId b) const {
    if (graph.is(a, 0) || graph.is(b, 1)) return a;
    if (graph.is(b, 0) || graph.is(a, 1)) return b;
    // A uniform factor goes first and joins its like, where divide() finds it.
    if (graph.is_uniform(b) && !graph.is_uniform(a)) std::swap(a, b);
    if (const Node product = graph[b];
        graph.is_uniform(a) && !graph.is_uniform(b) && product.op == Op::multiply && graph.is_uniform(product.a)) {
        return multiply(multiply(a, product.a), product.b);
    }
    return graph.apply(Op::multiply, a, b);
}

// k u / d becomes u (k / d), so that the three axes share one division.
NodeId Algebra::divide(NodeId a, NodeId b) const {
    if (graph.is(a, 0)) return a;
    if (graph.is_uniform(a)) return graph.apply(Op::divide, a, b);
    if (const Node product = graph[a]; product.op == Op::multiply && graph.is_uniform(product.a)) {
        return multiply(product.b, graph.apply(Op::divide, product.a, b));
    }
    return multiply(a, graph.apply(Op::divide, graph.constant(1), b));
}

// Small whole and half powers become products and square roots.
NodeId Algebra::power(NodeId base, NodeId exponent) const {
    const double n = graph[exponent].value;
    if (graph[exponent].op != Op::constant || !(std::abs(n) <= 32) || 2 * n != std::floor(2 * n)) {
        return graph.apply(Op::pow, base, exponent);
    }
    const auto to = [&](NodeId of, double m) { return power(of, graph.constant(m)); };
    if (n == 0) return graph.constant(1);
    if (n == 1) return base;
    if (n < 0) return divide(graph.constant(1), to(base, -n));
    if (n == 3 && graph[base].op == Op::sqrt) return to(graph[base].a, 1.5);
    if (n != std::floor(n)) return multiply(to(base, n - 0.5), graph.apply(Op::sqrt, base));
    const NodeId half = to(base, std::floor(n / 2));
    const NodeId square = graph.apply(Op::multiply, half, half);
    return std::fmod(n, 2) == 0 ? square : multiply(square, base);
}

NodeId Algebra::apply(Op op, NodeId a, NodeId b) const {
    // clang-format off
    switch (op) {
        case Op::add: return add(a, b);
        case Op::subtract: return subtract(a, b);
        case Op::multiply: return multiply(a, b);
        case Op::divide: return divide(a, b);
        case Op::pow: return power(a, b);
        default: return graph.apply(op, a, b);
    }
    // clang-format on
}

NodeId Algebra::derivative(NodeId self, NodeId da, NodeId db) const {
    const auto [op, a, b, value] = graph[self];
    const NodeId zero = graph.constant(0);
    const NodeId one = graph.constant(1);
    const auto blend = [&](NodeId take_b) { return add(da, multiply(take_b, subtract(db, da))); };
    // Keeps 0 / 0 from a root or an angle at the origin out of the result.
    const auto nonzero = [&](NodeId size) { return add(size, subtract(one, graph.apply(Op::less, zero, size))); };
    // clang-format off
    switch (op) {
        case Op::add: return add(da, db);
        case Op::subtract: return subtract(da, db);
        case Op::multiply: return add(multiply(da, b), multiply(a, db));
        case Op::divide: return divide(subtract(da, multiply(self, db)), b);
        case Op::pow: return add(multiply(multiply(b, power(a, subtract(b, one))), da),
                                 multiply(multiply(self, graph.apply(Op::log, a)), db));
        case Op::min: return blend(graph.apply(Op::less, b, a));
        case Op::max: return blend(graph.apply(Op::less, a, b));
        case Op::atan2: return divide(subtract(multiply(b, da), multiply(a, db)), nonzero(add(multiply(a, a), multiply(b, b))));
        case Op::sqrt: return divide(da, nonzero(add(self, self)));
        case Op::abs: return multiply(da, subtract(graph.apply(Op::less, zero, a), graph.apply(Op::less, a, zero)));
        case Op::sin: return multiply(da, graph.apply(Op::cos, a));
        case Op::cos: return subtract(zero, multiply(da, graph.apply(Op::sin, a)));
        case Op::exp: return multiply(da, self);
        case Op::log: return divide(da, a);
        case Op::tanh: return multiply(da, subtract(one, multiply(self, self)));
        default: return zero;
    }
    // clang-format on
}

Formulas simplified(const Formulas& formulas, const std::vector<double>* parameters) {
    Formulas result;
    std::vector<NodeId> image;
    for (NodeId id = 0; id < formulas.graph.size(); ++id) {
        const Node& node = formulas.graph[id];
        if (node.operands() > 0) {
            image.push_back(Algebra{result.graph}.apply(node.op, image[node.a], image[node.b]));
        } else if (node.op == Op::parameter && parameters != nullptr) {
            image.push_back(result.graph.constant(parameters->at(node.index())));
        } else {
            image.push_back(result.graph.leaf(node.op, node.value));
        }
    }
    for (const NodeId root : formulas.roots) result.roots.push_back(image[root]);
    return result;
}

Formulas differentiated(Formulas formulas) {
    Graph& graph = formulas.graph;
    std::vector<NodeId> slopes(graph.size());
    for (NodeId id = 0; id < slopes.size(); ++id) {
        const Node node = graph[id];
        if (node.op == Op::input && node.index() < 6) {
            slopes[id] = graph.leaf(Op::input, node.value + input_names.size());
        } else {
            slopes[id] = Algebra{graph}.derivative(id, slopes[node.a], slopes[node.b]);
        }
    }
    for (NodeId& root : formulas.roots) root = slopes[root];
    return formulas;
}

}  // namespace motes
