#pragma once

#include "engine/engine.hpp"

namespace motes {

/// Which quantities the true motion of a system keeps.
struct Conservation {
    bool energy = true;
    bool momentum = true;
    bool angular_momentum = true;
    Vec3 center{0};  ///< That angular momentum is taken about.
    /// Whether a quantity that is not marked as kept is known to change. A typed or coded force may keep it unseen.
    bool certain = true;
    bool may_rub = false;           ///< Friction between particles, which do not spin, would take angular momentum.
    std::string without_potential;  ///< A force of position whose work the energy leaves out, if there is one.

    explicit Conservation(const Plan& plan);
};

struct Totals {
    double energy = 0;
    Vec3 momentum{0};
    Vec3 angular_momentum{0};
};

/// Adds up how energy, momentum and angular momentum change. Each particle counts only between two looks that both
/// find it alive, so births and deaths change nothing.
class Ledger {
public:
    /// Returns the particles that it looked at.
    std::vector<Particle> look(Engine& engine, Selection selection);

    /// A copy that is small enough to keep for every look. That of many particles goes on only if the next look finds
    /// just the same ones.
    Ledger bookmark() const;

    /// For the whole system, scaled up from the sample.
    const Totals& change() const { return change_; }
    /// What to measure the change of energy against: its size at first sight, or else the most kinetic energy seen.
    /// Take it from the true motion, since a run that blows up has as much kinetic energy as change.
    double energy_scale() const { return first_energy_ > 1e-9 * peak_kinetic_ ? first_energy_ : peak_kinetic_; }

private:
    using Entries = std::vector<std::pair<std::uint64_t, Totals>>;  ///< By id.
    static Entries::value_type merged(const Entries& entries);

    Entries last_;
    bool is_merged_ = false;
    std::shared_ptr<const Scene> last_scene_;
    Totals change_;
    double first_energy_ = 0;
    double peak_kinetic_ = 0;
};

struct Distance {
    double sum_of_squares = 0;
    std::size_t count = 0;

    void add(const Vec3& gap);
    /// Over the ids that both have, the shortest way through the periodic box.
    void add(const std::vector<Particle>& particles, Engine& reference);
    double rms() const;
};

/// The substeps in which rk4 follows a system whose particles meet, at their full hardness.
std::size_t substeps_of_rk4(const Scene& scene, System system);
/// The scene in double under rk45. That would crawl through every pair that comes or goes, so where particles meet it
/// is rk4, in `refinement` times those substeps.
Scene reference_scene(Scene scene, double tolerance, std::size_t refinement);

}  // namespace motes
