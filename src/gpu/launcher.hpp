#pragma once

#include "gl/readback.hpp"
#include "gpu/gpu_backend.hpp"
#include "gpu/shader_source.hpp"

namespace motes {

/// Some whole steps of a system, or some substeps of one step.
struct Launch {
    static constexpr std::size_t most_steps = 64;

    std::shared_ptr<const Plan> plan;
    ShaderSource source;
    Simulation::Clock clock;
    std::int64_t steps;
    std::size_t first_substep;
    std::size_t end_substep;
    std::uint32_t first_salt;
    bool energy_is_stale;
};

/// Runs shaders/step.comp over the blocks of one system, and reads its few counters back later.
class Launcher {
public:
    struct Outcome {
        /// The first step that a particle failed, and the low word of its id.
        std::optional<std::pair<std::int64_t, std::uint32_t>> failure;
        bool repeated = false;  ///< Some particles had to be taken through the steps one by one.
        bool out_of_passes = false;
        double steps_after_death = 0;  ///< Those of the launch that its dead missed.
    };

    /// For the top of the shader.
    static std::string defines(bool mortal, bool young);

    /// How many substeps of so many particles one launch may take. A driver resets a device that is busy for about two
    /// seconds, and the window stands still meanwhile.
    std::size_t most_substeps(std::size_t particles) const;
    /// Waits for nothing. finish() must come before the blocks are next changed or read.
    void start(GpuBackend& backend, const SharedBlocks& blocks, Launch launch);
    const std::optional<Launch>& pending() const { return pending_; }
    /// Waits, and notes the slots of the dead in the blocks. Throws RunError.
    Outcome finish(GpuBackend& backend, const SharedBlocks& blocks);

private:
    void dispatch(GpuBackend& backend, const SharedBlocks& blocks, const Launch& launch, std::int64_t first_step,
                  std::int64_t end_step, bool only_unfinished);
    bool all_finished();
    void record_pace(double seconds, double work);

    std::optional<Launch> pending_;
    std::vector<std::uint32_t> counters_;
    gl::Buffer arguments_;
    gl::Buffer counter_buffer_;
    gl::Readback readback_;

    gl::Query device_time_;
    double call_seconds_ = 0;  ///< That starting the launch took. A software renderer does all its work then.
    // Seconds for one substep of one particle.
    double measured_cost_ = 0;
    double feared_cost_ = 1e-7;  ///< Falls toward the measured one only slowly.
};

}  // namespace motes
