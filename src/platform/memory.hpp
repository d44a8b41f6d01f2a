#pragma once

#include <cstddef>

namespace motes {

/// Whether the machine can spare this much and stay usable.
bool memory_allows(double bytes);

/// Asks for large pages under a large block, which are several times quicker to touch for the first time.
void prefer_huge_pages(void* block, std::size_t bytes);

/// Hands back to the system what the allocator holds but does not use.
void release_free_memory();

/// Throws RunError, naming `count` particles, if it cannot.
void require_memory(std::size_t count, std::size_t bytes_each);

}  // namespace motes
