#include "engine/float_fit.hpp"
#include "engine/outlook.hpp"

#include <fmt/format.h>

#include <cfenv>
#include <cfloat>
#include <glm/common.hpp>

#include "engine/engine.hpp"
#include "generators/bodies.hpp"
#include "model/lengths.hpp"
#include "model/part_type.hpp"
#include "platform/subnormals.hpp"

namespace motes {
namespace {

constexpr std::size_t most_probed_systems = 64;
constexpr std::size_t draws = 8;
constexpr double most_particle_steps = 2e5;  ///< For all the probes of a scene: a few milliseconds.

[[noreturn]] void refuse(const std::string& cause) {
    throw InputError(fmt::format("float cannot hold this scene: {}; use precision \"double\", or other units", cause),
                     "precision");
}

void check_range(const std::string& key, double size) {
    if (size == 0 || size == forever || (size >= FLT_MIN && size <= FLT_MAX)) return;
    refuse(fmt::format("'{}' is {:.3g} in size, outside {:.2g} to {:.2g}", key, size, FLT_MIN, FLT_MAX));
}

void check_numbers(const Settings& part) {
    for (const Parameter& parameter : part.schema().parameters) {
        if (!parameter.traits.in_formulas || parameter.kind == Kind::direction) continue;
        const Value& value = part.get(parameter.name);
        if (const auto* number = value.get_if<double>()) check_range(parameter.name, std::abs(*number));
        if (const auto* named = value.get_if<NamedNumbers>()) {
            for (const auto& [name, number] : *named) check_range(name, std::abs(number));
        }
        if (const auto* list = value.get_if<List>();
            list != nullptr && key_overruling(part, parameter.name) == nullptr) {
            // A tiny component beside a large one is only rounding.
            const bool are_components = parameter.kind != Kind::reals || parameter.width > 1;
            double largest = 0;
            for (const double number : list->numbers()) {
                largest = std::max(largest, std::abs(number));
                if (!are_components) check_range(parameter.name, std::abs(number));
            }
            check_range(parameter.name, largest);
        }
    }
}

/// A generator may list millions, so those that are as `before` are taken as checked.
void check_numbers(const System& system, const System* before) {
    for (const Generator& generator : system.generators) {
        if (before == nullptr || std::ranges::count(before->generators, generator) == 0) check_numbers(generator);
    }
    for (const Collider& collider : system.colliders) check_numbers(collider);
    for (const Constraint& constraint : system.constraints) check_numbers(constraint);
    for (const Force& force : system.forces) {
        check_numbers(*force);
        if (force->region) check_numbers(*force->region);
        if (force->exclude) check_numbers(*force->exclude);
    }
}

/// A few of the first particles of each generator, under the built-in forces and nothing in their way.
std::shared_ptr<const Plan> probe_plan(System system, const Scene& whole, const char* precision) {
    std::erase_if(system.forces, [](const Force& force) { return !is_built_in(*force); });
    std::erase_if(system.generators, std::mem_fn(&Generator::is_own));
    for (Generator& generator : system.generators) generator = few_of(generator, draws);
    system.colliders.clear();
    system.integrator = RungeKuttaIntegrator();
    system.set("conserve_energy", false);
    const auto scene = std::make_shared<Scene>(SceneKeys{.dt = whole.keys().dt, .precision = precision});
    scene->systems.push_back(std::move(system));
    const auto plan = std::make_shared<Plan>(scene, 0, SimulationOptions{});
    if (plan->traits.meets) {
        if (const auto* given = plan->system().get("substeps").get_if<double>())
            plan->least_substeps = static_cast<std::size_t>(*given);
        plan->allow_for(outlook_at_start(plan->system(), plan->dt));
    }
    // At rest their force is all rounding.
    std::erase_if(plan->arguments.forces,
                  [](const PreparedForce& prepared) { return prepared.force->part_type().about.links_particles; });
    return plan;
}

/// Follows some particles in double, and asks now and then what float would make of them.
class Probe {
public:
    Probe(const Scene& scene, const System& system)
        : in_float_(probe_plan(system, scene, "float")),
          dt_(scene.keys().dt),
          h_(dt_ / (system.get("substeps").get_if<double>() != nullptr ? system.real("substeps")
                                                                       : static_cast<double>(in_float_->substeps))),
          steps_(std::clamp(scene.keys().duration / dt_, 1e2, 1e6)),
          engine_(make_cpu_engine(false, 1)) {
        engine_->configure(probe_plan(system, scene, "double"), 0);
    }

