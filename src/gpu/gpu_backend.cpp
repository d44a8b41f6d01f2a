#include "gpu/gpu_backend.hpp"

#include <fmt/format.h>

#include "generators/temperature.hpp"
#include "gpu/trial.hpp"

namespace motes {
namespace {

/// With any system on the GPU, the whole scene steps on the window's thread. This one's steps would freeze that, and
/// dwarf what the GPU saves.
bool sums_many_pairs(const System& system) {
    constexpr double most_bodies = 20'000;
    return combined_traits(system.forces).coupled && BirthSchedule::steady_population(system, 0) > most_bodies;
}

/// What can be told without working out a plan.
std::string quick_reason_against(const Scene& scene, const System& system, BackendChoice choice) {
    // Below this, waiting for the GPU after each launch costs about what the CPU needs for the whole step.
    constexpr double fewest_worthwhile = 200'000;
    if (choice == BackendChoice::cpu) return "the CPU was asked for";
    for (const Force& force : forces_of(system)) {
        if (!is_built_in(*force)) return fmt::format("the force '{}' is not a shader", force->type());
        if (force->traits().coupled) return fmt::format("the force '{}' couples particles", force->type());
    }
    for (const Generator& generator : system.generators) {
        if (generator.is_own()) return fmt::format("the generator '{}' is not a shader", generator.type());
        // A body is made on the CPU in any case.
        if (!generator.is_body() && temperature_of(generator) > 0)
            return fmt::format("the 'temperature' of the generator '{}' is not a shader", generator.type());
    }
    if (system.integrator.method == Integrator::Method::as_written)
        return fmt::format("{} is not a tableau", system.integrator.name);
    if (system.integrator.method != Integrator::Method::fixed_step)
        return fmt::format("{} is not an explicit integrator with a fixed step", system.integrator.name);
    if (scene.keys().precision != "float") return "the GPU needs precision \"float\"";
    if (choice == BackendChoice::automatic &&
        BirthSchedule::steady_population(system, scene.keys().duration) < fewest_worthwhile)
        return "so few particles are faster on the CPU";
    if (choice == BackendChoice::automatic && std::ranges::any_of(scene.systems, sums_many_pairs))
        return "another system takes nearly all of the time";
    return {};
}

/// Of its shaders, less the mouse's pull. Sliders change none of them.
std::size_t shader_hash(const Plan& plan) {
    const Plan left_alone(plan.scene, plan.index);
    std::string text = step_source(left_alone, left_alone.arguments).preamble;
    for (const Generator& generator : plan.system().generators)
        text += generator.is_body() ? "" : birth_source(generator, left_alone.optional).preamble;
    return std::hash<std::string>()(text);
}

}  // namespace

bool wants_gpu(const Scene& scene, BackendChoice choice) {
    return std::ranges::any_of(
        scene.systems, [&](const System& system) { return quick_reason_against(scene, system, choice).empty(); });
}

std::string GpuBackend::reason_before_trial(const Plan& plan) const {
    if (std::string reason = quick_reason_against(*plan.scene, plan.system(), choice_); !reason.empty()) return reason;
    if (!capabilities.has_compute) return "the driver has no OpenGL 4.3";
    if (choice_ == BackendChoice::automatic && capabilities.is_software)
        return "the renderer is software, which is slower";
    if (step_source(plan, plan.arguments).numbers.size() > max_shader_numbers)
        return "it has too many forces and colliders for one shader";
    return {};
}

std::optional<std::string> GpuBackend::verdict_on(std::size_t shaders) const {
    const std::lock_guard lock(verdicts_guard_);
    return verdicts_.contains(shaders) ? std::optional(verdicts_.at(shaders)) : std::nullopt;
}

std::string GpuBackend::reason_against(const Plan& plan) const {
    const std::string reason = reason_before_trial(plan);
    return reason.empty() ? verdict_on(shader_hash(plan)).value_or("") : reason;
}

bool GpuBackend::may_take(const std::shared_ptr<const Scene>& scene) const {
    for (std::size_t i = 0; i < scene->systems.size(); ++i) {
        if (quick_reason_against(*scene, scene->systems[i], choice_).empty() && reason_against(Plan(scene, i)).empty())
            return true;
    }
    return false;
}

bool GpuBackend::takes(const Plan& plan) {
    std::string reason = reason_before_trial(plan);
    const std::size_t shaders = reason.empty() ? shader_hash(plan) : 0;
    if (const auto verdict = reason.empty() ? verdict_on(shaders) : reason) {
        reason = *verdict;
    } else {
        reason = try_out(*this, plan);
        const std::lock_guard lock(verdicts_guard_);
        verdicts_[shaders] = reason;
        if (!reason.empty() && !gives_up({.system = plan.index, .cause = reason}))
            throw RunError(fmt::format("system {} cannot run on the GPU: {}", plan.index, reason));
    }
    if (!reason.empty() && choice_ == BackendChoice::gpu)
        throw InputError(fmt::format("system {} cannot run on the GPU: {}", plan.index, reason));
    return reason.empty();
}

bool GpuBackend::gives_up(const Failure& failure) {
    if (choice_ == BackendChoice::gpu) return false;
    if (on_fallback_) on_fallback_(fmt::format("system {} runs on the CPU: {}", failure.system, failure.cause));
    return true;
}

const gl::Program& GpuBackend::use(const std::string& file, const ShaderSource& source) {
    numbers_.reserve(max_shader_numbers * sizeof(float));
    numbers_.write(std::span(source.numbers));
    numbers_.bind_uniforms(0);
    return programs.use(file, source.preamble);
}

}  // namespace motes
