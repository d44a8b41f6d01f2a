#pragma once

#include <atomic>
#include <stdexcept>

namespace motes {

/// Not a RunError, so that nothing takes it for a fault of the run and tries to go on.
struct Abandoned : std::runtime_error {
    Abandoned() : std::runtime_error("the simulation was abandoned") {}
};

/// While it lives, long loops on this thread, and in the parallel tasks that it starts, throw Abandoned once a flag is
/// set. They look only where a throw leaves no change half made but that of a step or an edit.
class Abandonment {
public:
    /// With no flag, the one around it holds. The work has `grace` seconds, from when the flag is seen, to end by
    /// itself.
    explicit Abandonment(const std::atomic<bool>* flag, double grace = 0);
    /// Carries another thread's on to this one; or, with `none`, shields work that must be complete.
    explicit Abandonment(const Abandonment* other);
    Abandonment(const Abandonment&) = delete;
    Abandonment& operator=(const Abandonment&) = delete;
    ~Abandonment();

    static constexpr const Abandonment* none = nullptr;

    /// This thread's, or null. A hot loop keeps it.
    static const Abandonment* current();

    void check() const {
        if (flag_->load(std::memory_order_relaxed)) [[unlikely]]
            throw_after_grace();
    }

private:
    void throw_after_grace() const;

    const std::atomic<bool>* flag_ = nullptr;
    double grace_ = 0;
    mutable std::atomic<double> first_seen_ = 0;  ///< In seconds of the steady clock.
    const Abandonment* outer_;
};

void stop_if_abandoned();

}  // namespace motes
