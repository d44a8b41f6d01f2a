#include "expression/radial_form.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "expression/algebra.hpp"

namespace motes {
namespace {

/// factor * distance^power * rest, where the power is whole.
struct Term {
    double factor;
    double power;
    NodeId rest;
};

/// So that a factor which has left the range of double is never taken for 0.
double in_range(double factor) { return std::isnormal(factor) ? factor : std::numeric_limits<double>::quiet_NaN(); }

/// Does arithmetic on terms. Operands that commute are sorted, so that m1 * m2 and m2 * m1 are one node.
class Gatherer {
public:
    explicit Gatherer(Graph& graph) : graph_(graph), algebra_{graph}, one_(graph.constant(1)) {}

    Term constant(double value) const { return {value, 0, one_}; }

    Term input(std::size_t index, const PairUnits& units) const {
        if (index == 0) return {units.length, 1, one_};
        return {units.mass, 0, leaf(index == 1 ? RadialForm::first_mass : RadialForm::second_mass)};
    }

    Term apply(Op op, const Term& a, const Term& b) const {
        switch (op) {
            case Op::add:
                return sum(a, b);
            case Op::subtract:
                return sum(a, product(constant(-1), b));
            case Op::multiply:
                return product(a, b);
            case Op::divide:
                return product(a, raised(b, -1));
            case Op::sqrt:
                return raised(a, 0.5);
            case Op::abs:
                return {std::abs(a.factor), a.power, graph_.apply(op, a.rest)};
            case Op::where:
                return {a.factor, 0, graph_.apply(op, bare(a), b.factor == 0 ? graph_.constant(0) : bare(b))};
            case Op::min:
            case Op::max:
            case Op::less: {
                const double size = std::abs(is_constant(a) && b.factor != 0 ? b.factor : a.factor);
                const double scale = size != 0 ? size : 1;
                return {op == Op::less ? 1 : scale, 0, graph_.apply(op, node(a, scale), node(b, scale))};
            }
            default:
                // A high power of a factor could leave the range of double in any units.
                if (op == Op::pow && is_constant(b) && std::abs(b.factor) <= 32) return raised(a, b.factor);
                return {1, 0, graph_.apply(op, node(a), node(b))};
        }
    }

    /// Without its factor.
    NodeId bare(const Term& term) const {
        const double half = std::floor(term.power / 2);
        const NodeId base = leaf(half < 0 ? RadialForm::closeness : RadialForm::square);
        const NodeId even = algebra_.power(base, graph_.constant(std::abs(half)));
        const NodeId odd = term.power == 2 * half ? one_ : graph_.apply(Op::sqrt, leaf(RadialForm::square));
        return algebra_.multiply(term.rest, algebra_.multiply(odd, even));
    }

private:
    NodeId leaf(RadialForm::Input input) const { return graph_.leaf(Op::input, input); }
    bool is_constant(const Term& term) const { return term.power == 0 && term.rest == one_; }
    NodeId node(const Term& term, double unit = 1) const {
        return algebra_.multiply(graph_.constant(term.factor / unit), bare(term));
    }

    Term product(const Term& a, const Term& b) const {
        if (a.factor == 0 || b.factor == 0) return constant(0);
        return {in_range(a.factor * b.factor), a.power + b.power,
                algebra_.multiply(std::min(a.rest, b.rest), std::max(a.rest, b.rest))};
    }

    /// Takes out what the two have in common.
    Term sum(Term a, Term b) const {
        if (a.factor == 0 || b.factor == 0) return a.factor == 0 ? b : a;
        if (a.power == b.power && a.rest == b.rest) return {a.factor + b.factor, a.power, a.rest};
        // Not a power that only one has: at no distance that would make 0 times infinity.
        const double power = std::clamp(0.0, std::min(a.power, b.power), std::max(a.power, b.power));
        const NodeId rest = a.rest == b.rest ? a.rest : one_;
        for (Term* term : {&a, &b}) *term = {term->factor, term->power - power, term->rest == rest ? one_ : term->rest};
        if (std::tuple(is_constant(b), b.rest, b.power) < std::tuple(is_constant(a), a.rest, a.power)) std::swap(a, b);
        return {a.factor, power, algebra_.multiply(algebra_.add(bare(a), node(b, a.factor)), rest)};
    }

    Term raised(const Term& base, double n) const {
        if (base.factor == 0) return constant(std::pow(0.0, n));
        const NodeId exponent = graph_.constant(n);
        if (n == std::floor(n))
            return {in_range(std::pow(base.factor, n)), base.power * n, algebra_.power(base.rest, exponent)};
        const double size = std::abs(base.factor);
        return {in_range(std::pow(size, n)), 0, algebra_.power(node(base, size), exponent)};
    }

    Graph& graph_;
    Algebra algebra_;
    NodeId one_;
};

}  // namespace

RadialForm::RadialForm(const Graph& graph, NodeId root, const PairUnits& units) {
    const Gatherer gatherer(formula.graph);
    const std::vector<int> uses = graph.uses({root});
    std::vector<Term> terms(root + 1);
    for (NodeId id = 0; id <= root; ++id) {
        if (uses[id] == 0) continue;
        const Node& node = graph[id];
        terms[id] = node.operands() > 0    ? gatherer.apply(node.op, terms[node.a], terms[node.b])
                    : node.op == Op::input ? gatherer.input(node.index(), units)
                                           : gatherer.constant(node.value);
    }
    factor = terms[root].factor;
    formula.roots = {gatherer.bare(terms[root])};
}

}  // namespace motes
