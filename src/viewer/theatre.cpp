#include "viewer/theatre.hpp"

#include <algorithm>

namespace motes {

Theatre::Theatre(const Scene& scene, int threads, std::shared_ptr<GpuBackend> backend)
    : threads_(threads), backend_(std::move(backend)), timeline_(start(scene)) {}

Timeline Theatre::start(const Scene& scene) const {
    return Timeline(scene, {threads_, wants_previous_positions(scene), backend_, &abandoned_});
}

bool Theatre::needs_context(const Order& order) const {
    const auto is_edit = [](const Command& command) { return std::holds_alternative<command::Edit>(command); };
    const bool may_move = order.restart || std::ranges::any_of(order.commands, is_edit);
    return has_used_gpu_ || !described_ || (may_move && backend_->takes_any());
}

void Theatre::change(const Order& order, Report& report) {
    if (order.restart) {
        timeline_ = start(*order.restart);
        trails_.clear();
        monitor_.reset();
    }
    for (const Command& command : order.commands) {
        report.edit_refused = std::holds_alternative<command::Edit>(command);
        timeline_.apply(command);
        report.edit_refused = false;
    }
}

void Theatre::advance(const Order& order, Report& report) {
    const std::shared_ptr<const Scene> scene_before = simulation().shared_scene();
    if (order.goal) {
        // Jumping forward would leave a gap in the trails.
        const bool has_trails = trails_.steps_until_due(simulation()) < std::numeric_limits<std::int64_t>::max();
        if (*order.goal < simulation().steps() || !has_trails) timeline_.jump_near(*order.goal);
    }
    trails_.record(simulation());
    const std::int64_t goal = order.goal.value_or(simulation().steps() + order.steps);
    const Stopwatch whole;
    while (simulation().steps() < goal && whole.seconds() < (order.goal ? 0.1 : 0.025)) {
        const std::int64_t steps =
            std::min({goal - simulation().steps(), pace_.steps(), trails_.steps_until_due(simulation())});
        const Stopwatch part;
        timeline_.step(steps);
        pace_.record(steps, part.seconds());
        stepping_seconds_ += part.seconds();
        trails_.record(simulation());
    }
    report.slowed = !order.goal && simulation().steps() < goal;
    if (simulation().shared_scene() != scene_before && simulation().scene() != *scene_before)
        report.replayed_scene = simulation().shared_scene();
}

/// The plots get a twentieth of the time, and skip a frame when they have used it up.
void Theatre::watch(const Order& order, Report& report) {
    plot_allowance_ = std::min(plot_allowance_ + std::exchange(since_last_watch_, {}).seconds() / 20, 0.002);
    if (!order.plots) {
        monitor_.reset();
        report.plots.clear();
        report.reference_is_behind = false;
        return;
    }
    const Stopwatch stopwatch;
    if (order.idle || !monitor_) plot_allowance_ = 0.02;
    if (!monitor_) monitor_.emplace(order.runners);
    if (plot_allowance_ > 0 || order.goal) monitor_->look(timeline_, order.pick, order.phase_axis);
    monitor_->catch_up(timeline_, plot_allowance_ - stopwatch.seconds());
    report.plots = monitor_->plots();
    report.reference_is_behind = monitor_->is_behind();
    plot_allowance_ -= stopwatch.seconds();
}

void Theatre::describe(Report& report) {
    constexpr std::size_t most_estimated = 32;
    const std::vector<System>& systems = simulation().scene().systems;
    const std::shared_ptr<const Scene> before = std::exchange(described_, simulation().shared_scene());
    statuses_.resize(systems.size());
    for (std::size_t i = 0; i < systems.size() && before != described_; ++i) {
        const Engine& engine = simulation().engine(i);
        has_used_gpu_ |= engine.on_gpu();
        statuses_[i].backend = engine.on_gpu() ? "GPU" : "CPU: " + backend_->reason_against(engine.plan());
        statuses_[i].substeps = simulation().substeps(i);
        if (before && i < before->systems.size() && before->systems[i] == systems[i]) continue;
        statuses_[i].notes = systems[i].notes();
        statuses_[i].stable_step = i < most_estimated ? simulation().stable_step(i) : forever;
    }
    const std::vector<Failure> failures = simulation().failures();
    if (failures.size() != halts_.size() || before != described_) {
        halts_.clear();
        for (const Failure& failure : failures)
            halts_.push_back({failure, simulation().explain(failure), statuses_[failure.system].stable_step});
    }
    report.systems = statuses_;
    report.halts = halts_;
    report.step = simulation().steps();
    report.end = timeline_.end();
    report.stepping_seconds = stepping_seconds_;
    report.particles = simulation().particle_count();
}

void Theatre::perform(const Order& order, Report& report) {
    report.error.clear();
    report.edit_refused = false;
    report.replayed_scene.reset();
    report.picked.reset();
    report.probed.reset();
    report.bounds.reset();
    const auto attempt = [&](const auto& work) {
        try {
            work();
        } catch (const std::exception& error) {
            if (report.error.empty()) report.error = error.what();
        }
    };
    attempt([&] {
        change(order, report);
        advance(order, report);
    });
    if (abandoned_) return;
    attempt([&] { describe(report); });
    attempt([&] { report.frame.capture(simulation(), order.view, trails_, backend_->capabilities); });
    attempt([&] { watch(order, report); });

    if (order.pick && order.pick->system < simulation().scene().systems.size()) {
        for (const Particle& particle :
             simulation().engine(order.pick->system).sample({.only = order.pick->id}).particles)
            report.picked = particle;
    }
    if (order.probe) report.probed = pick_particle(simulation(), *order.probe);
    if (order.wants_bounds) report.bounds = bounds_of(simulation(), trails_);
    if (order.wants_hash) report.hash = simulation().hash();
}

}  // namespace motes
