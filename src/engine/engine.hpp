#pragma once

#include "engine/birth_schedule.hpp"
#include "engine/interactions.hpp"
#include "engine/plan.hpp"
#include "platform/pace.hpp"

namespace motes {

struct Sample {
    std::vector<Particle> particles;
    std::vector<Vec3> values;  ///< Of the quantity asked for, if any.
};

/// Holds and steps the particles of one system, on the CPU or elsewhere.
class Engine {
public:
    explicit Engine(int threads) : threads_(threads) {}
    Engine(const Engine&) = default;
    Engine& operator=(const Engine&) = delete;
    virtual ~Engine() = default;
    virtual std::unique_ptr<Engine> clone() const = 0;

    /// Carries on from another engine, of any kind and precision, and from just before its fault if that can_resume().
    /// configure() must follow.
    void take_over(Engine& other);
    void configure(std::shared_ptr<const Plan> plan, double now);

    virtual void advance(const Simulation::Clock& clock, std::int64_t steps) = 0;
    /// In place of advance(), if the plan needs attempts: one step, which is then committed or abandoned.
    virtual void attempt(const Simulation::Clock& /*clock*/) {}
    virtual void commit() {}
    virtual void abandon() {}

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
    const std::vector<PreparedForce>& terms() const { return terms_; }
    const Interactions& interactions() const { return interactions_; }
    std::shared_ptr<const Topology> topology() const { return interactions_.topology(); }
    const std::optional<Failure>& failure() const { return failure_; }
    /// Whether the last configure() is what halted it.
    bool edit_failed() const { return edit_failed_; }
    /// Stops following the simulation's time when the system halts.
    double time() const { return time_; }

protected:
    virtual void load(const ParticleView& particles) = 0;
    /// Takes up plan_: renumbers or removes particles by generator, then makes `births_`. Throws RunError.
    virtual void rearrange(const std::vector<int>& new_indices, const Plan* before) = 0;

    /// Those that are not yet in `particle_steps_`.
    virtual double uncounted_steps() const { return 0; }

    /// Runs `work`, and halts the system if that runs out of memory or its device fails.
    void guard_memory(double time, const std::function<void()>& work);

    /// What a change had altered by the time that it needed the device.
    struct Resumption {
        std::shared_ptr<const Plan> plan;
        BirthSchedule schedule;
    };

    int threads_;
    std::shared_ptr<const Plan> plan_;
    std::vector<PreparedForce> terms_;  ///< The plan's, but able to hold state.
    Interactions interactions_;
    BirthSchedule schedule_;
    Births births_;
    double time_ = 0;
    std::uint32_t substeps_taken_ = 0;  ///< Substeps taken.
    double particle_steps_ = 0;
    double varying_evaluations_ = 0;
    std::optional<Failure> failure_;
    std::optional<Resumption> resumption_;  ///< Set on a device from the start of a change until it alters particles.

private:
    std::vector<std::size_t> adopt_terms();
    void start_forces(const std::vector<std::size_t>& indices);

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
    explicit StepStopwatch(const Simulation& simulation)
        : backend_(simulation.options().backend.get()), unseen_before_(unseen()) {}
    double seconds() const { return std::max(wall_.seconds() + unseen() - unseen_before_, 1e-9); }

private:
    double unseen() const { return backend_ != nullptr ? backend_->unseen_seconds.load() : 0; }

    const Backend* backend_;
    double unseen_before_;
    Stopwatch wall_;
};

std::unique_ptr<Engine> make_cpu_engine(bool in_float, int threads);

}  // namespace motes
