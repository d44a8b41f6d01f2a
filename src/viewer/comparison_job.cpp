#include "viewer/comparison_job.hpp"

namespace motes {

ComparisonJob::ComparisonJob(Scene scene, IntegratorChoices integrators) {
    result_ = std::async(std::launch::async, [this, scene = std::move(scene), integrators = std::move(integrators)] {
        const auto note_progress = [this](double share) { progress_ = share; };
        return compare(
            scene, {.integrators = integrators, .threads = 1, .on_progress = note_progress, .abandoned = &cancelled_});
    });
}

bool ComparisonJob::has_stopped() const {
    return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

std::optional<std::vector<Comparison>> ComparisonJob::take() {
    if (!has_stopped()) return {};
    return result_.get();
}

}  // namespace motes
