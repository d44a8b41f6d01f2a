#include "motes/tableau.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>

#include "integrators/butcher.hpp"
#include "motes/error.hpp"

namespace motes {
namespace {

double sum(const std::vector<double>& weights) { return std::accumulate(weights.begin(), weights.end(), 0.0); }

/// Other weights would not even follow a constant slope.
void require_sum_of_one(const std::vector<double>& weights, std::string_view what, std::string_view key) {
    if (std::abs(sum(weights) - 1) <= Butcher::typing_margin) return;
    throw InputError(fmt::format("the {} must sum to 1, not {}", what, sum(weights)), std::string(key));
}

void check_butcher_tableau(const Rows& a, const std::vector<double>& b, const std::vector<double>& embedded) {
    for (std::size_t row = 0; row < a.size(); ++row) {
        if (!a[row].empty() && a[row].size() <= row + 1) continue;
        throw InputError(fmt::format("row {} of A has {} entries, not {}: give only what lies below the diagonal, from "
                                     "the second stage on",
                                     row + 1, a[row].size(), row + 1),
                         "a");
    }
    if (const std::size_t weights = std::max(b.size(), embedded.size()); weights != a.size() + 1)
        throw InputError(fmt::format("A gives {} stages, but there are {} weights", a.size() + 1, weights), "b");
    require_sum_of_one(b, "weights", "b");
    if (!embedded.empty()) require_sum_of_one(embedded, "embedded weights", "embedded");
}

/// The stage that weighs the derivatives of earlier Runge-Kutta stages by `weights`.
Stage nystrom_stage(const Rows& a, const std::vector<double>& weights) {
    Stage stage{sum(weights), std::vector<double>(weights.size()), weights};
    for (std::size_t k = 1; k < weights.size(); ++k) {
        for (std::size_t j = 0; j < a.at(k - 1).size(); ++j) stage.position.at(j) += weights[k] * a[k - 1][j];
    }
    return stage;
}

void check_stage(const Stage& stage, std::size_t stages_before) {
    if (stage.position.size() != stage.velocity.size() || stage.position.size() > stages_before) {
        throw InputError(
            fmt::format("what follows {} stages needs at most {} weights, as many for position as for velocity",
                        stages_before, stages_before),
            "integrator");
    }
    if (!std::isfinite(stage.time + sum(stage.position) + sum(stage.velocity)))
        throw InputError("the weights of an integrator must be finite", "integrator");
}

}  // namespace

State Stage::reached_from(const State& start, double h, const std::vector<Vec3Array>& a) const {
    State reached{start.x + h * time * start.v, start.v};
    for (std::size_t j = 0; j < position.size(); ++j) {
        reached.x += h * h * position[j] * a.at(j);
        reached.v += h * velocity.at(j) * a.at(j);
    }
    return reached;
}

Tableau Butcher::tableau() const {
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

Butcher Butcher::of(const Tableau& tableau) {
    Butcher butcher{{}, tableau.result.velocity};
    for (std::size_t s = 1; s < tableau.stages.size(); ++s) butcher.a.push_back(tableau.stages[s].velocity);
    return butcher;
}

Tableau Tableau::runge_kutta(const Rows& a, const std::vector<double>& b, const std::vector<double>& embedded) {
    check_butcher_tableau(a, b, embedded);
    return Butcher{a, b, embedded}.tableau();
}

Tableau Tableau::splitting(const std::vector<double>& drifts, const std::vector<double>& kicks) {
    if (drifts.size() != kicks.size() + 1) throw InputError("a splitting needs one more drift than kicks", "drifts");
    require_sum_of_one(drifts, "drifts", "drifts");
    require_sum_of_one(kicks, "kicks", "kicks");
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

void Tableau::check() const {
    if (stages.empty() || stages.size() > max_stages)
        throw InputError(fmt::format("an integrator needs 1 to {} stages", max_stages), "integrator");
    for (std::size_t s = 0; s < stages.size(); ++s) check_stage(stages[s], s);
    check_stage(result, stages.size());
    check_stage(error, stages.size());
}

State Tableau::step(const State& s, double t, double h, const Acceleration& a) const {
    check();
    std::vector<Vec3Array> accelerations;
    for (const Stage& stage : stages)
        accelerations.push_back(a(stage.reached_from(s, h, accelerations), t + stage.time * h));
    return result.reached_from(s, h, accelerations);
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

Tableau Tableau::for_constant_forces() const {
    return {{{}}, {result.time, {sum(result.position)}, {sum(result.velocity)}}};
}

}  // namespace motes
