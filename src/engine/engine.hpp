#pragma once

#include "engine/birth_schedule.hpp"
#include "engine/interactions.hpp"
#include "engine/own_generators.hpp"
#include "engine/plan.hpp"
#include "particles/storage.hpp"
#include "platform/pace.hpp"

namespace motes {

struct Sample {
    std::vector<Particle> particles;
    std::vector<Vec3> values;  ///< Of the quantity asked for, if any.
};

using AnyParticles = std::variant<Particles<float>, Particles<double>>;

template <class T>
Particles<T> in_precision(AnyParticles particles) {
    if (auto* same = std::get_if<Particles<T>>(&particles)) return std::move(*same);
    Particles<T> converted;
    std::visit([&](const auto& from) { gather(converted, from, from.count, std::identity{}); }, particles);
    return converted;
}

template <class T>
bool has_mortals(const Particles<T>& particles) {
    return std::ranges::any_of(std::span(particles.lifespan.data(), particles.count),
                               [](T life) { return life < forever; });
}

/// What changes in a system's run, besides its particles.
struct SystemState {
    double time = 0;  ///< Stops following the simulation's when the system halts.
    BirthSchedule schedule;
    std::uint32_t substeps_taken = 0;
    double particle_steps = 0;
    double varying_evaluations = 0;
    double recent_speed = 0;      ///< The highest Strain::speed of the last hundred steps or so.
    bool energy_is_stale = true;  ///< `conserve_energy` must measure anew, as after an edit.
    std::optional<Failure> failure;
};

/// Holds and steps the particles of one system, on the CPU or elsewhere.
class Engine {
public:
    using Clock = Simulation::Clock;

    explicit Engine(int threads) : threads_(threads) {}
    Engine(const Engine&) = default;
    Engine& operator=(const Engine&) = delete;
    virtual ~Engine() = default;
    virtual std::unique_ptr<Engine> clone() const = 0;

    /// Takes up a plan. That costs no pass over the particles unless it adds or removes some, or their columns.
    void configure(std::shared_ptr<const Plan> plan, double now);
    /// Carries on from another engine, of any kind and precision, and from just before its fault if that can_resume().
    /// configure() must follow.
    void take_over(Engine& other);
    void save(Archive& archive);
    /// Carries on from what save() wrote under this plan. configure() must follow. Throws InputError.
    void restore(Archive& archive, std::shared_ptr<const Plan> plan);

    virtual void advance(const Clock& clock, std::int64_t steps) = 0;
    /// In place of advance(), if the plan needs attempts: one step, which is then committed or abandoned.
    virtual void attempt(const Clock& /*clock*/) {}
    virtual void commit() {}
    virtual void abandon() {}

    void steer(const std::optional<Vec3>& pointer, const std::optional<Vec3>& grab_target);
    /// These three throw InputError, or RunError if there is no room, and have then changed nothing.
    void apply(const command::Emit& emit);
    void apply(const command::Kill& kill);
    void apply(const command::Set& set);

    virtual bool on_gpu() const { return false; }
    /// Waits for work that was left to a device, and takes up its counts and failures.
    virtual void settle() {}
    /// Gives up what it holds on a device, and halts if that was anything.
    virtual void release() {}
    /// Whether its device failed it before any particle was changed, so that the CPU can take over.
    bool can_resume() const { return resumption_.has_value(); }
    /// Why it took over from a device; or empty.
    const std::string& fallback() const { return fallback_; }

    virtual std::size_t count() = 0;
    /// A cheap upper bound on count().
    virtual std::size_t slots() const = 0;
    virtual std::size_t bytes() = 0;
    /// Summed over all particles, living and dead. A particle that lives for part of a step counts that part.
    double particle_steps() const;
    /// Accelerations of one particle worked out so far.
    double force_evaluations();
    virtual ParticleView select(const Selection& selection) = 0;
    ParticleView particles() { return select({}); }
    /// All the particles in order, in as many pieces as spares the machine's memory.
    virtual void for_each_piece(const std::function<void(const ParticleView&)>& visit) { visit(particles()); }
    Sample sample(const Selection& selection, std::optional<Quantity> quantity = {});

