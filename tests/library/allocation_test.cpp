#include <atomic>
#include <cstdlib>

#include "support.hpp"

// Sanitizers bring their own operator new.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__clang__)

namespace {
std::atomic<long> allocations = 0;
}

void* operator new(std::size_t bytes) {
    ++allocations;
    return std::malloc(bytes);
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
    ++allocations;
    return std::aligned_alloc(static_cast<std::size_t>(alignment), bytes);
}
void operator delete(void* pointer) noexcept { std::free(pointer); }
void operator delete(void* pointer, std::size_t /*bytes*/) noexcept { std::free(pointer); }

namespace motes {
namespace {

TEST(Allocation, ASteadyStepMakesNone) {
    for (const char* name :
         {"fountain", "fire", "snow", "two-stars", "flag", "rest-shape", "figure-eight", "wind.txt"}) {
        Simulation simulation(load_scene(name).scene, {.threads = 2});
        for (int step = 0; step < 600; ++step) simulation.step();
        const long before = allocations;
        for (int step = 0; step < 100; ++step) simulation.step();
        EXPECT_EQ(allocations - before, 0) << name;
    }
}

}  // namespace
}  // namespace motes

#endif