    /// `work` is how many steps of a particle it may take.
    void check(double work) {
        const auto count = static_cast<double>(std::max(engine_->count(), draws));
        const double cost =
            count * (engine_->plan().traits.coupled ? count / 4 : 1) * static_cast<double>(in_float_->substeps);
        const auto stride = static_cast<std::int64_t>(std::min(steps_, work / cost) / looks);
        Simulation::Clock clock(0, dt_);
        for (int look = 0; look <= (stride > 0 ? looks : 0) && !engine_->failure(); ++look) {
            const Sample exact = engine_->sample({}, Quantity::acceleration);
            check_forces(exact, look == 0);
            const bool is_last = stride == 0 || look == looks;
            note_motion(exact, is_last ? steps_ * dt_ - clock.time() : 0);
            if (!is_last) engine_->advance(clock, stride);
            clock.ticks += stride;
        }
        if (most_lost_ <= 0.1 * fastest_ || engine_->failure()) return;
        refuse(
            fmt::format("particles move at most {:.2g} in a step, which is lost in rounding at {:.3g} from the origin",
                        fastest_ * h_, place_));
    }

private:
    static constexpr int looks = 8;

    /// Later on, a force that is not finite may be a blow-up, which is worth seeing and halts the run in any case.
    void check_forces(const Sample& exact, bool must_be_finite) const {
        const auto engine = make_cpu_engine(true, 1);
        engine->take_over(*engine_);
        engine->configure(in_float_, engine_->time());
        const FlushSubnormals flush;
        std::feclearexcept(FE_OVERFLOW | FE_UNDERFLOW);
        const Sample rounded = engine->sample({}, Quantity::acceleration);
        if (std::fetestexcept(FE_OVERFLOW | FE_UNDERFLOW) == 0 || rounded.values.size() != exact.values.size()) return;
        const double time = steps_ * dt_;
        for (std::size_t i = 0; i < exact.values.size(); ++i) {
            const Particle& p = exact.particles[i];
            const double pull = taxicab(exact.values[i]);
            const double miss = taxicab(rounded.values[i] - exact.values[i]);
            const double speed = taxicab(p.velocity) + pull * time + taxicab(p.position) / time;
            // A hard force between neighbours turns even the rounding of a position into a large miss.
            const bool is_lost = !in_float_->traits.meets && std::min(miss, pull) * time > 1e-3 * speed;
            const bool matters = std::isfinite(miss) ? is_lost : must_be_finite;
            if (!matters || !std::isfinite(speed)) continue;
            refuse(fmt::format("a force {:.3g} from the origin goes through a number outside {:.2g} to {:.2g}",
                               length_of(p.position), FLT_MIN, FLT_MAX));
        }
    }

    /// The speeds that the particles have, or may reach in `time` more, and how much of them rounding may take.
    void note_motion(const Sample& exact, double time) {
        for (std::size_t i = 0; i < exact.values.size(); ++i) {
            const Particle& p = exact.particles[i];
            const Vec3 speed = glm::abs(p.velocity) + glm::abs(exact.values[i]) * time;
            const Vec3 rounding = glm::abs(p.position) * (FLT_EPSILON / 2.0);
            const double lost = taxicab(glm::min(speed, rounding / h_));
            fastest_ = std::max(fastest_, taxicab(speed));
            if (!(lost > most_lost_ && lost * steps_ * dt_ > taxicab(rounding))) continue;
            most_lost_ = lost;
            place_ = length_of(p.position);
        }
    }

    std::shared_ptr<const Plan> in_float_;
    double dt_;
    double h_;
    double steps_;  ///< Of the run. A window plays on past a short duration, and the default may be far too long.
    std::unique_ptr<Engine> engine_;
    double fastest_ = 0;
    double most_lost_ = 0;
    double place_ = 0;  ///< Where the most is lost.
};

}  // namespace

void check_float_fit(const Scene& scene, const Scene* before) {
    if (scene.keys().precision != "float") return;
    check_range("dt", scene.keys().dt);
    const double work = most_particle_steps / static_cast<double>(std::min(scene.systems.size(), most_probed_systems));
    const bool same_settings = before != nullptr && static_cast<const Settings&>(scene) == *before;
    for (std::size_t i = 0; i < scene.systems.size(); ++i) {
        const System& system = scene.systems[i];
        const System* former = same_settings && i < before->systems.size() ? &before->systems[i] : nullptr;
        if (former != nullptr && *former == system) continue;
        check_numbers(system, former);
        // After an edit, which may be one of many from a slider, it looks only at the start.
        if (i % (scene.systems.size() / most_probed_systems + 1) == 0)
            Probe(scene, system).check(former != nullptr ? 0 : work);
    }
}

}  // namespace motes
