#pragma once

#include "gpu/gpu_backend.hpp"

namespace motes {

/// A back end that owns its context, on the device that gl::choose_device() finds. Throws as that does.
std::shared_ptr<GpuBackend> make_headless_backend(BackendChoice choice, const std::string& device,
                                                  OnFallback on_fallback);

/// `wish`; or if that is `automatic`, the choice that the simulation was made with.
BackendChoice choice_for(const Simulation& simulation, BackendChoice wish);

}  // namespace motes
