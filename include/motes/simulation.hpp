#pragma once

#include <atomic>
#include <optional>

#include "motes/limits.hpp"
#include "motes/new_particles.hpp"
#include "motes/particles.hpp"
#include "motes/scene.hpp"
#include "motes/topology.hpp"

namespace motes {

class Archive;
class Backend;
class Engine;
class History;
class RunState;

struct SimulationOptions {
    int threads = 0;                        ///< 0 for one on each core. The result does not depend on it.
    bool keep_previous = false;             ///< Keep each particle's last position, for motion blur.
    std::shared_ptr<Backend> backend = {};  ///< Takes the systems that it can; the CPU runs the rest.

    /// Setting this, from any thread, makes a step throw soon. The simulation is then fit only to be destroyed.
    const std::atomic<bool>* abandoned = nullptr;

    /// For measuring error: keep only about this many particles of each system that draws independent ones. 0 for all.
    std::size_t sample_size = 0;
    /// For comparing steps: what emits once a step does so as if dt were this, so the particles stay the same. 0 for
    /// dt.
    double course_dt = 0;
    /// Without it nothing is logged or copied, and seek() cannot go back.
    bool keeps_past = true;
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
/// These three are made by the functions of the same names in Simulation.
struct Emit {
    std::size_t system;
    std::shared_ptr<const NewParticles> particles;
};
struct Kill {
    std::size_t system;
    std::shared_ptr<const std::vector<std::uint64_t>> ids;
};
struct Set {
    std::size_t system;
    std::shared_ptr<const std::vector<std::uint64_t>> ids;
    std::shared_ptr<const NewParticles> state;  ///< Its positions and velocities.
};
/// How run_until() ends, with a shorter step or by rounding the clock.
struct EndAt {
    double time;
};
}  // namespace command
using Command = std::variant<command::Edit, command::MovePointer, command::Grab, command::Release, command::Emit,
                             command::Kill, command::Set, command::EndAt>;

struct LoggedCommand {
    std::int64_t step;
    Command command;
};

/// A scene in motion. A copy is a snapshot: it goes on to give the same bits as the original.
class Simulation {
public:
    explicit Simulation(Scene scene, SimulationOptions options = {});
    /// Goes on from the same state and past, with other threads or on another back end, which then replays it too.
    Simulation(const Simulation& other, SimulationOptions options);
    Simulation(const Simulation& other);
    Simulation(Simulation&& other) noexcept;
    Simulation& operator=(const Simulation& other);
    Simulation& operator=(Simulation&& other) noexcept;
    ~Simulation();

    /// If a coupled force, a generator or an integrator throws, the simulation stays as it was before that step.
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
    /// Adds particles, and returns their ids. Unless it is given, each is at rest and white, of 1 kg and 0.05 m.
    std::vector<std::uint64_t> emit(NewParticles particles, std::size_t system = 0);
    /// These two pass over particles that have died. An empty list changes nothing, and one row serves for all.
    void kill(std::vector<std::uint64_t> ids, std::size_t system = 0);
    void set(std::vector<std::uint64_t> ids, std::vector<Vec3> positions, std::vector<Vec3> velocities = {},
             std::size_t system = 0);

    /// Goes to any step, as it was after the commands given there. Stepping on from the past replays the commands that
    /// came after, and a new command forgets them. Throws InputError before earliest_step().
    void seek(std::int64_t step);
    /// 0, unless the run came from a checkpoint or its commands have outgrown limits::log_bytes.
    std::int64_t earliest_step() const;
    /// Back to time 0, under the present scene, with no commands.
    void restart();

    const Scene& scene() const { return *shared_scene(); }
    const std::shared_ptr<const Scene>& shared_scene() const;
    const SimulationOptions& options() const;
    double time() const;
    double dt() const;
    std::int64_t steps() const;
    /// Where attractors that follow the pointer are, once it has moved.
    const std::optional<Vec3>& pointer() const;

    ParticleView particles(std::size_t system = 0) const;
    std::shared_ptr<const Topology> topology(std::size_t system) const;
    std::size_t particle_count() const;
    /// Steps taken so far, summed over all particles, living and dead.
    double particle_steps() const;
    /// Of every id, position, velocity and mass.
    std::uint64_t hash() const;
    std::vector<Failure> failures() const;

    std::size_t substeps(std::size_t system) const;
    /// What its forces have worked out for themselves, such as a stiffness: a line for each.
    Texts worked_out(std::size_t system) const;
    /// The largest substep at which the system's integrator stays bounded, estimated from its stiffness and masses at
    /// the start: infinite if it has no limit, and 0 if it amplifies an undamped oscillation at any step.
    double stable_step(std::size_t system) const;
    /// A sentence with the time, the particle, the cause, and the stable step if the run's is past that.
    std::string explain(const Failure& failure) const;

    /// Times are reckoned from the last change of dt, and never summed.
    struct Clock {
        Clock(double start = 0, double step = 1);
        double time(std::int64_t steps_on = 0) const;

        double origin;
        double dt;
        double per_second = 0;  ///< If that is a whole number.
        std::int64_t ticks = 0;
    };

    // For the library's own use.
    Simulation(Scene scene, Archive& archive, SimulationOptions options = {});
    void save(Archive& archive) const;
    Engine& engine(std::size_t system) const;
    RunState& state() const { return *present_; }
    History& history() const { return *history_; }

private:
    std::unique_ptr<RunState> present_;
    std::unique_ptr<History> history_;
};

}  // namespace motes
