#pragma once

#include "engine/engine.hpp"

namespace motes {

/// All that changes in a run: the scene as edited, the clock, the mouse, and an engine for each system. A copy is a
/// snapshot, and save() writes a checkpoint.
class RunState {
public:
    using Clock = Simulation::Clock;

    /// At time 0.
    RunState(std::shared_ptr<const Scene> scene, SimulationOptions options);
    /// As save() left it, under this scene. Throws InputError.
    RunState(std::shared_ptr<const Scene> scene, SimulationOptions options, Archive& archive);
    RunState(const RunState& other);
    RunState(RunState&&) = default;
    RunState& operator=(RunState&&) = default;

    void step(std::int64_t count) { advance(Clock(clock_), count); }
    void apply(const Command& command);
    /// Goes on with other threads, columns or back end.
    void use(SimulationOptions options);
    void save(Archive& archive);

    /// See Simulation.
    std::int64_t steps_before(double end) const;
    bool needs_short_step(double end) const;
    /// Whether the time is `end` but for rounding.
    bool rounds_to(double end) const;

    const std::shared_ptr<const Scene>& scene() const { return scene_; }
    const SimulationOptions& options() const { return options_; }
    const Clock& clock() const { return clock_; }
    double time() const { return clock_.time(); }
    std::int64_t steps() const { return steps_; }
    const std::optional<Vec3>& pointer() const { return pointer_; }
    const std::vector<std::unique_ptr<Engine>>& engines() const { return engines_; }
    /// Throws InputError if there is no such system.
    Engine& engine(std::size_t system) const;

private:
    void advance(const Clock& clock, std::int64_t count);
    void advance_independent(const Clock& clock, std::int64_t count);

    void carry_out(const command::Edit& edit);
    void carry_out(const command::MovePointer& move);
    void carry_out(const command::Grab& grab);
    void carry_out(const command::Release& release);
    void carry_out(const command::EndAt& end);
    template <class OnParticles>
    void carry_out(const OnParticles& command) {
        engine(command.system).apply(command);
    }
    void configure(std::shared_ptr<const Scene> scene);
    void steer(Engine& engine) const;
    bool rescue(std::unique_ptr<Engine>& engine) const;

    void restore(Archive& archive);
    void walk_clock_and_mouse(Archive& archive);

    std::shared_ptr<const Scene> scene_;
    SimulationOptions options_;
    Clock clock_;
    std::int64_t steps_ = 0;
    std::optional<Vec3> pointer_;
    std::optional<command::Grab> grab_;
    std::vector<std::unique_ptr<Engine>> engines_;
    std::vector<bool> small_;  ///< Scratch: which engines share threads.
};

}  // namespace motes
