#include "integrators/tracing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/vector_relational.hpp>
#include <random>
#include <stdexcept>

#include "integrators/butcher.hpp"

namespace motes {
namespace {

/// What grouping a sum in another way may change, as a share of its terms.
constexpr double rounding = 1e-14;

bool is_near(double a, double b) { return std::abs(a - b) <= rounding; }

bool is_near(const Stage& a, const Stage& b) {
    const auto near = [](double p, double q) { return is_near(p, q); };
    return near(a.time, b.time) && std::ranges::equal(a.position, b.position, near);
}

/// The simple fraction that it is but for rounding, or else itself: h / 6 * 2 and h / 3 must give the same bits.
double snapped(double weight) {
    for (double denominator = 1; denominator <= 144; ++denominator) {
        const double fraction = std::rint(weight * denominator) / denominator;
        if (is_near(weight, fraction)) return fraction + 0.0;  // never -0
    }
    return weight;
}

// While tracing, each row of an array holds the weight of one input.
constexpr std::size_t row_of_x = 0;
constexpr std::size_t row_of_v = 1;
constexpr std::size_t row_of_first_acceleration = 2;

Vec3Array unit_vector(std::size_t row) {
    Vec3Array unit(row_of_first_acceleration + Tableau::max_stages);
    unit[row] = Vec3(1);
    return unit;
}

Stage weights_in(const State& state, std::size_t accelerations) {
    Stage stage{snapped(state.x[row_of_v].x)};
    for (std::size_t j = 0; j < accelerations; ++j) {
        stage.position.push_back(snapped(state.x[row_of_first_acceleration + j].x));
        stage.velocity.push_back(snapped(state.v[row_of_first_acceleration + j].x));
    }
    return stage;
}

/// A Runge-Kutta method's weights of position follow from those of velocity. Working them out as a typed Butcher
/// tableau does gives the two the same bits.
Tableau as_if_typed(const Tableau& traced) {
    const Tableau typed = Butcher::of(traced).tableau();
    const auto near = [](const Stage& a, const Stage& b) { return is_near(a, b); };
    return std::ranges::equal(traced.stages, typed.stages, near) && near(traced.result, typed.result) ? typed : traced;
}

/// One call of a step on random data, held against a tableau at every stage.
class Replay {
public:
    /// Lengths range from 10^-decades to 10^decades times `length`, from particle to particle.
    Replay(std::size_t particles, double length, double decades) {
        for (std::size_t i = 0; i < particles; ++i)
            lengths_.push_back(length * std::pow(10, decades * (2 * double(i) / double(particles) - 1)));
    }

    /// Throws std::runtime_error at the first difference.
    void run(const Step& step, const Tableau& tableau, double t, double h) {
        // With these sizes, every term of a stage is about as large as x.
        const State start{random_array(1), random_array(1 / h)};
        std::vector<Vec3Array> accelerations;
        const auto expect = [&](const State& state, const Stage& stage, const std::string& what) {
            const State expected = stage.reached_from(start, h, accelerations);
            if (agree(state.x, expected.x, 1) && agree(state.v, expected.v, 1 / h)) return;
            throw std::runtime_error(
                what + " is no fixed sum of x, h v and the accelerations: it may clamp, branch or lack an h");
        };
        const State result = step(start, t, h, [&](const State& state, double time) {
            const std::size_t s = accelerations.size();
            if (s == tableau.stages.size()) throw std::runtime_error(varying_calls);
            expect(state, tableau.stages[s], fmt::format("the state of its evaluation {}", s + 1));
            if (const double share = tableau.stages[s].time; !(std::abs(t + share * h - time) <= margin * (t + h))) {
                throw std::runtime_error(fmt::format(
                    "its evaluation {} takes the positions of t + {:.6g} h, but another time", s + 1, share));
            }
            return accelerations.emplace_back(random_array(1 / (h * h)));
        });
        if (accelerations.size() != tableau.stages.size()) throw std::runtime_error(varying_calls);
        expect(result, tableau.result, "its result");
    }

private:
    static constexpr double margin = 20 * rounding;
    static constexpr const char* varying_calls = "it evaluates the forces more often in some steps than in others";

    Vec3Array random_array(double scale) {
        const auto draw = [&] { return 2 * double(random_()) / double(std::minstd_rand::max()) - 1; };
        Vec3Array array(lengths_.size());
        for (std::size_t i = 0; i < array.size(); ++i) array[i] = scale * lengths_[i] * Vec3{draw(), draw(), draw()};
        return array;
    }

    bool agree(const Vec3Array& a, const Vec3Array& b, double scale) const {
        const Vec3Array gap = a - b;
        for (std::size_t i = 0; i < gap.size(); ++i) {
            if (!glm::all(glm::lessThanEqual(glm::abs(gap[i]), Vec3(margin * scale * lengths_[i])))) return false;
        }
        return true;
    }

    std::vector<double> lengths_;
    std::minstd_rand random_;
};

}  // namespace

Tableau trace(const Step& step) {
    Tableau tableau;
    const State result = step({unit_vector(row_of_x), unit_vector(row_of_v)}, 0, 1, [&](const State& state, double) {
        const std::size_t s = tableau.stages.size();
        if (s == Tableau::max_stages)
            throw std::runtime_error(fmt::format("it evaluates the forces more than {} times", Tableau::max_stages));
        tableau.stages.push_back(weights_in(state, s));
        return unit_vector(row_of_first_acceleration + s);
    });
    if (tableau.stages.empty()) throw std::runtime_error("it never evaluates the forces");
    tableau.result = weights_in(result, tableau.stages.size());
    return as_if_typed(tableau);
}

std::string mismatch(const Step& step, const Tableau& tableau) {
    try {
        Replay(48, 1, 3).run(step, tableau, 0.7, 0.37);
        Replay(48, 1, 40).run(step, tableau, 0, 1.0 / 60);
        Replay(5, 1e-30, 0).run(step, tableau, 31, 1e-9);
        Replay(1, 1e30, 0).run(step, tableau, 1e12, 1e7);
        return {};
    } catch (const std::exception& difference) {
        return difference.what();
    }
}

Traced trace_and_replay(const Step& step) {
    try {
        const Tableau tableau = trace(step);
        const std::string difference = mismatch(step, tableau);
        return {difference.empty() ? tableau : Tableau{}, difference};
    } catch (const std::exception& obstacle) {
        return {{}, obstacle.what()};
    }
}

}  // namespace motes
