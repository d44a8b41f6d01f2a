#pragma once

#include "motes/tile.hpp"

namespace motes {

/// Particles in a packet: one cache line of a column, and the unit to which columns are padded.
template <class T>
inline constexpr std::size_t packet_size = column_alignment / sizeof(T);

template <class T>
constexpr std::size_t padded(std::size_t count) {
    return (count + packet_size<T> - 1) / packet_size<T> * packet_size<T>;
}

}  // namespace motes
