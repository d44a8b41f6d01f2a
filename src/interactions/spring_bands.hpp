#pragma once

#include "simd/kernels.hpp"

namespace motes {

/// Arranges springs for the kernel.
template <class T>
SpringBands<T> make_bands(std::span<const Link> springs);

}  // namespace motes
