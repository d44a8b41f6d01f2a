#pragma once

#include "motes/limits.hpp"
#include "motes/parameters.hpp"

namespace motes {

/// A state part-way through a step of length h, built from the accelerations a[j] of the stages before it:
///     x + h (time v + h sum(position[j] a[j])),   v + h sum(velocity[j] a[j])
struct Stage {
    double time = 0;
    std::vector<double> position = {};
    std::vector<double> velocity = {};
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

    /// Without the stages that serve only to predict velocities, which no force then reads.
    Tableau for_forces_of_position() const;
    /// As one stage, for forces that are the same at every stage.
    Tableau for_constant_forces() const;
    bool operator==(const Tableau&) const = default;
};

/// A way to advance particles by one step.
struct Integrator {
    enum class Method { fixed_step, adaptive, implicit };

    std::string name;
    std::string help;
    Vec3 color{1};
    Vec3 safe_color{1};  ///< Stays apart from the others under colour blindness.
    int order = 1;
    int order_with_velocity = 1;  ///< Where a force depends on velocity.
    Tableau tableau = {};
    Method method = Method::fixed_step;

    static const std::vector<Integrator>& all();
    /// By its own name or another usual one, such as "heun" or "leapfrog". Throws InputError if there is none.
    static const Integrator& named(std::string_view name);
    bool operator==(const Integrator&) const = default;
};

struct EulerIntegrator : Integrator {
    EulerIntegrator() : Integrator(named("euler")) {}
};

struct MidpointIntegrator : Integrator {
    MidpointIntegrator() : Integrator(named("midpoint")) {}
};

struct RungeKuttaIntegrator : Integrator {
    RungeKuttaIntegrator() : Integrator(named("rk4")) {}
};

}  // namespace motes
