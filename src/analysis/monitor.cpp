#include "analysis/monitor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <utility>

#include "analysis/hardness.hpp"
#include "analysis/sampling.hpp"
#include "engine/history.hpp"
#include "platform/pace.hpp"

namespace motes {
namespace {

constexpr std::size_t sample_size = 128;
constexpr std::size_t most_series = 12;
constexpr std::size_t most_points = 600;

/// Why a system has no live reference; or empty.
std::string reason_against_reference(const System& system, const Scene& scene) {
    // A large system that cannot be sampled would make the reference far slower than the run that it measures.
    const double duration = scene.keys().duration;
    const double limit = combined_traits(forces_of(system)).coupled ? 300 : 5000;
    if (sample_of(system, sample_size, duration).stride == 1 &&
        BirthSchedule::steady_population(system, duration) > limit)
        return "too many linked particles: use Compare";
    return is_softened(system, scene.keys().dt) ? "so few substeps soften the particles: use Compare" : "";
}

template <class Items>
void drop_every_other(Items& items) {
    std::erase_if(items, [drop = true](const auto&) mutable { return drop = !drop; });
}

}  // namespace

Monitor::Monitor(std::size_t runners)
    : runners_(runners),
      plots_{{"Distance from reference", "time (s)", "RMS distance (m)", false, true},
             {"Energy", "time (s)", "change (J)"},
             {"Momentum", "time (s)", "size of change (kg m/s)"},
             {"Angular momentum", "time (s)", "size of change (kg m^2/s)"},
             {"Phase portrait", "", ""}} {}

void Monitor::label(const Simulation& simulation, std::size_t systems) {
    labelled_ = simulation.shared_scene();
    has_reference_.resize(systems);
    for (Plot& plot : plots_) {
        plot.series.resize(systems);
        plot.remark.clear();
    }
    for (std::size_t i = 0; i < systems; ++i) {
        const System& system = labelled_->systems[i];
        const std::size_t originals = labelled_->systems.size() / runners_;
        const std::string own_name =
            system.keys().name.empty() ? fmt::format("system {}", i % originals) : system.keys().name;
        for (Plot& plot : plots_) {
            plot.series[i].name =
                originals > 1 ? fmt::format("{} ({})", system.integrator.name, own_name) : system.integrator.name;
            plot.series[i].integrator = system.integrator;
        }
        const Conservation kept(simulation.engine(i).plan());
        for (const auto& [index, conserved] :
             {std::pair{energy, kept.energy}, {momentum, kept.momentum}, {angular_momentum, kept.angular_momentum}}) {
            if (!conserved)
                plots_[index].remark = kept.certain ? "not conserved in this scene" : "not known to be conserved";
        }
        if (!kept.without_potential.empty())
            plots_[energy].remark = fmt::format("leaves out '{}', which gives no potential", kept.without_potential);
        if (kept.may_rub) plots_[angular_momentum].remark = "not conserved if particles rub, since they do not spin";
        const std::string reason = reason_against_reference(system, *labelled_);
        has_reference_[i] = reason.empty();
        if (!reason.empty()) plots_[error].remark = reason;
    }
}

void Monitor::forget_after(const Simulation& simulation) {
    if (looks_.empty() || looks_.back().step <= simulation.steps()) return;
    std::erase_if(looks_, [&](const Look& look) { return look.step > simulation.steps(); });
    std::erase_if(waiting_, [&](const Waiting& waiting) { return waiting.step > simulation.steps(); });
    for (Series& series : plots_[error].series)
        std::erase_if(series.points, [&](const auto& point) { return point.x > simulation.time(); });
    ledgers_ = looks_.empty() ? std::vector<Ledger>(ledgers_.size()) : looks_.back().ledgers;
    if (reference_ && reference_->steps() > simulation.steps()) reference_.reset();
}

void Monitor::look_at_pick(const Simulation& simulation, const std::optional<Pick>& pick, int axis) {
    Plot& plot = plots_[phase];
    if (pick != pick_ || axis != axis_ || simulation.time() < pick_time_) {
        for (Series& series : plot.series) series.points.clear();
        pick_time_ = -1;
    }
    pick_ = pick;
    axis_ = axis;
    plot.x_label = fmt::format("{} (m)", "xyz"[axis]);
    plot.y_label = fmt::format("v{} (m/s)", "xyz"[axis]);
    plot.remark = pick ? "" : "click a particle";
    if (!pick || std::exchange(pick_time_, simulation.time()) == simulation.time()) return;
    const std::size_t originals = simulation.scene().systems.size() / runners_;
    for (std::size_t i = pick->system % originals; i < plot.series.size(); i += originals) {
        auto& points = plot.series[i].points;
        for (const Particle& p : simulation.engine(i).sample({.only = pick->id}).particles)
            points.emplace_back(p.position[axis], p.velocity[axis]);
        if (points.size() > 2 * most_points) points.erase(points.begin());
    }
}

void Monitor::look(const Timeline& timeline, const std::optional<Pick>& pick, int axis) {
    const Simulation& simulation = timeline.simulation();
    const std::size_t systems = std::min(simulation.scene().systems.size(), most_series);
    if (systems != ledgers_.size()) {
        *this = Monitor(runners_);
        ledgers_.resize(systems);
    }
    if (systems == 0) return;
    if (labelled_ != simulation.shared_scene()) label(simulation, systems);
    forget_after(simulation);
    if (earliest_step_ != simulation.earliest_step()) {
        earliest_step_ = simulation.earliest_step();
        reference_.reset();
        waiting_.clear();
    }
    look_at_pick(simulation, pick, axis);

    if (looks_.empty() || simulation.steps() >= looks_.back().step + interval_) {
        Look& now = looks_.emplace_back(Look{simulation.steps(), simulation.time(), {}});
        Waiting& waiting = waiting_.emplace_back(Waiting{now.step, now.time, simulation.history().applied(), {}});
        for (std::size_t i = 0; i < systems; ++i) {
            const System& system = simulation.scene().systems[i];
            const bool referenced = has_reference_[i] && !simulation.engine(i).failure();
            const Selection selection = referenced ? sample_of(system, sample_size, simulation.scene().keys().duration)
                                                   : Selection::at_most(sample_size, simulation.engine(i).slots());
            waiting.samples.push_back(ledgers_[i].look(simulation.engine(i), selection));
            if (!referenced) waiting.samples.back() = std::vector<Particle>();
            now.ledgers.push_back(ledgers_[i].bookmark());
        }
    }
    if (looks_.size() > most_points) {
        drop_every_other(looks_);
        drop_every_other(waiting_);
        for (Series& series : plots_[error].series) drop_every_other(series.points);
        interval_ = std::max<std::int64_t>((looks_.back().step - looks_.front().step) / std::ssize(looks_), 1);
    }
    for (std::size_t i = 0; i < systems; ++i) {
        for (const PlotIndex index : {energy, momentum, angular_momentum}) plots_[index].series[i].points.clear();
        for (const Look& past : looks_) {
            const Totals& change = past.ledgers[i].change();
            plots_[energy].series[i].points.emplace_back(past.time, change.energy);
            plots_[momentum].series[i].points.emplace_back(past.time, glm::length(change.momentum));
            plots_[angular_momentum].series[i].points.emplace_back(past.time, glm::length(change.angular_momentum));
        }
    }
}

std::shared_ptr<const Scene> Monitor::to_reference(const Scene& scene) const {
    Scene reference = scene;
    reference.systems.resize(std::min(scene.systems.size() / runners_, most_series));
    for (System& system : reference.systems) {
        if (!reason_against_reference(system, scene).empty()) system = System();
    }
    return std::make_shared<Scene>(reference_scene(std::move(reference), 1e-12, 4));
}

void Monitor::start_reference(const History& history) {
    const SimulationOptions options{.threads = 1, .sample_size = sample_size};
    replayed_ = 0;
    if (history.origin() == nullptr) {
        reference_.emplace(to_reference(*history.first_scene()), options);
        return;
    }
    reference_.emplace(*history.origin());
    reference_->use(options);
    replay(command::Edit{history.first_scene()});
    thin_to_sample(*reference_);
}

void Monitor::replay(const Command& command) {
    if (const auto* edit = std::get_if<command::Edit>(&command))
        return reference_->apply(command::Edit{to_reference(*edit->scene)});
    try {
        reference_->apply(command);
    } catch (const InputError&) {
        // It is for a system that has no reference.
    }
}

void Monitor::catch_up(const Timeline& timeline, double seconds) {
    const Stopwatch stopwatch;
    const History& history = timeline.simulation().history();
    if (!history.reaches_back()) {
        plots_[error].remark = "the start of this run was too large to keep: use Compare";
        waiting_.clear();
    }
    while (!waiting_.empty() && stopwatch.seconds() < seconds) {
        if (!reference_) start_reference(history);
        const Waiting& waiting = waiting_.front();
        const std::vector<LoggedCommand>& log = history.log();
        if (replayed_ < std::min(waiting.commands, log.size()) && log[replayed_].step <= reference_->steps()) {
            replay(log[replayed_++].command);
            continue;
        }
        if (reference_->steps() < waiting.step) {
            reference_->step(1);
            continue;
        }
        const std::size_t originals = reference_->engines().size();
        for (std::size_t i = 0; i < waiting.samples.size() && originals > 0; ++i) {
            Distance distance;
            if (!reference_->engine(i % originals).failure())
                distance.add(waiting.samples[i], reference_->engine(i % originals));
            if (distance.count > 0) plots_[error].series[i].points.emplace_back(waiting.time, distance.rms());
        }
        waiting_.pop_front();
    }
}

}  // namespace motes
