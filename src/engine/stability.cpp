#include "engine/stability.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "engine/outlook.hpp"
#include "engine/plan.hpp"
#include "engine/rehearsal.hpp"
#include "engine/stiffness.hpp"
#include "integrators/symplectic_euler.hpp"
#include "motes/limits.hpp"

namespace motes {
namespace {

// Factors by which the fastest motion grows over a run. It starts small, so a tenfold growth is seldom seen.
constexpr double noticeable_growth = 2;
constexpr double harmless_growth = 10;
constexpr double ruinous_growth = 1000;
constexpr double growth_from_rounding = 1e16;  ///< Ruins even a body that nothing shakes.

constexpr double margin = 0.9;        ///< The share of the stable step that is safe in any motion.
constexpr double small_angle = 0.01;  ///< Of the fastest motion in one step, in radians.

/// How much one step magnifies the mode: the spectral radius of the method on it.
double growth(const Tableau& tableau, const Mode& mode, double h) {
    using Complex = std::complex<double>;
    using Multiples = std::array<Complex, 2>;  // of the starting x and v
    std::array<Multiples, Tableau::max_stages> accelerations;
    const auto state = [&](const Stage& stage) {
        Multiples x{1, h * stage.time};
        Multiples v{0, 1};
        for (std::size_t j = 0; j < stage.position.size(); ++j) {
            for (const std::size_t k : {0, 1}) {
                x.at(k) += h * h * stage.position[j] * accelerations.at(j).at(k);
                v.at(k) += h * stage.velocity[j] * accelerations.at(j).at(k);
            }
        }
        return std::pair{x, v};
    };
    const Complex drag(mode.damping, mode.turning);
    for (std::size_t s = 0; s < tableau.stages.size(); ++s) {
        const auto [x, v] = state(tableau.stages[s]);
        accelerations.at(s) = {-mode.omega_squared * x[0] - drag * v[0], -mode.omega_squared * x[1] - drag * v[1]};
    }
    const auto [x, v] = state(tableau.result);
    const Complex half_trace = (x[0] + v[1]) / 2.0;
    const Complex half_gap = (x[0] - v[1]) / 2.0;
    const Complex root = std::sqrt(half_gap * half_gap + x[1] * v[0]);
    return std::sqrt(std::max(std::norm(half_trace + root), std::norm(half_trace - root)));
}

/// Whether the mode grows by more than `factor` in one step, beyond rounding.
bool grows(const Tableau& tableau, const Mode& mode, double h, double factor = 1) {
    return !(growth(tableau, mode, h) <= factor + 1e-12);
}

double rate_of(const Mode& mode) { return std::max({std::sqrt(mode.omega_squared), mode.damping, mode.turning}); }

bool has_fixed_step(const System& system) { return system.integrator.method == Integrator::Method::fixed_step; }

bool runs_as_written(const System& system) { return system.integrator.method == Integrator::Method::as_written; }

/// Nothing is known of the stability of a step that is no tableau. It gets the substeps of the simplest stable method.
System with_stand_in(System system) {
    system.integrator = SymplecticEulerIntegrator();
    return system;
}

double longest_step(const Tableau& tableau, const Mode& mode) {
    if (rate_of(mode) == 0) return forever;
    const double stride = small_angle / rate_of(mode);
    double low = 0;
    while (low < 1000 * stride && !grows(tableau, mode, low + stride)) low += stride;
    if (low == 0 && mode.damping == 0) return 0;
    for (double gap = stride / 2; gap > 1e-9 * low; gap /= 2) {
        if (!grows(tableau, mode, low + gap)) low += gap;
    }
    return low;
}

std::size_t margined_substeps(const Tableau& tableau, const Mode& bound, double dt) {
    const double limit = longest_step(tableau, bound);
    // A method that grows at all but the shortest steps at least grows slowly at this one.
    const double slow = small_angle / rate_of(bound);
    const double step = limit < slow ? slow : margin * limit;
    return static_cast<std::size_t>(std::clamp<double>(std::ceil(dt / step), 1, limits::substeps));
}

/// The longest step up to `h` at which the amplitude after half a swing is right, to within a hundredth of the first.
/// Errors add up over many bounces that lose nothing, so `least_tolerance` is for those.
double step_for_bounce(const Tableau& tableau, const Mode& bounce, double h, double least_tolerance) {
    const double swing = std::sqrt(bounce.omega_squared - bounce.damping * bounce.damping / 4);
    if (!(swing > 0)) return h;
    const double time = std::numbers::pi / swing;
    const double kept = std::exp(-bounce.damping * time / 2);
    const double tolerance = std::clamp((1 - kept) / 20, least_tolerance, 0.01);
    const auto error = [&] { return std::abs(std::pow(growth(tableau, bounce, h), time / h) - kept); };
    while (h * rate_of(bounce) > 0.6 * small_angle && !(error() <= tolerance)) h *= 0.9;
    return h;
}

/// The fastest motion of all these forces together.
Mode fastest_of(std::span<const Demand> demands, const Tableau& tableau) {
    Mode sum;
    for (const Demand& demand : demands)
        sum = {sum.omega_squared + demand.fastest.omega_squared, sum.damping + demand.fastest.damping};
    // Reusing an acceleration halves the damping that a step can bear.
    if (begins_by_predicting(tableau)) sum.damping *= 2;
    return sum;
}

double step_for(std::span<const Demand> demands, const Tableau& tableau, double dt) {
    double step = dt;
    for (const Demand& demand : demands) {
        // An old acceleration also triples the error of a damped bounce.
        const bool lags = demand.bounce.damping > 0 && begins_by_predicting(tableau);
        step = step_for_bounce(tableau, demand.bounce, std::min(step, demand.longest_step * (lags ? 0.72 : 1)), 5e-6);
    }
    const Mode fastest = fastest_of(demands, tableau);
    const double limit = longest_step(tableau, fastest);
    // A method that amplifies at any step can only be made to do so slowly.
    return limit * rate_of(fastest) < small_angle ? step_for_bounce(tableau, fastest, step, 0.01)
                                                  : std::min(step, margin * limit);
}

/// The substeps of a run, and a test of what they do to a mode.
struct Stepping {
    const Tableau& tableau;
    double dt;
    double duration;
    std::size_t substeps = 1;

