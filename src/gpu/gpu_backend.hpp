#pragma once

#include "core/engine.hpp"
#include "gpu/block.hpp"
#include "motes/backend_choice.hpp"

namespace motes {

/// Why a system would not run on a GPU under `choice`, judging by the system alone. Empty if it would.
std::string reason_against_gpu(const Plan& plan, BackendChoice choice);

/// Steps systems by compute shader. Its context must be current on the thread that uses it or its engines.
class GpuBackend : public Backend, public std::enable_shared_from_this<GpuBackend> {
public:
    GpuBackend(gl::Capabilities capabilities, BackendChoice choice)
        : capabilities(std::move(capabilities)), choice_(choice) {}

    /// Empty if it takes the system.
    std::string reason_against(const Plan& plan) const;
    bool takes_any() const;
    bool takes(const Plan& plan) const override;
    std::unique_ptr<Engine> make_engine(int threads) override;

    gl::Capabilities capabilities;
    gl::Programs programs;

private:
    BackendChoice choice_;
};

std::unique_ptr<Engine> make_gpu_engine(std::shared_ptr<GpuBackend> backend, int threads);

/// Where the particles of an engine that is on_gpu() are.
const std::vector<std::shared_ptr<Block>>& blocks_of(const Engine& engine);

}  // namespace motes
