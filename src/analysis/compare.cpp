#include "motes/compare.hpp"

#include <algorithm>
#include <glm/geometric.hpp>

#include "analysis/ledger.hpp"
#include "motes/run.hpp"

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
        distance.add(simulation.engine(i).sample({}).particles, reference.particles(i));
    }
    return distance.rms();
}

/// The RMS distance of the particles from the origin.
double size_of(const Simulation& simulation) {
    double sum = 0;
    for (std::size_t i = 0; i < simulation.scene().systems.size(); ++i) {
        for (const Particle& p : simulation.engine(i).sample({}).particles) sum += glm::dot(p.position, p.position);
    }
    return std::sqrt(sum / static_cast<double>(std::max<std::size_t>(simulation.particle_count(), 1)));
}

class Laboratory {
public:
    Laboratory(Scene scene, const CompareOptions& options) : scene_(std::move(scene)), options_(options) {
        scene_.set("precision", "double");
        end_ = options.until.value_or(scene_.real("duration"));
        if (!(end_ > 0)) throw InputError("a comparison needs a run longer than 0");
        Simulation tight = start_reference(1e-13, 32);
        Simulation loose = start_reference(1e-12, 16);
        for (const int sevenths : checkpoints) {
            for (Simulation* simulation : {&tight, &loose}) advance(*simulation, time_at(sevenths));
            for (const Failure& failure : tight.failures())
                throw RunError("there is no reference: " + tight.explain(failure));
            references_.push_back(tight);
            reference_error_ = std::max(reference_error_, distance_between(loose, tight));
            size_ = std::max(size_, size_of(tight));
        }
        if (tight.particle_count() == 0)
            throw InputError("no particle is alive at the end of the comparison; end it sooner");
        for (std::size_t i = 0; i < scene_.systems.size(); ++i) {
            const auto count = static_cast<double>(tight.particles(i).size());
            const bool all_pairs =
                std::ranges::any_of(scene_.systems[i].forces, [](const Force& f) { return f->type() == "nbody"; });
            step_cost_ +=
                50 + count * (all_pairs ? count / 4 : 1) + static_cast<double>(tight.topology(i)->springs.size());
        }
    }

    Comparison measure(const Integrator& integrator, double share_done) {
        share_done_ = share_done;
        Comparison row{integrator.name};
        Scene scene = scene_;
        for (System& system : scene.systems) system.integrator = integrator;
        for (const System& system : scene.systems) {
            for (const std::string& note : system.notes()) row.note = note;
        }
        run_as_given(scene, row);
        if (integrator.method == Integrator::Method::adaptive) {
            for (int digits = 3; digits <= 11; ++digits) {
                for (System& system : scene.systems) system.set("tolerance", std::pow(10.0, -digits));
                row.work.push_back(trial(scene, 7));
            }
            for (System& system : scene.systems) system.integrator.method = Integrator::Method::fixed_step;
        }
        refine(scene, row);
        const bool has_contact =
            std::ranges::any_of(scene.systems, [](const System& system) { return !system.colliders.empty(); });
        if (has_contact && !row.exact && !row.order && row.note.empty())
            row.note = "contact adds an error of its own, which can hide a method's order";
        if (row.work.empty()) row.work = row.convergence;
        return row;
    }

private:
    double time_at(int sevenths) const { return sevenths == 7 ? end_ : end_ * sevenths / 7; }

    /// The course's emission follows the scene's own dt at every step length, so all runs have the same particles.
    Simulation start(Scene scene) const {
        return Simulation(std::move(scene), {.threads = options_.threads,
                                             .abandoned = options_.abandoned,
                                             .sample_size = sample_size,
                                             .course_dt = scene_.real("dt")});
    }

    /// rk45 cannot see the error of a contact, so a system with colliders takes shorter steps too.
    Simulation start_reference(double tolerance, int substeps_with_contact) const {
        Scene scene = reference_scene(scene_, tolerance);
        for (System& system : scene.systems) {
            if (!system.colliders.empty()) system.set("substeps", substeps_with_contact);
        }
        return start(std::move(scene));
    }

