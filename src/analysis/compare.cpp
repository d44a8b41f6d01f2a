#include "motes/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/hardness.hpp"
#include "analysis/ledger.hpp"
#include "analysis/sampling.hpp"
#include "model/part_type.hpp"
#include "motes/run.hpp"
#include "platform/abandonment.hpp"

namespace motes {
namespace {

constexpr std::size_t sample_size = 1000;

/// Sevenths of the run. At a whole number of periods some errors cancel, and a method looks better than its order.
constexpr std::array<int, 3> checkpoints{3, 5, 7};

double total_evaluations(const Simulation& simulation) {
    double total = 0;
    for (std::size_t i = 0; i < simulation.scene().systems.size(); ++i)
        total += simulation.engine(i).force_evaluations();
    return total;
}

double distance_between(const Simulation& simulation, const Simulation& reference) {
    if (!simulation.failures().empty()) return forever;
    Distance distance;
    for (std::size_t i = 0; i < simulation.scene().systems.size(); ++i) {
        distance.add(simulation.engine(i).sample({}).particles, reference.engine(i));
    }
    return distance.rms();
}

/// The RMS distance of the particles from a point for each system.
double size_of(const Simulation& simulation, const std::vector<Vec3>& centers) {
    Distance distance;
    for (std::size_t i = 0; i < centers.size(); ++i) {
        for (const Particle& p : simulation.engine(i).sample({}).particles) distance.add(p.position - centers[i]);
    }
    return distance.rms();
}

/// The middle of a system's particles in the first of the states that has any.
Vec3 first_middle(const std::vector<Simulation>& states, std::size_t system) {
    for (const Simulation& state : states) {
        const std::vector<Particle> particles = state.engine(system).sample({}).particles;
        Vec3 sum(0);
        for (const Particle& p : particles) sum += p.position;
        if (!particles.empty()) return sum / static_cast<double>(particles.size());
    }
    return Vec3(0);
}

/// In evaluations of a simple force by the kernels. A step that runs as written may be one in Python.
double affordable_work(Integrator::Method method) {
    return method == Integrator::Method::as_written ? 1e6 : method == Integrator::Method::implicit ? 2e7 : 1e8;
}

/// Of a particle that meets its neighbours, in the same evaluations.
constexpr double meeting_cost = 25;

/// Stops a run that has taken far more work than the reference.
class TooDear : public RunError {
public:
    explicit TooDear(const std::string& method)
        : RunError(method + " was stopped for its many steps; end the comparison sooner to see it") {}
};

class Laboratory {
public:
    Laboratory(Scene scene, const CompareOptions& options) : scene_(std::move(scene)), options_(options) {
        scene_.set("precision", "double");
        end_ = options.until.value_or(scene_.keys().duration);
        allow_for_meetings();
        Simulation tight = start_reference(1e-13, 32, refinement_);
        begin_ = tight.time();
        first_step_ = tight.steps();
        if (!(end_ > begin_))
            throw InputError(fmt::format("a comparison needs a run longer than 0, but it starts at {} and ends at {}",
                                         begin_, end_));
        Simulation loose = start_reference(1e-12, 16, refinement_ / 2);
        std::vector<Ledger> ledgers(scene_.systems.size());
        references_.push_back(tight);
        for (const int sevenths : checkpoints) {
            advance(tight, time_at(sevenths), &ledgers);
            advance(loose, time_at(sevenths));
            for (const Failure& failure : tight.failures())
                throw RunError("there is no reference: " + tight.explain(failure));
            references_.push_back(tight);
            reference_error_ = std::max(reference_error_, distance_between(loose, tight));
        }
        std::vector<Vec3> middles;
        for (std::size_t i = 0; i < scene_.systems.size(); ++i) middles.push_back(first_middle(references_, i));
        for (const Simulation& reference : references_) {
            size_ = std::max(size_, size_of(reference, std::vector(middles.size(), Vec3(0))));
            extent_ = std::max(extent_, size_of(reference, middles));
        }
        for (const Ledger& ledger : ledgers) energy_scale_ += ledger.energy_scale();
        if (any_meet())
            most_evaluations_ = std::max(2e7, 2 * (total_evaluations(tight) - total_evaluations(references_.front())));
        if (tight.particle_count() == 0)
            throw InputError("no particle is alive at the end of the comparison; end it sooner");
        for (std::size_t i = 0; i < scene_.systems.size(); ++i) {
            const auto count = static_cast<double>(tight.particles(i).size());
            const bool all_pairs = std::ranges::any_of(scene_.systems[i].forces, [](const Force& f) {
                return f->traits().coupled && !f->traits().meets && !f->part_type().about.links_particles;
            });
            const double each = particles_meet(scene_.systems[i]) ? meeting_cost : 1;
            step_cost_ +=
                50 + count * (all_pairs ? count / 4 : each) + static_cast<double>(tight.topology(i)->springs.size());
        }
    }

