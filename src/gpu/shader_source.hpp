#pragma once

#include "engine/plan.hpp"

namespace motes {

/// Half of the 64 KiB uniform block that desktop drivers give.
inline constexpr std::size_t max_shader_numbers = 8192;

/// The part of a shader that depends on the scene. Values stand in `numbers`, so a slider compiles nothing, except as
/// it first leaves a default of 0 or infinity.
struct ShaderSource {
    std::string preamble;
    std::vector<float> numbers;
};

/// For shaders/step.comp: calls to the shared formulas, and the integrator's coefficients written out.
ShaderSource step_source(const Plan& plan, const Arguments& arguments);
/// For shaders/birth.comp.
ShaderSource birth_source(const Generator& generator, const OptionalColumns& optional);

}  // namespace motes