    double h() const { return dt / static_cast<double>(substeps); }
    /// A window plays on past a short duration, and the default one may be far too long for the scene's units.
    double steps() const { return std::clamp(duration / dt, 1e2, 1e6); }

    bool magnifies(const Mode& mode, double factor) const {
        return grows(tableau, mode, h(), std::pow(factor, 1 / (steps() * static_cast<double>(substeps))));
    }
    /// By the bounds, so in any shape of the springs.
    bool may_magnify(const Stiffness& stiffness, double factor) const {
        return std::ranges::any_of(stiffness.extremes(), [&](const Mode& mode) { return magnifies(mode, factor); });
    }
    /// As the springs lie at the start.
    bool magnifies(const Stiffness& stiffness, double factor) const {
        return may_magnify(stiffness, factor) &&
               stiffness.has_mode(h(), [&](const Mode& mode) { return magnifies(mode, factor); });
    }
};

bool amplifies_at_any_step(const Tableau& tableau) { return grows(tableau, Mode{1}, small_angle); }

/// Whether the parts that bring their own stiffness blow up with no substeps. The cheap tests come first.
bool blows_up(const Scene& scene, const System& system, const Stepping& stepping) {
    const Stiffness bodies = Stiffness::of_bodies(system);
    const bool amplifies = amplifies_at_any_step(stepping.tableau);
    const Stepping longer{stepping.tableau, stepping.dt / margin, stepping.duration};
    // A stretched spring resists motion across it, which its damper does not.
    const Mode undamped{bodies.bound().omega_squared};
    if (!longer.may_magnify(bodies, harmless_growth) && !longer.magnifies(undamped, harmless_growth)) return false;

    // Other forces may damp the bodies enough.
    const auto starts_to_grow = [&](double factor) {
        return stepping.magnifies(bodies, factor) &&
               stepping.magnifies(Stiffness::of_system(system, stepping.dt), factor);
    };
    if (starts_to_grow(amplifies ? growth_from_rounding : ruinous_growth)) return true;
    // What is left depends on how hard the bodies are shaken and how far they bend, which only a trial shows.
    if (const auto verdict = shakes_apart(scene, system, stepping.steps(), 1)) return *verdict;
    return amplifies && starts_to_grow(ruinous_growth);
}

}  // namespace

std::size_t automatic_substeps(const System& system, double dt) {
    if (runs_as_written(system)) return automatic_substeps(with_stand_in(system), dt);
    if (!has_fixed_step(system)) return 1;
    return margined_substeps(system.integrator.tableau, Stiffness::of_system(system, dt).bound(), dt);
}

std::size_t default_substeps(const Scene& scene, const System& system) {
    if (runs_as_written(system)) return default_substeps(scene, with_stand_in(system));
    if (!has_fixed_step(system) || std::ranges::none_of(system.generators, brings_stiffness)) return 1;
    const double dt = scene.keys().dt;
    Stepping stepping{system.integrator.tableau, dt, scene.keys().duration};
    if (!blows_up(scene, system, stepping)) return 1;
    const Stiffness whole = Stiffness::of_system(system, dt);
    const auto still_grows = [&] {
        return stepping.may_magnify(whole, harmless_growth) ||
               (amplifies_at_any_step(stepping.tableau) &&
                shakes_apart(scene, system, stepping.steps(), stepping.substeps) == true);
    };
    stepping.substeps = margined_substeps(stepping.tableau, whole.bound(), dt);
    while (stepping.substeps < limits::substeps && still_grows())
        stepping.substeps = std::min(stepping.substeps + stepping.substeps / 4 + 1, limits::substeps);
    return stepping.substeps;
}

std::size_t least_substeps(const Scene& scene, const System& system) {
    const Value given = system.keys().substeps;
    if (given.empty()) return default_substeps(scene, system);
    const auto* number = given.get_if<double>();
    return number != nullptr ? static_cast<std::size_t>(*number) : automatic_substeps(system, scene.keys().dt);
}

std::size_t demanded_substeps(const System& system, const Outlook& outlook) {
    if (runs_as_written(system)) return demanded_substeps(with_stand_in(system), outlook);
    if (outlook.substep > 0) return 1;
    const std::vector<Demand> demands = demands_of(system, outlook);
    double step = has_fixed_step(system) ? step_for(demands, system.integrator.tableau, outlook.dt) : outlook.dt;
    // An adaptive method finds its own step, once one of these has felt the force.
    for (const Demand& demand : demands) step = std::min(step, 4 * demand.longest_step);
    const double substeps = std::ceil(outlook.dt / step * (1 - 1e-9));
    if (substeps <= limits::substeps) return std::max<std::size_t>(static_cast<std::size_t>(substeps), 1);
    std::string worked_out;
    for (const std::string& line : shown_of(demands)) worked_out += " (" + line + ")";
    throw InputError(
        fmt::format("the stiffness of the forces between particles{} needs {:.3g} substeps of {}, and the limit "
                    "is {}; soften them, or lower 'dt' to {:.2g}",
                    worked_out, substeps, system.integrator.name, limits::substeps, 0.9 * limits::substeps * step),
        "stiffness");
}

double stable_step(const System& system, double dt) {
    if (!has_fixed_step(system)) return forever;
    const Tableau& tableau = system.integrator.tableau;
    double limit = longest_step(tableau, fastest_of(demands_of(system, outlook_at_start(system, dt)), tableau));
    for (const Mode& mode : Stiffness::of_system(system, dt).extremes())
        limit = std::min(limit, longest_step(system.integrator.tableau, mode));
    return limit;
}

bool is_unstable(const Scene& scene, const System& system, std::size_t substeps) {
    const Stepping stepping{system.integrator.tableau, scene.keys().dt, scene.keys().duration, substeps};
    // Many systems share the work that a thousand would take.
    const std::size_t draws =
        std::clamp<std::size_t>(1000 * Stiffness::ample_draws / scene.systems.size(), 8, Stiffness::ample_draws);
    if (!has_fixed_step(system)) return false;
    // The bound for a crowd is too cautious to warn by.
    const auto grows_alone = [&](const Demand& demand) {
        return stepping.magnifies(demand.bounce, noticeable_growth) && !amplifies_at_any_step(stepping.tableau);
    };
    return std::ranges::any_of(demands_of(system, outlook_at_start(system, stepping.dt)), grows_alone) ||
           stepping.magnifies(Stiffness::of_system(system, stepping.dt, draws), noticeable_growth);
}

std::string describe_stability(const Scene& scene, const System& system, std::size_t substeps) {
    const double dt = scene.keys().dt;
    const double limit = stable_step(system, dt);
    if (limit == forever) return "";
    if (limit == 0) return "no stable step: " + describe_no_stable_step(system.integrator);
    std::string text = fmt::format("stable step: about {:.4g}", limit);
    if (dt / static_cast<double>(substeps) <= limit) return text;
    if (!is_unstable(scene, system, substeps)) return text + " at worst; as the system starts, dt is short enough";
    return text + ", which dt exceeds" + (substeps > 1 ? fmt::format(" even in {} substeps", substeps) : "");
}

std::string describe_no_stable_step(const Integrator& integrator) {
    return integrator.name + " amplifies an undamped oscillation at any step";
}

}  // namespace motes
