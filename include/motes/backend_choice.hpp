#pragma once

#include <functional>
#include <memory>
#include <string>

namespace motes {

class Backend;

/// `automatic` takes a hardware GPU for each system that fits it and is faster there. `gpu` refuses the others, and
/// also accepts a software renderer.
enum class BackendChoice { automatic, cpu, gpu };

/// Is told the reason when a graphics device fails at something, and the work goes on in another way.
using OnFallback = std::function<void(const std::string&)>;

/// For SimulationOptions: the GPU, with no window. Any thread may use the simulations that share it; they take turns.
/// `device` is a graphics device's number or part of its name; empty for the one in MOTES_DEVICE, or else the first
/// card. Throws if a device was asked for and cannot start. Needs the target motes::viewer.
std::shared_ptr<Backend> gpu_backend(BackendChoice choice = BackendChoice::automatic, const std::string& device = {},
                                     OnFallback on_fallback = {});

}  // namespace motes
