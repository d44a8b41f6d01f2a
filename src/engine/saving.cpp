#include <cmath>

#include "engine/run_state.hpp"
#include "particles/storage.hpp"

/// The run state of a checkpoint. What is read is checked as far as stepping relies on it. A change of this layout
/// needs a new version of the format, and a way to read the old.
namespace motes {

static void walk_members(Archive& archive, Failure& failure) {
    archive(failure.time, failure.particle, failure.cause, failure.out_of_room);
}

static void walk_members(Archive& archive, command::Grab& grab) { archive(grab.system, grab.id, grab.target); }

static void walk_members(Archive& archive, Outlook& outlook) {
    for (double* value :
         {&outlook.speed, &outlook.usual_speed, &outlook.count, &outlook.head, &outlook.smallest, &outlook.lightest,
          &outlook.heaviest, &outlook.mass_share, &outlook.touches_per_kg, &outlook.dt, &outlook.substep}) {
        archive(*value);
        archive.require(*value >= 0, "outlook");
    }
}

namespace {

void walk(Archive& archive, SystemState& state, const Plan& plan) {
    archive(state.time, state.substeps_taken, state.particle_steps, state.varying_evaluations, state.energy_is_stale,
            state.failure);
    archive.require(state.time >= 0 && state.time < forever && std::isfinite(state.particle_steps), "time");
    state.schedule.walk(archive, plan, state.time);
}

/// Columns go by name, so that a later version can tell which ones a file has.
template <class T>
void walk(Archive& archive, Particles<T>& particles) {
    std::string names;
    const auto listed = [](const ColumnInfo& column) { return " " + std::string(column.name) + " "; };
    const auto present_names = [&] {
        std::string present;
        list_columns(
            [&](const ColumnInfo& column, bool asked) { present += column.is_present(asked) ? listed(column) : ""; },
            particles.optional);
        return present;
    };
    archive(names = present_names());
    if (archive.reading) {
        list_columns([&](const ColumnInfo& column,
                         bool& asked) { asked = column.optional && names.find(listed(column)) != std::string::npos; },
                     particles.optional);
        archive.require(names == present_names(), "list of columns");
    }
    std::size_t count = particles.count;
    archive.length(count, bytes_per_particle(particles));
    if (archive.reading) resize(particles, count);
    particles.for_each_column([&](auto& column) { archive.transfer(column.data(), count * sizeof(column[0])); });
    if (archive.reading) pad(particles);
}

template <class T>
void check(const Archive& archive, const Particles<T>& particles, const SystemState& state, const Plan& plan) {
    archive.require(particles.optional.energy == plan.optional.energy, "list of columns");
    const std::size_t generators = plan.system().generators.size();
    const std::uint32_t emitted = state.schedule.emitted() > 0 ? no_generator : limits::generators;
    const double latest = state.time + plan.dt;
    bool valid = true;
    for (std::size_t i = 0; i < particles.count; ++i) {
        const std::uint32_t generator = generator_of(particles.style[i]);
        valid &= particles.id[i] < (i + 1 < particles.count ? particles.id[i + 1] : state.schedule.next_id());
        valid &= generator < generators || generator == emitted;
        valid &= particles.birth[i] >= 0 && (particles.birth[i] <= latest || state.failure);
    }
    archive.require(valid, "particle");
}

}  // namespace

void Engine::save(Archive& archive) {
    settle();
    if (edit_failed_) throw RunError("the last edit did not fit in memory, so there is no state to save");
    const ParticleView view = particles();
    SystemState state = state_;
    state.particle_steps += uncounted_steps();
    walk(archive, state, *plan_);
    // An archive that writes changes nothing.
    view.visit([&]<class T>(const Particles<T>& particles) { walk(archive, const_cast<Particles<T>&>(particles)); });
    if (plan_->traits.meets) walk_interactions(archive);
}

void Engine::walk_interactions(Archive& archive) {
    archive(state_.recent_speed);
    interactions();
    interactions_.walk(archive);
}

void Engine::restore(Archive& archive, std::shared_ptr<const Plan> plan) {
    plan_ = std::move(plan);
    arguments_ = plan_->arguments;
    walk(archive, state_, *plan_);
    AnyParticles particles = plan_->in_float ? AnyParticles(Particles<float>()) : Particles<double>();
    std::visit(
        [&](auto& read) {
            walk(archive, read);
            check(archive, read, state_, *plan_);
        },
        particles);
    load(std::move(particles));
    if (!plan_->traits.meets) return;
    interactions_.follow(arguments_.forces, plan_->system());
    walk_interactions(archive);
}

void RunState::walk_clock_and_mouse(Archive& archive) {
    constexpr std::int64_t most_steps = std::int64_t{1} << 53U;
    archive(clock_.origin, clock_.ticks, steps_, pointer_, grab_);
    archive.require(
        clock_.origin >= 0 && clock_.ticks >= 0 && clock_.ticks <= steps_ && steps_ < most_steps && time() < forever,
        "time");
}

void RunState::save(Archive& archive) {
    walk_clock_and_mouse(archive);
    for (const auto& engine : engines_) {
        std::size_t substeps = engine->plan().least_substeps;
        Outlook outlook = engine->plan().outlook;
        archive(substeps);
        if (engine->plan().traits.meets) archive(outlook);
        engine->save(archive);
    }
}

void RunState::restore(Archive& archive) {
    walk_clock_and_mouse(archive);
    for (std::size_t i = 0; i < scene_->systems.size(); ++i) {
        const auto plan = std::make_shared<Plan>(scene_, i, options_);
        archive(plan->substeps);
        archive.require(plan->substeps >= 1 && plan->substeps <= limits::substeps, "number of substeps");
        plan->least_substeps = plan->substeps;
        if (plan->traits.meets) archive(plan->outlook);
        archive.require(plan->outlook.dt == plan->dt, "outlook");
        if (grab_ && grab_->system == i) plan->hold(grab_->id);
        Engine& engine = *engines_.emplace_back(make_cpu_engine(plan->in_float, options_.threads));
        engine.restore(archive, plan);
        archive.require(engine.failure() || std::abs(engine.time() - time()) <= 1e-5 * clock_.dt + 1e-14 * time(),
                        "time");
    }
}

}  // namespace motes
