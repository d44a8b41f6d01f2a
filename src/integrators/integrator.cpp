#include "motes/integrator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace motes {
namespace {

using Rows = std::vector<std::vector<double>>;

double sum(const std::vector<double>& weights) { return std::accumulate(weights.begin(), weights.end(), 0.0); }

/// Other weights would not even follow a constant slope. The margin allows for coefficients copied to a few digits.
void require_sum_of_one(const std::vector<double>& weights, std::string_view what) {
    if (std::abs(sum(weights) - 1) <= 1e-6) return;
    throw InputError(fmt::format("the {} must sum to 1, not {}", what, sum(weights)), "integrator");
}

void check_butcher_tableau(const Rows& a, const std::vector<double>& b, const std::vector<double>& embedded) {
    for (std::size_t row = 0; row < a.size(); ++row) {
        if (!a[row].empty() && a[row].size() <= row + 1) continue;
        throw InputError(fmt::format("row {} of A has {} entries, not {}: give only what lies below the diagonal, from "
                                     "the second stage on",
                                     row + 1, a[row].size(), row + 1),
                         "integrator");
    }
    if (const std::size_t weights = std::max(b.size(), embedded.size()); weights != a.size() + 1)
        throw InputError(fmt::format("A gives {} stages, but there are {} weights", a.size() + 1, weights),
                         "integrator");
    require_sum_of_one(b, "weights");
    if (!embedded.empty()) require_sum_of_one(embedded, "embedded weights");
}

/// The stage that weighs the derivatives of earlier Runge-Kutta stages by `weights`.
Stage nystrom_stage(const Rows& a, const std::vector<double>& weights) {
    Stage stage{sum(weights), std::vector<double>(weights.size()), weights};
    for (std::size_t k = 1; k < weights.size(); ++k) {
        for (std::size_t j = 0; j < a.at(k - 1).size(); ++j) stage.position.at(j) += weights[k] * a[k - 1][j];
    }
    return stage;
}

Tableau dormand_prince() {
    const std::vector<double> fifth{35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84};
    return Tableau::runge_kutta(
        {{1.0 / 5},
         {3.0 / 40, 9.0 / 40},
         {44.0 / 45, -56.0 / 15, 32.0 / 9},
         {19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
         {9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
         fifth},
        fifth, {5179.0 / 57600, 0, 7571.0 / 16695, 393.0 / 640, -92097.0 / 339200, 187.0 / 2100, 1.0 / 40});
}

Tableau yoshida() {
    const double outer = 1 / (2 - std::cbrt(2.0));
    const double inner = 1 - 2 * outer;
    return Tableau::splitting({outer / 2, (outer + inner) / 2, (outer + inner) / 2, outer / 2}, {outer, inner, outer});
}

/// Drift, kick, drift. The first stage only predicts the velocity at the kick, to keep second order under drag.
Tableau verlet() { return {{{}, {0.5, {0}, {0.5}}}, {1, {0, 0.5}, {0, 1}}}; }

/// The names of exactly this method. Velocity Verlet kicks first and Fehlberg's has other weights, so neither is here.
Texts names_of(const Integrator& integrator) {
    static const std::map<std::string, Texts> others{{"euler", {"forward_euler", "explicit_euler", "rk1"}},
                                                     {"midpoint", {"rk2", "explicit_midpoint"}},
                                                     {"rk4", {"runge_kutta", "runge_kutta_4"}},
                                                     {"trapezoid", {"heun", "improved_euler"}},
                                                     {"symplectic_euler", {"semi_implicit_euler", "euler_cromer"}},
                                                     {"verlet", {"leapfrog", "position_verlet", "stormer_verlet"}},
                                                     {"yoshida4", {"yoshida", "forest_ruth"}},
                                                     {"rk45", {"dormand_prince", "dopri5", "ode45"}},
                                                     {"implicit_euler", {"backward_euler"}}};
    Texts names = others.contains(integrator.name) ? others.at(integrator.name) : Texts{};
    names.push_back(integrator.name);
    return names;
}

/// So that "Runge-Kutta" is "runge_kutta".
std::string letters_and_digits(std::string_view name) {
    std::string kept;
    for (const unsigned char c : name) {
        if (c != '_' && c != '-' && c != ' ') kept += static_cast<char>(std::tolower(c));
    }
    return kept;
}

}  // namespace

Tableau Tableau::runge_kutta(const Rows& a, const std::vector<double>& b, const std::vector<double>& embedded) {
    check_butcher_tableau(a, b, embedded);
    Tableau tableau{{Stage{}}, nystrom_stage(a, b)};
    tableau.result.time = 1;
    for (const auto& row : a) tableau.stages.push_back(nystrom_stage(a, row));
    if (!embedded.empty()) {
        std::vector<double> difference = b;
        difference.resize(a.size() + 1);
        std::ranges::transform(difference, embedded, difference.begin(), std::minus{});
        tableau.error = nystrom_stage(a, difference);
        tableau.error.time = 0;
    }
    return tableau;
}

Tableau Tableau::splitting(const std::vector<double>& drifts, const std::vector<double>& kicks) {
    if (drifts.size() != kicks.size() + 1)
        throw InputError("a splitting needs one more drift than kicks", "integrator");
    require_sum_of_one(drifts, "drifts");
    require_sum_of_one(kicks, "kicks");
    Tableau tableau;
    Stage& state = tableau.result;
    for (std::size_t i = 0; i < drifts.size(); ++i) {
        state.time += drifts[i];
        for (std::size_t j = 0; j < i; ++j) state.position[j] += drifts[i] * state.velocity[j];
        if (i == kicks.size()) break;
        tableau.stages.push_back(state);
        state.position.push_back(0);
        state.velocity.push_back(kicks[i]);
    }
    state.time = 1;
    return tableau;
}

Tableau Tableau::for_forces_of_position() const {
    Tableau pruned = *this;
    const auto weighs = [](const std::vector<double>& weights, std::size_t j) {
        return j < weights.size() && weights[j] != 0;
    };
    const auto drop = [](Stage& stage, std::size_t j) {
        for (auto* weights : {&stage.position, &stage.velocity}) {
            if (j < weights->size()) weights->erase(weights->begin() + static_cast<std::ptrdiff_t>(j));
        }
    };
    for (std::size_t j = stages.size(); j-- > 0;) {
        const auto moves = [&](const Stage& stage) { return weighs(stage.position, j); };
        if (moves(result) || weighs(result.velocity, j) || weighs(error.velocity, j) ||
            std::ranges::any_of(stages, moves)) {
            continue;
        }
        pruned.stages.erase(pruned.stages.begin() + static_cast<std::ptrdiff_t>(j));
        for (Stage& stage : pruned.stages) drop(stage, j);
        drop(pruned.result, j);
        drop(pruned.error, j);
    }
    for (Stage& stage : pruned.stages) std::ranges::fill(stage.velocity, 0);
    return pruned;
}

Tableau Tableau::for_constant_forces() const { return {{{}}, {1, {sum(result.position)}, {sum(result.velocity)}}}; }

const std::vector<Integrator>& Integrator::all() {
    // The safe colours are Okabe and Ito's, with white, grey and a violet added.
    static const std::vector<Integrator> integrators{
        {"euler",
         "Explicit Euler: follows the slope at the start. Gains energy in any orbit or spring.",
         {1, 0, 0},
         {0.84, 0.37, 0},
         1,
         1,
         Tableau::runge_kutta({}, {1})},
        {"midpoint",
         "Follows the slope half-way through a trial step.",
         {0, 1, 0},
         {0.94, 0.89, 0.26},
         2,
         2,
         Tableau::runge_kutta({{0.5}}, {0, 1})},
        {"rk4",
         "Classical Runge-Kutta: a weighted mean of four slopes.",
         {0, 0, 1},
         {0.34, 0.71, 0.91},
         4,
         4,
         Tableau::runge_kutta({{0.5}, {0, 0.5}, {0, 0, 1}}, {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6})},
        {"trapezoid",
         "Heun's method: the mean of the slopes at both ends of a trial step.",
         {0, 0.9, 0.9},
         {0, 0.62, 0.45},
         2,
         2,
         Tableau::runge_kutta({{1}}, {0.5, 0.5})},
        {"taylor",
         "x += v h + a h^2 / 2, then v += a h. Exact under uniform gravity.",
         {1, 0.55, 0},
         {0.6, 0.6, 0.6},
         1,
         1,
         {{{}}, {1, {0.5}, {1}}}},
        {"symplectic_euler",
         "Kick, then drift. Costs what Euler does, and keeps energy bounded.",
         {1, 0.95, 0.1},
         {0.8, 0.47, 0.65},
         1,
         1,
         Tableau::splitting({0, 1}, {1})},
        {"verlet",
         "Half a drift, a kick, half a drift. Symplectic, at one force evaluation a step.",
         {1, 0.2, 0.9},
         {0, 0.45, 0.7},
         2,
         2,
         verlet()},
        {"yoshida4",
         "Three Verlet steps, one of them backwards. Symplectic.",
         {0.62, 0.45, 1},
         {0.9, 0.62, 0},
         4,
         1,
         yoshida()},
        {"rk45",
         "Dormand-Prince: divides each step as finely as the system's tolerance needs.",
         {1, 1, 1},
         {1, 1, 1},
         5,
         5,
         dormand_prince(),
         Method::adaptive},
        {"implicit_euler",
         "Backward Euler, linearised once a step. Stable at any step, and loses energy.",
         {0.75, 0.6, 0.45},
         {0.4, 0.25, 0.75},
         1,
         1,
         {},
         Method::implicit},
    };
    return integrators;
}

const Integrator& Integrator::named(std::string_view name) {
    Texts known;
    for (const Integrator& integrator : all()) {
        if (integrator.name == name) return integrator;
        known.push_back(integrator.name);
    }
    for (const Integrator& integrator : all()) {
        if (std::ranges::count(names_of(integrator), letters_and_digits(name), letters_and_digits) > 0)
            return integrator;
    }
    throw unknown_word("integrator", name, known, "integrator");
}

}  // namespace motes
