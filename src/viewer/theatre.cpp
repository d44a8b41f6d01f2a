#include "viewer/theatre.hpp"

#include <algorithm>

namespace motes {
namespace {

std::optional<Particle> find_picked(const Simulation& simulation, const std::optional<Pick>& pick) {
    if (!pick || pick->system >= simulation.scene().systems.size()) return {};
    const std::vector<Particle> found = simulation.engine(pick->system).sample({.only = pick->id}).particles;
    return found.empty() ? std::nullopt : std::optional(found[0]);
}

}  // namespace

Theatre::Theatre(const Scene& scene, int threads, std::shared_ptr<GpuBackend> backend)
    : backend_(std::move(backend)),
      timeline_(scene, {threads, wants_previous_positions(scene), backend_, &abandoned_}) {
    note_gpu_use();
}

/// Snapshots and the log can bring a system back to the GPU, so this is forgotten only with them.
void Theatre::note_gpu_use() {
    for (std::size_t i = 0; i < simulation().scene().systems.size(); ++i)
        has_used_gpu_ |= simulation().engine(i).on_gpu();
}

bool Theatre::needs_context(const Order& order) const {
    const auto may_move_to_gpu = [&](const Command& command) {
        const auto* edit = std::get_if<command::Edit>(&command);
        return edit != nullptr && backend_->may_take(edit->scene);
    };
    return has_used_gpu_ || std::ranges::any_of(order.commands, may_move_to_gpu) ||
           (order.restart && backend_->may_take(std::make_shared<const Scene>(*order.restart)));
}

void Theatre::change(const Order& order, Report& report) {
    if (order.restart) {
        SimulationOptions options = simulation().options();
        options.keep_previous = wants_previous_positions(*order.restart);
        try {
            timeline_.restart(*order.restart, std::move(options));
        } catch (...) {
            report.restart_error = std::current_exception();
            throw;
        }
        has_used_gpu_ = false;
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
    if (order.goal) {
        // Jumping forward would leave a gap in the trails.
        const bool has_trails = trails_.steps_until_due(simulation()) < std::numeric_limits<std::int64_t>::max();
        if (*order.goal < simulation().steps() || !has_trails) timeline_.jump_near(*order.goal);
    }
    trails_.record(simulation());
    const std::int64_t goal = order.goal.value_or(simulation().steps() + order.steps);
    const StepStopwatch whole(simulation());
    while (simulation().steps() < goal && whole.seconds() < (order.goal ? 0.1 : 0.025)) {
        const std::int64_t steps =
            std::min({goal - simulation().steps(), pace_.steps(), trails_.steps_until_due(simulation())});
        const StepStopwatch part(simulation());
        timeline_.step(steps);
        pace_.record(steps, part.seconds());
        stepping_seconds_ += part.seconds();
        trails_.record(simulation());
    }
    report.slowed = !order.goal && simulation().steps() < goal;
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
    for (std::size_t i = 0; i < systems.size(); ++i) {
        const Engine& engine = simulation().engine(i);
        if (engine.on_gpu() || !engine.fallback().empty()) {
            statuses_[i].backend = engine.on_gpu() ? "GPU" : "CPU: " + engine.fallback();
        } else if (before != described_) {
            statuses_[i].backend = "CPU: " + backend_->reason_against(engine.plan());
        }
        if (before == described_) continue;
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
    report.restart_error = nullptr;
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
    // In play, a GPU is left to its steps and drawing, and what the panel reads of it is a frame old. The plots need
    // the very step, so they look before the next one, when their samples have arrived.
    const bool reads_late = has_used_gpu_ && !order.idle && !order.goal;
    for (std::size_t i = 0; i < simulation().scene().systems.size(); ++i) simulation().engine(i).settle();
    attempt([&] { change(order, report); });
    if (reads_late) attempt([&] { watch(order, report); });
    if (reads_late) backend_->reads_late = true;
    if (report.error.empty()) attempt([&] { advance(order, report); });
    note_gpu_use();
    if (!abandoned_) {
        attempt([&] { describe(report); });
        attempt([&] { report.frame.capture(simulation(), order.view, trails_, backend_->capabilities); });
        attempt([&] { report.picked = find_picked(simulation(), order.pick); });
    }
    if (reads_late) backend_->reads_late = false;
    if (abandoned_) return;
    if (!reads_late) attempt([&] { watch(order, report); });
    if (order.probe) attempt([&] { report.probed = pick_particle(simulation(), *order.probe); });
    if (order.wants_bounds) attempt([&] { report.bounds = bounds_of(simulation(), trails_); });
    if (order.wants_hash) attempt([&] { report.hash = simulation().hash(); });
}

}  // namespace motes
