#pragma once

#include "motes/tile.hpp"

namespace motes {

/// Particles in one padded block.
template <class T>
inline constexpr std::size_t block_size = column_alignment / sizeof(T);

template <class T>
constexpr std::size_t padded(std::size_t count) {
    return (count + block_size<T> - 1) / block_size<T> * block_size<T>;
}

}  // namespace motes
