#include "engine/engine.hpp"

#include <cmath>

#include "engine/force_sum.hpp"
#include "particles/storage.hpp"

namespace motes {

double Engine::particle_steps() const { return std::round(particle_steps_ + uncounted_steps()); }

double Engine::force_evaluations() {
    if (plan_->method() != Integrator::Method::fixed_step) return varying_evaluations_;
    return particle_steps() * static_cast<double>(plan_->substeps * plan_->system().evaluations_per_step());
}

void Engine::take_over(Engine& other) {
    other.settle();
    plan_ = other.resumption_ ? other.resumption_->plan : other.plan_;
    schedule_ = other.resumption_ ? other.resumption_->schedule : other.schedule_;
    failure_ = other.resumption_ ? std::nullopt : other.failure_;
    fallback_ = other.resumption_ ? other.failure_.value_or(Failure{}).cause : other.fallback_;
    terms_ = other.terms_;
    time_ = other.time_;
    substeps_taken_ = other.substeps_taken_;
    particle_steps_ = other.particle_steps();
    if (on_gpu() && !failure_) resumption_ = {plan_, schedule_};
    guard_memory(time_, [&] { load(other.particles()); });
}

void Engine::guard_memory(double time, const std::function<void()>& work) {
    const std::size_t system = plan_ ? plan_->index : 0;
    try {
        work();
    } catch (const RunError& error) {
        failure_ = {system, time, {}, error.what(), true};
    } catch (const std::bad_alloc&) {
        failure_ = {system, time, {}, "there is no memory for more particles; lower the count, rate or lifespan", true};
    }
}

/// Keeps what the present forces have learned: the springs' attachments, and whatever start() stored. Returns the
/// indices of the forces that are new.
std::vector<std::size_t> Engine::adopt_terms() {
    const std::vector<PreparedForce> old_terms = std::exchange(terms_, plan_->terms);
    std::vector<std::size_t> fresh;
    for (std::size_t i = 0; i < terms_.size(); ++i) {
        Force& force = terms_[i].force;
        if (is_built_in(*force)) continue;
        const auto old = std::ranges::find_if(
            old_terms, [&](const PreparedForce& term) { return term.force->same_identity(*force); });
        if (old == old_terms.end()) {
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
    const ForceSum<double> sum = forces_at<double>({}, interactions_, start, time_, workspace, 1);
    for (const std::size_t index : indices) terms_[index].force->start(sum.tile);
}

void Engine::configure(std::shared_ptr<const Plan> plan, double now) {
    settle();
    const std::shared_ptr<const Plan> before = std::exchange(plan_, std::move(plan));
    if (std::exchange(edit_failed_, false)) failure_.reset();
    const bool halted = failure_.has_value();
    if (halted) {
        failure_->system = plan_->index;
    } else {
        time_ = now;
    }
    const std::vector<std::size_t> fresh = adopt_terms();
    interactions_.follow(terms_, plan_->system());
    resumption_.reset();
    if (on_gpu() && !halted) resumption_ = {before, schedule_};
    guard_memory(now, [&] { rearrange(schedule_.follow(before.get(), *plan_, time_, births_), before.get()); });
    edit_failed_ = failure_ && !halted;
    if (!failure_) start_forces(fresh);
}

Sample Engine::sample(const Selection& selection, std::optional<Quantity> quantity) {
    if (edit_failed_) return {};
    const ParticleView view = select(quantity && plan_->traits.coupled ? Selection{} : selection);
    Sample sample;
    view.visit([&]<class T>(const Particles<T>& particles) {
        Workspace<T> workspace;
        Vectors<T> values;
        if (quantity && particles.count > 0) {
            const ForceSum<T> sum = forces_at(std::span<const PreparedForce>(terms_), interactions_, particles,
                                              view.time(), workspace, threads_);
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
