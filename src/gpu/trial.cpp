#include "gpu/trial.hpp"

#include <fmt/format.h>

#include <glm/geometric.hpp>
#include <numeric>

#include "generators/bodies.hpp"

namespace motes {
namespace {

constexpr double sample_size = 512;  ///< Of a system.
constexpr int moments = 4;
/// Of differing lengths, since a driver may keep a shader that it specialised for one. Too few steps for chaos to show.
constexpr std::array<std::int64_t, 3> launches{5, 1, 2};
constexpr std::int64_t steps_compared = std::accumulate(launches.begin(), launches.end(), std::int64_t{0});
constexpr std::size_t most_substeps = 8;
constexpr std::int64_t most_steps_between = 250;

/// The system alone, with fewer particles, and fewer substeps of the same length.
std::shared_ptr<Plan> sample_plan(const Plan& plan, const char* precision) {
    const Scene& whole = *plan.scene;
    const std::size_t substeps = std::min(plan.substeps, most_substeps);
    const double dt = whole.keys().dt * static_cast<double>(substeps) / static_cast<double>(plan.substeps);
    auto scene = std::make_shared<Scene>(SceneKeys{.dt = dt, .seed = whole.keys().seed, .precision = precision});
    System& system = scene->systems.emplace_back(plan.system());
    const double share = std::ceil(sample_size / static_cast<double>(system.generators.size()));
    for (Generator& generator : system.generators) {
        if (generator.follows_course()) {
            const double desired = generator.keys<EmissionKeys>().desired_num_particles->number();
            generator.set("desired_num_particles", std::min(desired, share));
        } else if (generator.rate() > 0) {
            const double life = std::min(generator.keys<ParticleKeys>().lifespan, most_steps_between * dt);
            generator.set("rate", std::min(generator.rate(), share / std::max(life, dt)));
        } else if (generator.initial_count() > 0) {
            generator = few_of(generator, static_cast<std::size_t>(share));
        }
    }
    auto sample = std::make_shared<Plan>(scene, 0, SimulationOptions{.keep_previous = plan.optional.previous});
    sample->substeps = substeps;
    sample->has_pins = plan.has_pins;
    return sample;
}

/// How many particles differ between `tried` and `expected`, or are in only one. `exact` is in double, and shows how
/// far rounding alone can take each.
std::size_t count_strays(const ParticleView& tried, const ParticleView& expected, const ParticleView& exact,
                         double seconds) {
    constexpr double share_of_motion = 1e-3;
    constexpr double share_of_place = 1e-5;
    constexpr double times_the_rounding = 100;
    double typical_speed = 0;
    for (std::size_t i = 0; i < expected.size(); ++i)
        typical_speed += glm::length(expected[i].velocity) / static_cast<double>(expected.size());
    std::size_t strays = 0;
    std::size_t common = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        const Particle right = expected[i];
        const std::size_t found = tried.find(right.id);
        const std::size_t reference = exact.find(right.id);
        common += found < tried.size() ? 1 : 0;
        if (reference == exact.size()) continue;
        if (found == tried.size()) {
            ++strays;
            continue;
        }
        const Particle got = tried[found];
        const Particle finer = exact[reference];
        const double speed = share_of_motion * std::max(glm::length(right.velocity), typical_speed) +
                             times_the_rounding * glm::distance(right.velocity, finer.velocity);
        const double distance = speed * seconds + share_of_place * glm::length(right.position) +
                                times_the_rounding * glm::distance(right.position, finer.position);
        const bool agrees = glm::distance(got.velocity, right.velocity) <= speed &&
                            glm::distance(got.position, right.position) <= distance &&
                            std::abs(got.mass - right.mass) <= share_of_motion * right.mass &&
                            std::abs(got.size - right.size) <= share_of_motion * right.size && got.style == right.style;
        strays += agrees ? 0 : 1;
    }
    return strays + tried.size() - common;
}

std::string compare_from_each_moment(Backend& backend, const Plan& plan) {
    const std::shared_ptr<const Plan> in_float = sample_plan(plan, "float");
    const std::shared_ptr<const Plan> in_double = sample_plan(plan, "double");
    Simulation::Clock clock(0, in_float->scene->keys().dt);
    const auto steps_between = static_cast<std::int64_t>(
        std::min(plan.scene->keys().duration / clock.dt / moments, static_cast<double>(most_steps_between)));
    const std::unique_ptr<Engine> expected = make_cpu_engine(true, 1);
    expected->configure(in_float, 0);
    for (int moment = 0; moment < moments && !expected->failure(); ++moment) {
        const std::unique_ptr<Engine> tried = backend.make_engine(1);
        const std::unique_ptr<Engine> exact = make_cpu_engine(false, 1);
        for (Engine* engine : {tried.get(), exact.get()}) {
            if (moment > 0) engine->take_over(*expected);
            engine->configure(engine == exact.get() ? in_double : in_float, clock.time());
        }
        for (const std::int64_t steps : launches) {
            for (Engine* engine : {expected.get(), tried.get(), exact.get()}) engine->advance(clock, steps);
            clock.ticks += steps;
        }
        tried->settle();
        const std::optional<Failure>& failure = tried->failure();
        if (failure && failure->out_of_room) return failure->cause;
        if (expected->failure() || exact->failure()) break;
        if (failure) return fmt::format("in a trial on the GPU, and not on the CPU, {}", failure->cause);

        const ParticleView right = expected->particles();
        const std::size_t strays =
            count_strays(tried->particles(), right, exact->particles(), steps_compared * clock.dt);
        // Rounding may put a particle that grazes an edge on either side of it.
        if (strays > 1 + right.size() / 100) {
            return fmt::format("in a trial, the GPU and the CPU disagreed on {} of {} particles", strays, right.size());
        }
        if (moment + 1 < moments) expected->advance(clock, steps_between);
        clock.ticks += steps_between;
    }
    return {};
}

}  // namespace

std::string try_out(Backend& backend, const Plan& plan) {
    try {
        return compare_from_each_moment(backend, plan);
    } catch (const RunError& error) {
        return error.what();
    }
}

}  // namespace motes
