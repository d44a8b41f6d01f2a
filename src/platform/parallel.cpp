#include "platform/parallel.hpp"

#include <omp.h>
#include <pthread.h>

#include <exception>
#include <mutex>

#include "platform/abandonment.hpp"
#include "platform/subnormals.hpp"

namespace motes {
namespace {

/// A forked child has none of its parent's threads, and GCC's OpenMP would wait for them. So they end before a fork,
/// and each side starts its own when it next needs them.
void prepare_for_forks() {
    [[maybe_unused]] static const int once =
        pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
}

}  // namespace

int thread_count(int requested) { return requested > 0 ? requested : omp_get_max_threads(); }

void run_in_parallel(std::size_t count, int threads, const void* task, void (*call)(const void*, std::size_t)) {
    prepare_for_forks();
    std::exception_ptr error;
    std::mutex guard;
    std::atomic<bool> abandoned = false;
    const Abandonment* const abandonment = Abandonment::current();
    // Each task takes the caller's mode, so that bits do not depend on the thread. A new thread must not inherit it.
    const bool flush = FlushSubnormals::is_on();
    const FlushSubnormals for_new_threads(false);
    // A static schedule gives each core the same particles in every pass, so that they stay in its cache.
#pragma omp parallel for schedule(static) num_threads(threads)
    for (std::size_t i = 0; i < count; ++i) {
        if (abandoned.load(std::memory_order_relaxed)) continue;
        try {
            const FlushSubnormals as_the_caller(flush);
            const Abandonment with_the_caller(abandonment);
            call(task, i);
        } catch (const Abandoned&) {
            abandoned = true;
        } catch (...) {
            const std::lock_guard lock(guard);
            error = std::current_exception();
        }
    }
    if (abandoned) throw Abandoned();
    if (error) std::rethrow_exception(error);
}

void parallel_then_in_order(std::size_t count, int threads, const std::function<void(std::size_t)>& task,
                            const std::function<void()>& then) {
    prepare_for_forks();
    std::exception_ptr error;
    std::atomic<bool> failed = false;
    const Abandonment* const abandonment = Abandonment::current();
#pragma omp parallel for ordered schedule(static, 1) num_threads(threads) if (count > 1)
    for (std::size_t i = 0; i < count; ++i) {
        std::exception_ptr own;
        try {
            if (abandonment != nullptr && !failed) abandonment->check();
            if (!failed) task(i);
        } catch (...) {
            own = std::current_exception();
        }
#pragma omp ordered
        try {
            if (own) std::rethrow_exception(own);
            if (!failed) then();
        } catch (...) {
            failed = true;
            error = std::current_exception();
        }
    }
    if (error) std::rethrow_exception(error);
}

}  // namespace motes