    double advance(Simulation& simulation, double time, std::int64_t every = 0,
                   std::function<void(const Simulation&)> look = {}) const {
        const auto report = [&](double) { options_.on_progress ? options_.on_progress(share_done_) : void(); };
        return run(simulation, {.until = time,
                                .every = every,
                                .stop_at_failure = false,
                                .on_frame = std::move(look),
                                .on_progress = report});
    }

    void run_as_given(const Scene& scene, Comparison& row) const {
        Simulation simulation = start(scene);
        std::vector<Ledger> ledgers(scene.systems.size());
        const auto look = [&](const Simulation& now) {
            for (std::size_t i = 0; i < ledgers.size(); ++i) ledgers[i].look(now.engine(i), {});
        };
        row.seconds = advance(simulation, end_, simulation.steps_before(end_) / 64 + 1, look);
        look(simulation);
        row.error = distance_between(simulation, references_.back());
        row.force_evaluations = total_evaluations(simulation);
        for (const Failure& failure : simulation.failures()) row.note = simulation.explain(failure);

        double change = 0;
        double scale = 0;
        for (std::size_t i = 0; i < ledgers.size(); ++i) {
            if (!Conservation(simulation.engine(i).plan()).energy || row.error == forever) return;
            change += ledgers[i].change().energy;
            scale += ledgers[i].energy_scale();
        }
        row.energy_drift = scale > 0 ? change / scale : 0;
    }

    Trial trial(Scene scene, double steps) const {
        scene.set("dt", end_ / steps);
        for (System& system : scene.systems) system.set("substeps", 1);
        Simulation simulation = start(std::move(scene));
        double error = 0;
        for (std::size_t i = 0; i < checkpoints.size(); ++i) {
            advance(simulation, time_at(checkpoints.at(i)));
            error = std::max(error, distance_between(simulation, references_[i]));
        }
        return {end_ / steps, error, total_evaluations(simulation)};
    }

    /// Halves the step until the slope of the error settles, or the error meets rounding, or the work grows too great.
    void refine(Scene scene, Comparison& row) const {
        const bool implicit = scene.systems.front().integrator.method == Integrator::Method::implicit;
        const double own_steps = end_ / scene_.real("dt");
        const double most_steps =
            std::max(std::min(std::max(256 * own_steps, 1e6), (implicit ? 2e7 : 1e8) / step_cost_), 28.0);
        row.exact = true;
        std::vector<double> slopes;  // between successive trials that are neither rounding nor wild
        for (int level = 0; std::ldexp(7, level) <= most_steps; ++level) {
            const double steps = std::ldexp(7, level);
            const Trial now = trial(scene, steps);
            const double rounding = 2e-15 * size_ * (50 + std::sqrt(steps));
            row.exact &= now.error <= 30 * rounding;
            if (now.error < size_ * 10) row.convergence.push_back(now);
            if (now.error <= std::max(rounding, 2 * reference_error_) && (level >= 3 || !row.exact)) break;
            const std::size_t count = row.convergence.size();
            if (count < 2 || row.convergence.back().step != now.step ||
                row.convergence[count - 2].error > 0.1 * size_) {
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
        row.exact &= row.error <= 1e-10 * size_;
        if (row.exact) row.order.reset();
    }

    Scene scene_;
    const CompareOptions& options_;
    double end_ = 0;
    double share_done_ = 0;
    std::vector<Simulation> references_;
    double reference_error_ = 0;
    double size_ = 0;
    double step_cost_ = 0;  ///< Roughly, in evaluations of a simple force.
};

}  // namespace

std::vector<Comparison> compare(const Scene& scene, const CompareOptions& options) {
    std::vector<Integrator> integrators = options.integrators.empty() ? Integrator::all() : std::vector<Integrator>{};
    for (const std::string& name : options.integrators) integrators.push_back(Integrator::named(name));
    Laboratory laboratory(scene, options);
    std::vector<Comparison> rows;
    for (const Integrator& integrator : integrators) {
        rows.push_back(laboratory.measure(
            integrator, static_cast<double>(rows.size() + 1) / static_cast<double>(integrators.size() + 1)));
    }
    return rows;
}

}  // namespace motes