    Comparison measure(const Integrator& integrator, double share_done) {
        share_done_ = share_done;
        Comparison row{.name = integrator.name, .integrator = integrator};
        Scene scene = scene_;
        for (System& system : scene.systems) system.integrator = integrator;
        try {
            run_as_given(scene, row);
        } catch (const InputError& refusal) {
            if (!any_meet()) throw;
            return left_out(row, refusal);
        } catch (const TooDear& stop) {
            return left_out(row, stop);
        }
        if (integrator.method == Integrator::Method::adaptive) {
            vary_tolerance(scene, row);
            for (System& system : scene.systems) system.integrator.method = Integrator::Method::fixed_step;
        }
        refine(scene, row);
        // What was measured overrules a warning that the order would fall.
        const bool keeps_order = row.exact || std::round(row.order.value_or(0)) >= integrator.order;
        const bool is_suspect = integrator.method == Integrator::Method::as_written || integrator.order == 0;
        for (const System& system : scene.systems) {
            const Texts notes = system.notes();
            if (!notes.empty() && (is_suspect || !keeps_order) && row.note.empty()) row.note = notes.front();
        }
        if (row.note.empty()) row.note = note_on_scene(keeps_order);
        if (row.work.empty()) row.work = row.convergence;
        return row;
    }

private:
    double length() const { return end_ - begin_; }
    double time_at(int sevenths) const { return sevenths == 7 ? end_ : begin_ + length() * sevenths / 7; }
    double rounding_after(double steps) const { return 2e-15 * size_ * (50 + std::sqrt(steps)); }
    bool any_meet() const { return least_substeps_ > 0; }
    /// Of the trial at this level. Each has twice as many as the last.
    double steps_at(int level) const {
        return std::ldexp(any_meet() ? length() / scene_.keys().dt * static_cast<double>(least_substeps_) : 7, level);
    }

    /// See hardness.hpp. The reference is as fine as a few seconds allow.
    void allow_for_meetings() {
        const double dt = scene_.keys().dt;
        double cost = 0;
        for (System& system : scene_.systems) {
            if (!particles_meet(system)) continue;
            if (is_softened(system, dt)) {
                system.set("substeps", substeps_for_full_hardness(system, dt));
                has_raised_substeps_ = true;
            }
            least_substeps_ = std::max(least_substeps_, substeps_of_rk4(scene_, system));
            cost += 500 + meeting_cost * BirthSchedule::steady_population(system, end_);
        }
        const auto can_double = [&] {
            const std::size_t substeps = 2 * refinement_ * least_substeps_;
            const double work = cost * end_ / dt * static_cast<double>(substeps);
            return refinement_ < 64 && substeps <= limits::substeps &&
                   work <= 2 * affordable_work(Integrator::Method::fixed_step);
        };
        while (can_double()) refinement_ *= 2;
    }

