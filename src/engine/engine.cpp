#include "engine/engine.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/force_sum.hpp"
#include "engine/given_particles.hpp"

namespace motes {

double Engine::particle_steps() const { return std::round(state_.particle_steps + uncounted_steps()); }

double Engine::force_evaluations() {
    if (plan_->method() != Integrator::Method::fixed_step || plan_->traits.meets) return state_.varying_evaluations;
    return particle_steps() * static_cast<double>(plan_->substeps * plan_->system().evaluations_per_step());
}

void Engine::take_over(Engine& other) {
    other.settle();
    plan_ = other.plan_;
    arguments_ = other.arguments_;
    own_generators_ = other.own_generators_;
    interactions_ = Interactions(other.interactions_);
    interactions_.note_change_from(0);
    state_ = other.state_;
    state_.particle_steps = other.particle_steps();
    fallback_ = other.fallback_;
    if (other.resumption_) {
        plan_ = other.resumption_->plan;
        state_.schedule = other.resumption_->schedule;
        fallback_ = std::exchange(state_.failure, {}).value_or(Failure{}).cause;
    }
    if (on_gpu() && !failure()) resumption_ = {plan_, state_.schedule};
    guard_memory(time(), [&] { other.particles().visit([&](const auto& particles) { load(particles); }); });
}

bool Engine::expect(const Outlook& outlook) {
    if (plan_->outlook.covers(outlook)) return false;
    Outlook worse = plan_->outlook;
    worse.include(outlook);
    replan(worse);
    return true;
}

void Engine::calm_down(double speed_met) {
    state_.recent_speed = std::max(speed_met, 0.98 * state_.recent_speed);
    Outlook outlook = plan_->outlook;
    if (outlook.speed == outlook.usual_speed || 3 * state_.recent_speed > outlook.speed) return;
    outlook.speed = std::max(outlook.speed / 2, outlook.usual_speed);
    replan(outlook);
}

void Engine::replan(const Outlook& outlook) {
    auto plan = std::make_shared<Plan>(*plan_);
    try {
        plan->allow_for(outlook);
    } catch (const InputError& error) {
        throw RunError(error.what());
    }
    plan_ = std::move(plan);
    interactions_.tune(outlook);
}

void Engine::guard_memory(double time, const std::function<void()>& work) {
    const std::size_t system = plan_ ? plan_->index : 0;
    try {
        work();
    } catch (const RunError& error) {
        state_.failure = {system, time, {}, error.what(), true};
    } catch (const std::bad_alloc&) {
        state_.failure = {
            system, time, {}, "there is no memory for more particles; lower the count, rate or lifespan", true};
    }
}

/// A user's force keeps whatever its start() stored. Returns the indices of those that are new.
std::vector<std::size_t> Engine::adopt_arguments() {
    Arguments before = std::exchange(arguments_, plan_->arguments);
    std::vector<std::size_t> fresh;
    for (std::size_t i = 0; i < arguments_.forces.size(); ++i) {
        Force& force = arguments_.forces[i].force;
        if (is_built_in(*force)) continue;
        const auto old = std::ranges::find_if(
            before.forces, [&](const PreparedForce& prepared) { return prepared.force->same_identity(*force); });
        if (old == before.forces.end()) {
            fresh.push_back(i);
            continue;
        }
        Force kept = old->force;
        *kept = *force;  // assigns the parameters and regions alone
        kept->prepare();
        force = std::move(kept);
    }
    return fresh;
}

void Engine::start_forces(const std::vector<std::size_t>& indices) {
    if (indices.empty()) return;
    Particles<double> start;
    particles().visit([&](const auto& all) { gather(start, all, all.count, std::identity{}); });
    Workspace<double> workspace;
    const ForceSum<double> sum = forces_at<double>({}, interactions_, start, time(), workspace, 1);
    for (const std::size_t index : indices) arguments_.forces[index].force->start(sum.tile);
}

void Engine::configure(std::shared_ptr<const Plan> plan, double now) {
    settle();
    const std::shared_ptr<const Plan> before = std::exchange(plan_, std::move(plan));
    if (std::exchange(edit_failed_, false)) state_.failure.reset();
    const bool halted = failure().has_value();
    if (halted) {
        state_.failure->system = plan_->index;
    } else {
        state_.time = now;
    }
    state_.energy_is_stale |= !before || before->held != plan_->held || before->system() != plan_->system();
    const std::vector<std::size_t> fresh = adopt_arguments();
    interactions_.follow(arguments_.forces, plan_->system());
    interactions_.tune(plan_->outlook);
    resumption_.reset();
    if (on_gpu() && !halted) resumption_ = {before, state_.schedule};
    const std::vector<int> new_indices = state_.schedule.follow(before.get(), *plan_, time(), births_);
    own_generators_.follow(*plan_, new_indices);
    guard_memory(now, [&] { rearrange(new_indices, before.get()); });
    edit_failed_ = failure() && !halted;
    if (!failure()) start_forces(fresh);
}

bool Engine::renumbers(const std::vector<int>& new_indices, const Plan* before) const {
    const std::size_t generators = before != nullptr && slots() > 0 ? before->system().generators.size() : 0;
    for (std::size_t i = 0; i < generators; ++i) {
        if (new_indices[i] != static_cast<int>(i)) return true;
    }
    return false;
}

void Engine::steer(const std::optional<Vec3>& pointer, const std::optional<Vec3>& grab_target) {
    if (arguments_.steer(pointer, grab_target)) arguments_changed();
}

void Engine::apply(const command::Emit& emit) {
    const NewParticles& given = *emit.particles;
    check_given(given, given.positions.size(), *plan_);
    if (!given.times.empty()) throw InputError("emit() takes no 'times': its particles are born now", "times");
    if (plan_->system().generators.size() > no_generator)
        throw InputError(fmt::format("emit() needs a system of at most {} generators", no_generator));
    settle();
    const BirthSchedule before = state_.schedule;
    state_.schedule.emit(given, time(), births_);
    try {
        add_emitted();
    } catch (...) {
        state_.schedule = before;
        throw;
    }
}

/// One that has died is let pass, since a caller cannot foresee that.
void Engine::check_ids(const std::vector<std::uint64_t>& ids) const {
    for (const std::uint64_t id : ids) {
        if (id < state_.schedule.next_id()) continue;
        throw InputError(fmt::format("system {} has had no particle with the id {}", plan_->index, id), "ids");
    }
}

void Engine::apply(const command::Kill& kill) {
    check_ids(*kill.ids);
    change(kill);
}

void Engine::apply(const command::Set& set) {
    check_ids(*set.ids);
    check_given(*set.state, set.ids->size(), *plan_);
    change(set);
    state_.energy_is_stale = true;
}

const Interactions& Engine::interactions() {
    if (plan_->traits.coupled && !edit_failed_) interactions_.attach(particles(), state_.schedule.first_ids());
    return interactions_;
}

Sample Engine::sample(const Selection& selection, std::optional<Quantity> quantity) {
    if (edit_failed_) return {};
    const ParticleView view = select(quantity && plan_->traits.coupled ? Selection{} : selection);
    Sample sample;
    view.visit([&]<class T>(const Particles<T>& particles) {
        Workspace<T> workspace;
        Vectors<T> values;
        if (quantity && particles.count > 0) {
            const ForceSum<T> sum =
                forces_at(arguments_.forces, interactions(), particles, view.time(), workspace, threads_);
            values = workspace.vectors();
            sum.evaluate(*quantity, values);
        }
        for (std::size_t i = 0; i < particles.count; ++i) {
            if (!selection.includes(particles.id[i])) continue;
            sample.particles.push_back(view[i]);
            if (quantity) sample.values.push_back(values.at(i));
        }
    });
    return sample;
}

}  // namespace motes
