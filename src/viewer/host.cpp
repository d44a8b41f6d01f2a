#include "viewer/host.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/history.hpp"
#include "io/files.hpp"
#include "motes/checkpoint.hpp"
#include "platform/parallel.hpp"
#include "viewer/finally.hpp"

namespace motes {
namespace {

std::optional<Particle> find_picked(const Simulation& simulation, const std::optional<Pick>& pick) {
    if (!pick || pick->system >= simulation.scene().systems.size()) return {};
    const std::vector<Particle> found = simulation.engine(pick->system).sample({.only = pick->id}).particles;
    return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::filesystem::path save_under_unused_name(const Simulation& simulation, const std::string& stem) {
    const auto path = unused_path(fmt::format("{}-step-{}", stem, simulation.steps()), ".motes");
    save_checkpoint(simulation, path);
    return std::filesystem::absolute(path);
}

}  // namespace

Host::Host(const Scene& scene, int threads, std::shared_ptr<GpuBackend> backend)
    : backend_(std::move(backend)), threads_(threads), timeline_(scene, options_for(scene)) {
    note_gpu_use();
}

/// A user's copy of the simulation may outlive the window, so it gets nothing of that which it has no use for.
SimulationOptions Host::options_for(const Scene& scene) const {
    // A software renderer keeps cores busy. Coupled particles wait for all their threads in every substep, and so for
    // it.
    const auto is_coupled = [](const System& system) { return combined_traits(forces_of(system)).coupled; };
    const bool shares_cores =
        threads_ == 0 && backend_->capabilities.is_software && std::ranges::any_of(scene.systems, is_coupled);
    const int threads = shares_cores ? std::max(thread_count(0) / 2, 1) : threads_;
    return {threads, wants_previous_positions(scene), backend_->choice() == BackendChoice::cpu ? nullptr : backend_};
}

void Host::lend(const std::function<void(Simulation&)>& work) {
    Simulation& lent = timeline_.simulation();
    const std::shared_ptr<Backend> backend = lent.options().backend;
    try_finally([&] { work(lent); },
                [&] {
                    if (lent.options().backend != backend) lent = Simulation(lent, options_for(lent.scene()));
                    lent.history().keep_snapshots();
                    note_gpu_use();
                });
}

/// Snapshots and the log can bring a system back to the GPU, so this is forgotten only with them.
void Host::note_gpu_use() {
    for (std::size_t i = 0; i < simulation().scene().systems.size(); ++i)
        has_used_gpu_ |= simulation().engine(i).on_gpu();
}

bool Host::needs_context(const Request& request) const {
    const auto may_move_to_gpu = [&](const Command& command) {
        const auto* edit = std::get_if<command::Edit>(&command);
        return edit != nullptr && backend_->may_take(edit->scene);
    };
    return has_used_gpu_ || std::ranges::any_of(request.commands, may_move_to_gpu) ||
           (request.restart && backend_->may_take(std::make_shared<const Scene>(*request.restart)));
}

void Host::change(const Request& request, Reply& reply) {
    if (request.restart) {
        const SimulationOptions options = options_for(*request.restart);
        try {
            if (request.resume) {
                timeline_ = Timeline(request.resume(*request.restart, options));
            } else {
                timeline_.restart(*request.restart, options);
            }
        } catch (...) {
            reply.restart_error = std::current_exception();
            throw;
        }
        has_used_gpu_ = false;
        trails_.clear();
        monitor_.reset();
    }
    for (const Command& command : request.commands) {
        reply.edit_refused = std::holds_alternative<command::Edit>(command);
        timeline_.apply(command);
        reply.edit_refused = false;
    }
}

void Host::advance(const Request& request, Reply& reply) {
    if (request.goal) {
        // Jumping forward would leave a gap in the trails.
        const bool has_trails = trails_.steps_until_due(simulation()) < std::numeric_limits<std::int64_t>::max();
        if (*request.goal < simulation().steps() || !has_trails) timeline_.jump_near(*request.goal);
    }
    trails_.record(simulation());
    const std::int64_t goal = request.goal.value_or(simulation().steps() + request.steps);
    const std::int64_t end = timeline_.end();
    const StepStopwatch whole(simulation());
    while (simulation().steps() < goal && whole.seconds() < (request.goal ? 0.1 : 0.025)) {
        const std::int64_t steps =
            std::min({goal - simulation().steps(), pace_.steps(), trails_.steps_until_due(simulation())});
        const StepStopwatch part(simulation());
        timeline_.step(steps);
        reply.went_further = simulation().steps() > end;
        pace_.record(steps, part.seconds());
        stepping_seconds_ += part.seconds();
        trails_.record(simulation());
    }
    reply.slowed = !request.goal && simulation().steps() < goal;
}

/// The plots get a twentieth of the time, and skip a frame when they have used it up.
void Host::watch(const Request& request, Reply& reply) {
    plot_allowance_ = std::min(plot_allowance_ + std::exchange(since_last_watch_, {}).seconds() / 20, 0.002);
    if (!request.plots) {
        monitor_.reset();
        reply.plots.clear();
        reply.reference_is_behind = false;
        return;
    }
    const Stopwatch stopwatch;
    if (request.idle || !monitor_) plot_allowance_ = 0.02;
    if (!monitor_) monitor_.emplace(request.runners);
    if (plot_allowance_ > 0 || request.goal) monitor_->look(timeline_, request.pick, request.phase_axis);
    monitor_->catch_up(timeline_, plot_allowance_ - stopwatch.seconds());
    reply.plots = monitor_->plots();
    reply.reference_is_behind = monitor_->is_behind();
    plot_allowance_ -= stopwatch.seconds();
}

/// This looks at every spring, and so takes far longer than the edit that calls for it.
void Host::estimate_stable_steps() {
    constexpr std::size_t most_estimated = 32;
    const std::vector<System>& systems = described_->systems;
    const std::shared_ptr<const Scene> before = std::exchange(estimated_, described_);
    for (std::size_t i = 0; i < std::min(systems.size(), most_estimated) && before != estimated_; ++i) {
        const bool is_known = before && before->systems.size() == systems.size() && before->systems[i] == systems[i];
        if (!is_known) statuses_[i].stable_step = simulation().stable_step(i);
    }
}

void Host::describe(const Request& request, Reply& reply) {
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
        // These two change in a run, when forces harden.
        statuses_[i].substeps = simulation().substeps(i);
        const Outlook& outlook = engine.plan().outlook;
        const Outlook last = std::exchange(statuses_[i].outlook, outlook);
        if (before != described_ || last.speed != outlook.speed || !last.covers(outlook) || !outlook.covers(last))
            statuses_[i].worked_out = simulation().worked_out(i);
        if (before == described_) continue;
        if (before && i < before->systems.size() && before->systems[i] == systems[i]) continue;
        statuses_[i].notes = systems[i].notes();
    }
    const std::vector<Failure> failures = simulation().failures();
    if (!request.editing || !failures.empty() || !estimated_ || estimated_->systems.size() != systems.size())
        estimate_stable_steps();
    reply.estimates_are_stale = estimated_ != described_;
    if (failures.size() != halts_.size() || before != described_) {
        halts_.clear();
        for (const Failure& failure : failures)
            halts_.push_back({failure, simulation().explain(failure), statuses_[failure.system].stable_step});
    }
    reply.systems = statuses_;
    reply.halts = halts_;
    reply.step = simulation().steps();
    reply.earliest = simulation().earliest_step();
    reply.end = timeline_.end();
    reply.stepping_seconds = stepping_seconds_;
    reply.particles = simulation().particle_count();
}

void Host::perform(const Request& request, Reply& reply) {
    reply.error.clear();
    reply.edit_refused = reply.went_further = false;
    reply.checkpoint.clear();
    reply.restart_error = nullptr;
    reply.picked.reset();
    reply.probed.reset();
    reply.bounds.reset();
    const auto attempt = [&](const auto& work) {
        try {
            work();
        } catch (const std::exception& error) {
            if (reply.error.empty()) reply.error = error.what();
        }
    };
    // In play, a GPU is left to its steps and drawing, and what the panel reads of it is a frame old. The plots need
    // the very step, so they look before the next one, when their samples have arrived.
    const bool reads_late = has_used_gpu_ && !request.idle && !request.goal;
    for (std::size_t i = 0; i < simulation().scene().systems.size(); ++i) simulation().engine(i).settle();
    attempt([&] { change(request, reply); });
    if (reads_late) attempt([&] { watch(request, reply); });
    if (reads_late) backend_->reads_late = true;
    if (reply.error.empty()) attempt([&] { advance(request, reply); });
    note_gpu_use();
    if (!abandoned_) {
        attempt([&] { describe(request, reply); });
        attempt([&] { reply.frame.capture(simulation(), request.view, trails_, backend_->capabilities); });
        attempt([&] { reply.picked = find_picked(simulation(), request.pick); });
    }
    if (reads_late) backend_->reads_late = false;
    if (abandoned_) return;
    if (!reads_late) attempt([&] { watch(request, reply); });
    if (request.probe) attempt([&] { reply.probed = pick_particle(simulation(), *request.probe); });
    if (request.wants_bounds) attempt([&] { reply.bounds = bounds_of(simulation(), trails_); });
    if (request.wants_hash) attempt([&] { reply.hash = simulation().hash(); });
    if (!request.checkpoint.empty())
        attempt([&] { reply.checkpoint = save_under_unused_name(simulation(), request.checkpoint); });
}

}  // namespace motes