    /// What in the scene limits the comparison; or empty.
    std::string note_on_scene(bool keeps_order) const {
        if (any_meet() && reference_error_ > 1e-3 * extent_)
            return fmt::format("the reference is only good to {:.2g} m; end the comparison sooner", reference_error_);
        if (has_raised_substeps_) return "every run has more substeps than the scene's, which soften the particles";
        if (keeps_order) return "";
        if (std::ranges::any_of(scene_.systems, [](const System& system) { return !system.colliders.empty(); }))
            return "contact adds an error of its own, which can hide a method's order";
        return any_meet() ? "pairs that come and go add an error of their own, which can hide a method's order" : "";
    }

    static Comparison left_out(Comparison row, const std::exception& reason) {
        row.error = forever;
        row.note = reason.what();
        return row;
    }

    /// The course's emission follows the scene's own dt at every step length, so all runs have the same particles.
    Simulation start(Scene scene) const {
        const SimulationOptions options{.threads = options_.threads,
                                        .abandoned = options_.abandoned,
                                        .sample_size = sample_size,
                                        .course_dt = scene_.keys().dt};
        if (!options_.start) return Simulation(std::move(scene), options);
        Simulation resumed = options_.start(std::move(scene), options);
        thin_to_sample(resumed.state());
        return resumed;
    }

    /// rk45 cannot see the error of a contact, so a system with colliders takes shorter steps too.
    Simulation start_reference(double tolerance, int substeps_with_contact, std::size_t refinement) const {
        Scene scene = reference_scene(scene_, tolerance, refinement);
        for (System& system : scene.systems) {
            if (!system.colliders.empty() && !particles_meet(system)) system.set("substeps", substeps_with_contact);
        }
        return start(std::move(scene));
    }

    /// Keeps a ledger for each system, if there are any. Returns the seconds of stepping.
    double advance(Simulation& simulation, double time, std::vector<Ledger>* ledgers = nullptr) const {
        const double most =
            ledgers != nullptr && any_meet() ? total_evaluations(simulation) + most_evaluations_ : forever;
        const auto report = [&](double) {
            if (options_.on_progress) options_.on_progress(share_done_);
            if (most < forever && total_evaluations(simulation) > most)
                throw TooDear(simulation.scene().systems[0].integrator.name);
        };
        const auto look = [&](const Simulation& now) {
            for (std::size_t i = 0; ledgers != nullptr && i < ledgers->size(); ++i)
                (*ledgers)[i].look(now.engine(i), {});
        };
        const std::int64_t every = (simulation.steps() - first_step_ + simulation.steps_before(end_)) / 64 + 1;
        const double seconds = run(simulation, {.until = time,
                                                .every = ledgers != nullptr ? every : 0,
                                                .stop_at_failure = false,
                                                .on_frame = look,
                                                .on_progress = report});
        report(1);
        look(simulation);
        return seconds;
    }

    void run_as_given(const Scene& scene, Comparison& row) const {
        Simulation simulation = start(scene);
        const double evaluations_before = total_evaluations(simulation);
        std::vector<Ledger> ledgers(scene.systems.size());
        row.seconds = advance(simulation, end_, &ledgers);
        row.error = distance_between(simulation, references_.back());
        row.force_evaluations = total_evaluations(simulation) - evaluations_before;
        for (const Failure& failure : simulation.failures()) row.note = simulation.explain(failure);

        double change = 0;
        for (std::size_t i = 0; i < ledgers.size(); ++i) {
            if (!Conservation(simulation.engine(i).plan()).energy || row.error == forever) return;
            change += ledgers[i].change().energy;
        }
        if (energy_scale_ > 0) row.energy_drift = change / energy_scale_;
    }

    Trial trial(Scene scene, int level) const {
        const double steps = steps_at(level);
        if (!any_meet()) scene.set("dt", length() / steps);
        for (System& system : scene.systems) system.set("substeps", any_meet() ? least_substeps_ << level : 1);
        Simulation simulation = start(std::move(scene));
        const double evaluations_before = total_evaluations(simulation);
        double error = 0;
        for (std::size_t i = 0; i < checkpoints.size(); ++i) {
            advance(simulation, time_at(checkpoints.at(i)));
            error = std::max(error, distance_between(simulation, references_[i + 1]));
        }
        return {length() / steps, error, total_evaluations(simulation) - evaluations_before};
    }

