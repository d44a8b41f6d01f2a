#pragma once

#include "core/emitter.hpp"
#include "core/plan.hpp"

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

    /// Carries on from another engine, of any kind and precision. configure() must follow.
    void take_over(Engine& other);
    void configure(std::shared_ptr<const Plan> plan, double now);

    virtual void advance(const Simulation::Clock& clock, std::int64_t steps) = 0;
    /// In place of advance(), if the plan needs attempts: one step, which is then committed or abandoned.
    virtual void attempt(const Simulation::Clock& /*clock*/) {}
    virtual void commit() {}
    virtual void abandon() {}

    virtual bool on_gpu() const { return false; }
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
    Sample sample(const Selection& selection, std::optional<Quantity> quantity = {});

    const Plan& plan() const { return *plan_; }
    const std::vector<Term>& terms() const { return terms_; }
    std::shared_ptr<const Topology> topology() const { return topology_; }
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

    /// Runs `work`, and halts the system if that runs out of memory.
    void guard_memory(double time, const std::function<void()>& work);

    int threads_;
    std::shared_ptr<const Plan> plan_;
    std::vector<Term> terms_;  ///< The plan's, but able to hold state.
    std::shared_ptr<const Topology> topology_ = std::make_shared<Topology>();
    Emitter emitter_;
    Births births_;
    double time_ = 0;
    std::uint32_t slices_ = 0;  ///< Substeps taken.
    double particle_steps_ = 0;
    double varying_evaluations_ = 0;
    std::optional<Failure> failure_;

private:
    std::vector<std::size_t> adopt_terms();
    void start_forces(const std::vector<std::size_t>& indices);

    bool edit_failed_ = false;
};

/// Somewhere other than the CPU to run systems.
class Backend {
public:
    virtual ~Backend() = default;
    /// Whether it takes this system. Throws InputError if it must and cannot.
    virtual bool takes(const Plan& plan) const = 0;
    virtual std::unique_ptr<Engine> make_engine(int threads) = 0;
};

std::unique_ptr<Engine> make_cpu_engine(bool in_float, int threads);

}  // namespace motes
