#pragma once

#include "core/plan.hpp"

namespace motes {

/// The numbers that fit in the smallest uniform block that OpenGL allows.
inline constexpr std::size_t max_shader_numbers = 4096;

/// The part of a shader that depends on the scene. Values stand only in `numbers`, so changing one compiles nothing.
struct ShaderSource {
    std::string preamble;
    std::vector<float> numbers;
};

/// For shaders/step.comp: calls to the shared formulas, and the integrator's coefficients written out.
ShaderSource step_source(const Plan& plan);
/// For shaders/birth.comp.
ShaderSource birth_source(const Generator& generator, const OptionalColumns& optional);

}  // namespace motes
