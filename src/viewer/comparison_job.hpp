#pragma once

#include <atomic>
#include <future>
#include <optional>

#include "motes/compare.hpp"

namespace motes {

/// A comparison that runs in the background. Destroying it cancels it, and waits until it has stopped.
class ComparisonJob {
public:
    ComparisonJob(Scene scene, IntegratorChoices integrators);
    ComparisonJob(const ComparisonJob&) = delete;
    ComparisonJob& operator=(const ComparisonJob&) = delete;
    ~ComparisonJob() { cancel(); }

    void cancel() { cancelled_ = true; }
    bool has_stopped() const;
    double progress() const { return progress_; }
    /// The rows, once they are ready. Throws what the comparison threw.
    std::optional<std::vector<Comparison>> take();

private:
    std::atomic<double> progress_ = 0;
    std::atomic<bool> cancelled_ = false;
    std::future<std::vector<Comparison>> result_;
};

}  // namespace motes