    void vary_tolerance(Scene scene, Comparison& row) const {
        for (int digits = 3; digits <= 11; ++digits) {
            for (System& system : scene.systems) system.set("tolerance", std::pow(10.0, -digits));
            row.work.push_back(trial(scene, 0));
            // Pairs that come and go make each digit far dearer than the last.
            if (row.work.back().force_evaluations > most_evaluations_ / 10) break;
        }
    }

    /// Halves the step until the slope of the error settles, or the error meets rounding, or the work grows too great.
    void refine(Scene scene, Comparison& row) const {
        const double affordable = affordable_work(scene.systems.front().integrator.method);
        const double own_steps = length() / scene_.keys().dt;
        const double finest =
            any_meet() ? steps_at(0) * static_cast<double>(refinement_) / 2 : std::max(256 * own_steps, 1e6);
        const double most_steps = std::max(std::min(finest, affordable / step_cost_), any_meet() ? 0.0 : 28.0);
        row.exact = true;
        std::vector<double> slopes;  // between successive trials that are neither rounding nor wild
        for (int level = 0; steps_at(level) <= most_steps; ++level) {
            const double steps = steps_at(level);
            const Trial now = trial(scene, level);
            const double rounding = rounding_after(steps);
            row.exact &= now.error <= 30 * rounding;
            if (now.error < std::max(10 * extent_, 30 * rounding)) row.convergence.push_back(now);
            if (now.error <= std::max(rounding, 2 * reference_error_) && (level >= 3 || !row.exact)) break;
            const std::size_t count = row.convergence.size();
            if (count < 2 || row.convergence.back().step != now.step ||
                row.convergence[count - 2].error > 0.1 * extent_) {
                slopes.clear();
                continue;
            }
            slopes.push_back(std::log2(row.convergence[count - 2].error / now.error) /
                             std::log2(row.convergence[count - 2].step / now.step));
            if (slopes.size() < 2) continue;
            const double wobble = std::abs(slopes.back() - slopes[slopes.size() - 2]);
            // An order is a whole number, so a steady slope between two is still on its way to one.
            const double distance = std::abs(slopes.back() - std::max(std::round(slopes.back()), 1.0));
            if (wobble < 0.15) row.order = distance < 0.2 ? std::optional(slopes.back()) : std::nullopt;
            if (wobble < 0.02 && steps > own_steps && distance < 0.05) break;
        }
        row.exact &= row.error <= std::max(1e-10 * extent_, 30 * rounding_after(own_steps));
        if (row.exact) row.order.reset();
    }

    Scene scene_;
    const CompareOptions& options_;
    double begin_ = 0;
    double end_ = 0;
    std::int64_t first_step_ = 0;
    double share_done_ = 0;
    std::vector<Simulation> references_;  ///< At the start, and at each checkpoint.
    double reference_error_ = 0;
    double size_ = 0;    ///< From the origin, which sets the rounding error.
    double extent_ = 0;  ///< Of the motion, wherever it takes place.
    double energy_scale_ = 0;
    double step_cost_ = 0;               ///< Roughly, in evaluations of a simple force.
    std::size_t least_substeps_ = 0;     ///< Of a trial, if any particles meet.
    std::size_t refinement_ = 2;         ///< The reference then has this many times as many.
    double most_evaluations_ = forever;  ///< Of a run at the scene's step.
    bool has_raised_substeps_ = false;
};

}  // namespace

std::vector<Comparison> compare(const Scene& scene, const CompareOptions& options) {
    const std::vector<Integrator> integrators =
        options.integrators.empty() ? integrators_of(scene) : options.integrators.in(scene);
    const Abandonment abandonment(options.abandoned);
    Laboratory laboratory(scene, options);
    std::vector<Comparison> rows;
    for (const Integrator& integrator : integrators) {
        rows.push_back(laboratory.measure(
            integrator, static_cast<double>(rows.size() + 1) / static_cast<double>(integrators.size() + 1)));
    }
    return rows;
}

}  // namespace motes
