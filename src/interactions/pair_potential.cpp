#include "interactions/pair_potential.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "expression/algebra.hpp"
#include "expression/parser.hpp"

namespace motes {
namespace {

constexpr std::array<std::string_view, 5> pair_inputs{"r", "m1", "m2", "q1", "q2"};

/// The nodes of this kind that the formula uses.
std::vector<Node> leaves_of(const Formulas& formula, Op op) {
    const std::vector<int> uses = formula.graph.uses(formula.roots);
    std::vector<Node> leaves;
    for (NodeId id = 0; id < uses.size(); ++id) {
        if (uses[id] > 0 && formula.graph[id].op == op) leaves.push_back(formula.graph[id]);
    }
    return leaves;
}

PairFormula ready_to_run(const RadialForm& form) {
    const auto is_mass = [](const Node& input) { return input.index() >= RadialForm::first_mass; };
    return {form.factor, compile(form.formula), std::ranges::any_of(leaves_of(form.formula, Op::input), is_mass)};
}

}  // namespace

PairPotential::PairPotential(std::string_view text, const NamedNumbers& parameters, double cutoff) : cutoff_(cutoff) {
    check_parameter_names(parameters, pair_inputs);
    const NodeId distance = graph_.leaf(Op::input, 0);
    // Particles have no charge.
    Scope scope{{"r", distance},
                {"m1", graph_.leaf(Op::input, 1)},
                {"m2", graph_.leaf(Op::input, 2)},
                {"q1", graph_.constant(0)},
                {"q2", graph_.constant(0)}};
    for (const auto& [name, value] : parameters) scope[name] = graph_.constant(value);
    try {
        energy_ = parse_in_scope(text, scope, graph_);
    } catch (const InputError& error) {
        throw InputError(fmt::format("'potential', {}", error.what()), "potential");
    }
    // Neither of a pair is the first, so it has the mean of both ways round, and its forces are equal and opposite.
    std::swap(scope["m1"], scope["m2"]);
    if (const NodeId reversed = parse_in_scope(text, scope, graph_); reversed != energy_)
        energy_ = graph_.apply(Op::multiply, graph_.constant(0.5), graph_.apply(Op::add, energy_, reversed));
    const NodeId slope = derivative_of(energy_);
    virial_ = graph_.apply(Op::multiply, distance, slope);
    curvature_ = derivative_of(slope);
}

NodeId PairPotential::derivative_of(NodeId root) {
    const Algebra algebra{graph_};
    const auto where = [&](NodeId value, NodeId taken) {
        return graph_.is(value, 0) ? value : graph_.apply(Op::where, value, taken);
    };
    std::vector<NodeId> slopes(root + 1);
    for (NodeId id = 0; id <= root; ++id) {
        const auto [op, a, b, value] = graph_[id];
        if (op == Op::input) {
            slopes[id] = graph_.constant(value == 0 ? 1 : 0);
        } else if (op == Op::min || op == Op::max) {
            // A wall that min() caps may be infinitely steep where it does not count.
            const NodeId takes_b = op == Op::min ? graph_.apply(Op::less, b, a) : graph_.apply(Op::less, a, b);
            const NodeId takes_a = algebra.subtract(graph_.constant(1), takes_b);
            slopes[id] = algebra.add(where(slopes[a], takes_a), where(slopes[b], takes_b));
        } else {
            slopes[id] = op == Op::where ? where(slopes[a], b) : algebra.derivative(id, slopes[a], slopes[b]);
        }
    }
    return slopes[root];
}

/// How far from 1 the numbers of the acceleration are, as a sum of squares of logarithms.
double PairPotential::misfit(const PairUnits& units) const {
    const RadialForm form(graph_, virial_, units);
    const auto distance_from_1 = [](double number) {
        return number == 0 ? 0 : std::pow(std::log(std::abs(number)), 2);
    };
    double sum = distance_from_1(form.factor / units.length / units.mass) +
                 distance_from_1(units.length / (cutoff_ < forever ? cutoff_ : 1));
    for (const Node& constant : leaves_of(form.formula, Op::constant)) sum += distance_from_1(constant.value);
    return std::isnan(sum) ? forever : sum;
}

PairPotential::Compiled PairPotential::compiled(double mass) const {
    PairUnits best{1, std::exp2(std::round(std::log2(mass)))};
    double least = misfit(best);
    for (int octaves = 32; octaves >= 2; octaves /= 2) {
        for (const double length : {std::ldexp(best.length, -octaves), std::ldexp(best.length, octaves)}) {
            const double tried = misfit({length, best.mass});
            if (tried < least) std::tie(least, best.length) = std::pair(tried, length);
        }
    }
    return {best, ready_to_run({graph_, energy_, best}), ready_to_run({graph_, virial_, best})};
}

/// Walks inward until the two turn round. A wall begins where a repulsion is steeper than that of r^-4: how near points
/// come under a gentler one depends on their aim, as it does under gravity.
double PairPotential::wall_stiffness(double first_mass, double second_mass, double kinetic, double length) const {
    struct Place {
        double energy;
        double curvature;
        double steepness;  ///< n, where the repulsion goes as r^-n; 0 where there is none.
    };
    const auto at = [&](double r) {
        const std::vector<double> values = graph_.values(std::array{r, first_mass, second_mass});
        return Place{values[energy_], values[curvature_],
                     values[virial_] < 0 ? -r * r * values[curvature_] / values[virial_] : 0};
    };
    constexpr double steep = 5;
    // Far from its own scale a formula such as (1 - exp(-r)) / r is all rounding.
    const double edge = std::min(cutoff_ * (1 - 1e-9), 1e4 * length);
    const double innermost = 1e-3 * std::min(edge, length);
    // Any well is steep at its bottom, also that of an orbit with a small term in r^-2.
    if (const double core = at(1e-6 * innermost).steepness; core > 0.5 && core < steep) return 0;

    double lowest = forever;
    double turning = forever;  // the energy at which they turn round
    double stiffness = 0;
    double ratio = 0.9;
    for (double r = edge; r > innermost; r *= ratio) {
        const Place place = at(r);
        if (place.energy > turning && ratio < 0.999) {
            r /= ratio;
            ratio = std::sqrt(ratio);
            continue;
        }
        // Where the wall begins many may rest on it at once, and shake twice as fast as two.
        if (stiffness == 0 && place.steepness > steep) stiffness = 4 * place.curvature;
        if (stiffness > 0 && place.steepness > 0) stiffness = std::max(stiffness, place.curvature);
        if (place.energy > turning) break;
        if (!(place.energy < lowest)) continue;
        lowest = place.energy;
        // A dense liquid presses its particles up the wall by some depths of the well.
        const double rim = std::max(lowest, at(std::min(3 * r, edge)).energy);
        turning = rim + std::max(kinetic, 4 * (rim - lowest));
    }
    return stiffness;
}

}  // namespace motes
