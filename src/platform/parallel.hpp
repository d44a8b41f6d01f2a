#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

namespace motes {

/// The number of threads to use when `requested` may be 0 for all.
int thread_count(int requested);

void run_in_parallel(std::size_t count, int threads, const void* task, void (*call)(const void*, std::size_t));

/// Calls task(i) for each i below count, and rethrows an exception from any. Allocates nothing.
template <class Task>
void parallel_for(std::size_t count, int threads, const Task& task) {
    if (threads <= 1 || count <= 1) {
        for (std::size_t i = 0; i < count; ++i) task(i);
        return;
    }
    run_in_parallel(count, threads, &task,
                    [](const void* erased, std::size_t i) { (*static_cast<const Task*>(erased))(i); });
}

/// Calls task(i) in parallel, each followed on the same thread by then(); those calls come one at a time, in order of
/// i.
void parallel_then_in_order(std::size_t count, int threads, const std::function<void(std::size_t)>& task,
                            const std::function<void()>& then);

/// Calls task(first, length) over [0, count) in chunks whose bounds do not depend on the thread count.
template <class Task>
void parallel_chunks(std::size_t count, std::size_t chunk, int threads, const Task& task) {
    parallel_for((count + chunk - 1) / chunk, threads,
                 [&](std::size_t i) { task(i * chunk, std::min(chunk, count - i * chunk)); });
}

}  // namespace motes
