#pragma once

#include <vector>

#include "motes/limits.hpp"
#include "motes/state.hpp"

namespace motes {

/// A state part-way through a step of length h, built from the accelerations a[j] of the stages before it:
///     x + h (time v + h sum(position[j] a[j])),   v + h sum(velocity[j] a[j])
struct Stage {
    double time = 0;
    std::vector<double> position = {};
    std::vector<double> velocity = {};

    State reached_from(const State& start, double h, const std::vector<Vec3Array>& a) const;
    bool operator==(const Stage&) const = default;
};

/// An explicit method in Nystrom form, which holds Runge-Kutta and kick-drift methods alike.
struct Tableau {
    static constexpr std::size_t max_stages = limits::stages;

    std::vector<Stage> stages;
    Stage result;
    Stage error = {};  ///< The result less that of an embedded lower order. Empty for a fixed step.

    /// From a Butcher tableau: the rows of A below the diagonal, the weights b, and those of an embedded method.
    /// Throws InputError if their lengths do not fit, or weights do not sum to 1.
    static Tableau runge_kutta(const std::vector<std::vector<double>>& a, const std::vector<double>& b,
                               const std::vector<double>& embedded = {});
    /// From drift, kick, drift, ..., kick, drift: one more drift than kicks, and each list sums to 1. Throws
    /// InputError.
    static Tableau splitting(const std::vector<double>& drifts, const std::vector<double>& kicks);

    /// Throws InputError unless it has 1 to `max_stages` stages, which weigh only those before them, by finite numbers.
    void check() const;
    State step(const State& s, double t, double h, const Acceleration& a) const;

    /// Without the stages that serve only to predict velocities, which no force then reads.
    Tableau for_forces_of_position() const;
    /// As one stage, for forces that are the same at every stage.
    Tableau for_constant_forces() const;
    bool operator==(const Tableau&) const = default;
};

}  // namespace motes
