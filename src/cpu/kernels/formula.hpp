#pragma once

#include "cpu/kernels/lanes.hpp"

namespace motes::MOTES_ISA {

/// Runs a typed formula. The accumulator is several batches wide, which spreads the cost of decoding an instruction.
template <class T>
struct Machine {
    const Bytecode& bytecode;
    std::array<const T*, input_count> inputs;
    Vectors<T> result;
    bool add;
    T* slots;  ///< With room for formula_width batches for each that the bytecode uses.

    /// On the first `count` values of each column.
    [[gnu::noinline]] MOTES_KERNEL void run(std::size_t count) const;
};

}  // namespace motes::MOTES_ISA
