#pragma once

#include <mutex>

#include "engine/engine.hpp"
#include "gl/context.hpp"
#include "gpu/block_reader.hpp"
#include "gpu/shader_source.hpp"
#include "motes/backend_choice.hpp"

namespace motes {

/// Whether a GPU would be given any system of the scene under `choice`, judging by the scene alone.
bool wants_gpu(const Scene& scene, BackendChoice choice);

/// Steps systems by compute shader. Unless it has a `context`, one must be current on the thread that uses it or its
/// engines, except to ask about a system that it has a reason_against().
class GpuBackend : public Backend, public std::enable_shared_from_this<GpuBackend> {
public:
    /// `on_fallback` is told why, when the device fails a system and the CPU goes on with it.
    GpuBackend(gl::Capabilities capabilities, BackendChoice choice, gl::Notify on_fallback = {})
        : capabilities(std::move(capabilities)), choice_(choice), on_fallback_(std::move(on_fallback)) {}

    const std::string& device() const override { return capabilities.renderer; }
    BackendChoice choice() const { return choice_; }
    /// Empty if it takes the system, or has yet to try it out.
    std::string reason_against(const Plan& plan) const;
    /// Whether it has no reason against some system of the scene.
    bool may_take(const std::shared_ptr<const Scene>& scene) const;
    /// Each new set of shaders must first pass try_out().
    bool takes(const Plan& plan) override;
    std::unique_ptr<Engine> make_engine(int threads) override;
    bool gives_up(const Failure& failure) override;

    /// Puts a program in use, with its numbers.
    const gl::Program& use(const std::string& file, const ShaderSource& source);

    gl::Context* context = nullptr;  ///< Its engines make this current for each piece of work.
    gl::Capabilities capabilities;
    gl::Programs programs;
    BlockReader bulk_reader;
    /// While set, a step returns before the device has taken it, and counts, failures and samples are of the step
    /// before.
    bool reads_late = false;
    /// Called between the launches of a step that takes several, since the thread that waits for it is the window's.
    std::function<void()> during_long_step;

private:
    std::string reason_before_trial(const Plan& plan) const;
    std::optional<std::string> verdict_on(std::size_t shaders) const;

    BackendChoice choice_;
    gl::Notify on_fallback_;
    gl::Buffer numbers_;
    std::map<std::size_t, std::string> verdicts_;  ///< Of try_out(), by a hash of the shaders.
    mutable std::mutex verdicts_guard_;
};

class BlockStore;
/// Where the particles of an engine that is on_gpu() are.
BlockStore& store_of(Engine& engine);

}  // namespace motes