    const Plan& plan() const { return *plan_; }
    const Arguments& arguments() const { return arguments_; }
    OwnGenerators& own_generators() { return own_generators_; }
    /// Attached to particles().
    const Interactions& interactions();
    std::shared_ptr<const Topology> topology() { return interactions().topology(); }
    const SystemState& state() const { return state_; }
    const std::optional<Failure>& failure() const { return state_.failure; }
    double time() const { return state_.time; }
    /// Whether the last configure() is what halted it.
    bool edit_failed() const { return edit_failed_; }

protected:
    virtual void load(AnyParticles particles) = 0;
    /// Takes up plan_: renumbers or removes particles by generator, then makes `births_`. Throws RunError.
    virtual void rearrange(const std::vector<int>& new_indices, const Plan* before) = 0;
    virtual void arguments_changed() {}
    /// Makes `births_` between steps. Throws RunError.
    virtual void add_emitted() = 0;
    virtual void change(const std::variant<command::Kill, command::Set>& command) = 0;
    /// Those that are not yet in the state's `particle_steps`.
    virtual double uncounted_steps() const { return 0; }

    /// Hardens the forces, and takes more substeps, if the plan does not allow for this. Returns whether it has. Throws
    /// RunError.
    bool expect(const Outlook& outlook);
    /// After each step. Softens them again once a surge of speed has passed.
    void calm_down(double speed_met);
    /// Runs `work`, and halts the system if that runs out of memory or its device fails.
    void guard_memory(double time, const std::function<void()>& work);
    /// Whether any particles change their generator, or lose it.
    bool renumbers(const std::vector<int>& new_indices, const Plan* before) const;

    /// What a change had altered by the time that it needed the device.
    struct Resumption {
        std::shared_ptr<const Plan> plan;
        BirthSchedule schedule;
    };

    int threads_;
    std::shared_ptr<const Plan> plan_;
    Arguments arguments_;
    SystemState state_;
    Interactions interactions_;
    OwnGenerators own_generators_;
    Births births_;
    std::optional<Resumption> resumption_;  ///< Set on a device from the start of a change until it alters particles.

private:
    std::vector<std::size_t> adopt_arguments();
    void start_forces(const std::vector<std::size_t>& indices);
    void replan(const Outlook& outlook);
    void walk_interactions(Archive& archive);
    void check_ids(const std::vector<std::uint64_t>& ids) const;

    bool edit_failed_ = false;
    std::string fallback_;
};

/// Somewhere other than the CPU to run systems.
class Backend {
public:
    virtual ~Backend() = default;
    virtual const std::string& device() const = 0;
    /// Whether it takes this system. Throws if it must and cannot.
    virtual bool takes(const Plan& plan) = 0;
    virtual std::unique_ptr<Engine> make_engine(int threads) = 0;
    /// Whether the CPU may go on with a system that it has failed.
    virtual bool gives_up(const Failure& failure) = 0;

    /// The device's time for the steps left to it, less the time spent waiting for them.
    std::atomic<double> unseen_seconds = 0;
};

/// Times steps by what they cost a device too, whether or not they are waited for.
class StepStopwatch {
public:
    explicit StepStopwatch(const SimulationOptions& options)
        : backend_(options.backend.get()), unseen_before_(unseen()) {}
    explicit StepStopwatch(const Simulation& simulation) : StepStopwatch(simulation.options()) {}
    double seconds() const { return std::max(wall_.seconds() + unseen() - unseen_before_, 1e-9); }

private:
    double unseen() const { return backend_ != nullptr ? backend_->unseen_seconds.load() : 0; }

    const Backend* backend_;
    double unseen_before_;
    Stopwatch wall_;
};

std::unique_ptr<Engine> make_cpu_engine(bool in_float, int threads);

}  // namespace motes
