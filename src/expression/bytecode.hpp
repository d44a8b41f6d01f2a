#pragma once

#include "expression/graph.hpp"

namespace motes {

/// SIMD batches in each slot, and at most in the accumulator.
inline constexpr std::size_t formula_width = 16;

struct Operand {
    enum Place : std::uint8_t { constant, input, slot };
    Place place = input;
    std::uint32_t index = 0;
};

/// accumulator = op(accumulator, a, b)
struct Instruction {
    Op op;
    Operand a = {};
    Operand b = {};
};

/// Formulas as instructions for the accumulator machine in kernels/formula.cpp.
struct Bytecode {
    std::vector<Instruction> instructions;
    std::vector<double> constants;
    std::uint32_t slots = 0;
};

/// The formulas have no parameters left. Root i goes to axis i of the result.
Bytecode compile(const Formulas& formulas);

}  // namespace motes
