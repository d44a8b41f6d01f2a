#include "core/parallel.hpp"

#include <omp.h>

#include <exception>
#include <mutex>

#include "core/subnormals.hpp"

namespace motes {

int thread_count(int requested) { return requested > 0 ? requested : omp_get_max_threads(); }

void run_in_parallel(std::size_t count, int threads, const void* task, void (*call)(const void*, std::size_t)) {
    std::exception_ptr error;
    std::mutex guard;
    // Each task takes the caller's mode, so that bits do not depend on the thread. A new thread must not inherit it.
    const bool flush = FlushSubnormals::is_on();
    const FlushSubnormals for_new_threads(false);
    // A static schedule gives each core the same particles in every pass, so that they stay in its cache.
#pragma omp parallel for schedule(static) num_threads(threads)
    for (std::size_t i = 0; i < count; ++i) {
        try {
            const FlushSubnormals as_the_caller(flush);
            call(task, i);
        } catch (...) {
            const std::lock_guard lock(guard);
            error = std::current_exception();
        }
    }
    if (error) std::rethrow_exception(error);
}

void parallel_then_in_order(std::size_t count, int threads, const std::function<void(std::size_t)>& task,
                            const std::function<void()>& then) {
    std::exception_ptr error;
#pragma omp parallel for ordered schedule(static, 1) num_threads(threads) if (count > 1)
    for (std::size_t i = 0; i < count; ++i) {
        std::exception_ptr own;
        try {
            task(i);
        } catch (...) {
            own = std::current_exception();
        }
#pragma omp ordered
        try {
            if (own) std::rethrow_exception(own);
            if (!error) then();
        } catch (...) {
            error = std::current_exception();
        }
    }
    if (error) std::rethrow_exception(error);
}

}  // namespace motes
