#pragma once

#include <atomic>
#include <optional>

#include "motes/particles.hpp"
#include "motes/scene.hpp"
#include "motes/topology.hpp"

namespace motes {

class Backend;
class Engine;

struct SimulationOptions {
    int threads = 0;                        ///< 0 for one on each core. The result does not depend on it.
    bool keep_previous = false;             ///< Keep each particle's last position, for motion blur.
    std::shared_ptr<Backend> backend = {};  ///< Takes the systems that it can; the CPU runs the rest.

    /// Setting this, from any thread, makes a step throw soon. The simulation is then fit only to be destroyed.
    const std::atomic<bool>* abandoned = nullptr;

    /// For measuring error: keep only about this many particles of each system that draws independent ones. 0 for all.
    std::size_t sample_size = 0;
    /// For comparing steps: the course's rule emits as if dt were this, so the particles stay the same. 0 for dt.
    double course_dt = 0;
};

/// Why a system halted. The others go on.
struct Failure {
    std::size_t system = 0;
    double time = 0;  ///< At the end of the step that failed.
    std::optional<std::uint64_t> particle = {};
    std::string cause;
    bool out_of_room = false;  ///< There were too many particles; otherwise the numbers went wrong.
};

/// Commands change a simulation between steps. The same commands at the same steps give the same bits.
namespace command {
/// Goes on under another scene. Parts that share their identity with the present ones keep their particles. So do those
/// of a scene of the same title that was loaded or built afresh, if they are equal or stand in the same place.
struct Edit {
    std::shared_ptr<const Scene> scene;
};
/// Moves the attractors that follow the pointer.
struct MovePointer {
    Vec3 position;
};
/// Pulls one particle toward a target until Release.
struct Grab {
    std::size_t system;
    std::uint64_t id;
    Vec3 target;
};
struct Release {};
}  // namespace command
using Command = std::variant<command::Edit, command::MovePointer, command::Grab, command::Release>;

/// A scene in motion. A copy is a snapshot: it goes on to give the same bits as the original.
class Simulation {
public:
    explicit Simulation(Scene scene, SimulationOptions options = {});
    Simulation(const Simulation& other);
    Simulation(Simulation&& other) noexcept;
    Simulation& operator=(const Simulation& other);
    Simulation& operator=(Simulation&& other) noexcept;
    ~Simulation();

    /// If a coupled force throws, the simulation stays as it was before that step.
    void step(std::int64_t count = 1);
    /// Ends exactly at `time`, with a shorter last step if it must.
    void run_until(double time);
    /// The whole steps that fit before `time`.
    std::int64_t steps_before(double time) const;
    /// Whether those fall short of `time` by more than rounding.
    bool needs_short_step(double time) const;
    /// A refused edit throws InputError and changes nothing. One that does not fit in memory throws RunError, and
    /// halts its system until the next edit.
    void apply(const Command& command);
    /// Back to time 0, under the present scene.
    void restart();

    const Scene& scene() const { return *scene_; }
    const std::shared_ptr<const Scene>& shared_scene() const { return scene_; }
    const SimulationOptions& options() const { return options_; }
    double time() const;
    double dt() const { return clock_.dt; }
    std::int64_t steps() const { return steps_; }
    /// Where attractors that follow the pointer are, once it has moved.
    const std::optional<Vec3>& pointer() const { return pointer_; }

    ParticleView particles(std::size_t system = 0) const;
    std::shared_ptr<const Topology> topology(std::size_t system) const;
    std::size_t particle_count() const;
    /// Steps taken so far, summed over all particles, living and dead.
    double particle_steps() const;
    /// Of every id, position, velocity and mass.
    std::uint64_t hash() const;
    std::vector<Failure> failures() const;

    std::size_t substeps(std::size_t system) const;
    /// The largest substep at which the system's integrator stays bounded, estimated from its stiffness and masses at
    /// the start: infinite if it has no limit, and 0 if it amplifies an undamped oscillation at any step.
    double stable_step(std::size_t system) const;
    /// A sentence with the time, the particle, the cause, and the stable step if the run's is past that.
    std::string explain(const Failure& failure) const;

    Engine& engine(std::size_t system) const { return *engines_.at(system); }

    /// Times are reckoned from the last change of dt, and never summed.
    struct Clock {
        Clock(double start = 0, double step = 1);
        double time(std::int64_t steps_on = 0) const;

        double origin;
        double dt;
        double per_second = 0;  ///< If that is a whole number.
        std::int64_t ticks = 0;
    };

private:
    void configure(std::shared_ptr<const Scene> scene);
    void advance(const Clock& clock, std::int64_t count);
    void advance_independent(const Clock& clock, std::int64_t count);

    std::shared_ptr<const Scene> scene_;
    SimulationOptions options_;
    std::vector<std::unique_ptr<Engine>> engines_;
    std::vector<bool> small_;  ///< Scratch: which engines share threads.
    Clock clock_;
    std::int64_t steps_ = 0;
    std::optional<Vec3> pointer_;
    std::optional<command::Grab> grab_;
};

}  // namespace motes
