#include "gpu/gpu_backend.hpp"

#include <fmt/format.h>

#include "gpu/shader_source.hpp"

namespace motes {

std::string reason_against_gpu(const Plan& plan, BackendChoice choice) {
    // Below this, waiting for the GPU after each launch costs about what the CPU needs for the whole step.
    constexpr double fewest_worthwhile = 200'000;
    if (choice == BackendChoice::cpu) return "the CPU was asked for";
    for (const Term& term : plan.terms) {
        if (!is_built_in(*term.force)) return fmt::format("the force '{}' is not a shader", term.force->type());
        if (term.traits.coupled) return fmt::format("the force '{}' couples particles", term.force->type());
    }
    if (plan.method() != Integrator::Method::fixed_step) {
        return fmt::format("{} is not an explicit integrator with a fixed step", plan.system().integrator.name);
    }
    if (!plan.in_float) return "the GPU needs precision \"float\"";
    if (choice == BackendChoice::automatic &&
        Emitter::steady_population(plan.system(), plan.scene->real("duration")) < fewest_worthwhile) {
        return "so few particles are faster on the CPU";
    }
    if (step_source(plan).numbers.size() > max_shader_numbers)
        return "it has too many forces and colliders for one shader";
    return {};
}

std::string GpuBackend::reason_against(const Plan& plan) const {
    if (std::string reason = reason_against_gpu(plan, choice_); !reason.empty()) return reason;
    if (!capabilities.has_compute) return "the driver has no OpenGL 4.3";
    if (!takes_any()) return "the renderer is software, which is slower";
    return {};
}

bool GpuBackend::takes_any() const {
    return capabilities.has_compute &&
           (choice_ == BackendChoice::gpu || (choice_ == BackendChoice::automatic && !capabilities.is_software));
}

bool GpuBackend::takes(const Plan& plan) const {
    const std::string reason = reason_against(plan);
    if (!reason.empty() && choice_ == BackendChoice::gpu) {
        throw InputError(fmt::format("system {} cannot run on the GPU: {}", plan.index, reason));
    }
    return reason.empty();
}

std::unique_ptr<Engine> GpuBackend::make_engine(int threads) { return make_gpu_engine(shared_from_this(), threads); }

}  // namespace motes
