#include "platform/memory.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <memory>

#include "motes/limits.hpp"
#include "motes/parameters.hpp"

namespace motes {
namespace {

/// Linux grants any allocation and kills the process when it is used, so ask how much there really is.
double available_bytes() {
    double bytes = forever;
    std::ifstream meminfo("/proc/meminfo");
    for (std::string word; meminfo >> word;) {
        if (word == "MemAvailable:" && meminfo >> bytes) bytes *= 1024;
    }
    if (double container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> container)
        bytes = std::min(bytes, container);
    if (rlimit limit{}; getrlimit(RLIMIT_AS, &limit) == 0) bytes = std::min(bytes, static_cast<double>(limit.rlim_cur));
    return bytes;
}

}  // namespace

bool memory_allows(double bytes) { return bytes < 1e6 || bytes <= 0.7 * available_bytes(); }

void prefer_huge_pages(void* block, std::size_t bytes) {
    // In a smaller column, the unused end of the last page would be a large share.
    constexpr std::size_t page = std::size_t{2} << 20U;
    if (bytes >= 16 * page && std::align(page, page, block, bytes) != nullptr)
        madvise(block, bytes / page * page, MADV_HUGEPAGE);
}

void release_free_memory() {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void require_memory(std::size_t count, std::size_t bytes_each) {
    if (count > limits::particles) {
        throw RunError(fmt::format("{} particles are past the limit of {}", count, limits::particles));
    }
    const double bytes = static_cast<double>(count) * static_cast<double>(bytes_each);
    if (memory_allows(bytes)) return;
    throw RunError(
        fmt::format("{} particles need {:.1f} GB of memory, and {:.1f} GB is free; lower the count, rate or lifespan",
                    count, bytes / 1e9, available_bytes() / 1e9));
}

}  // namespace motes
