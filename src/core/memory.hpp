#pragma once

#include <cstddef>

namespace motes {

/// Whether the machine can spare this much and stay usable.
bool memory_allows(double bytes);

/// Throws RunError, naming `count` particles, if it cannot.
void require_memory(std::size_t count, std::size_t bytes_each);

}  // namespace motes
