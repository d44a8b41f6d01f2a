#include "io/cadence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/film.hpp"
#include "io/frame_files.hpp"

namespace motes {
namespace {

// Frames a second, where the user has not chosen.
constexpr double slowest = 5;
constexpr double usual = 30;
constexpr double fastest = 50;

/// A rate at which all frames are the same number of steps apart, or all steps the same number of frames.
double even_frame_rate(double steps_per_second) {
    const double rate = steps_per_second < slowest
                            ? steps_per_second * std::ceil(slowest / steps_per_second)
                            : steps_per_second / std::max(std::round(steps_per_second / usual), 1.0);
    return std::isfinite(rate) ? rate : usual;
}

}  // namespace

Cadence::Cadence(const std::filesystem::path& path, const Scene& scene, std::int64_t chosen_every,
                 std::optional<double> chosen_rate)
    : every(chosen_every), frame_rate(usual) {
    if (chosen_rate && !(*chosen_rate >= frame_rates.min && *chosen_rate <= frame_rates.max))
        throw InputError(fmt::format("'fps' must be from {} to {}", frame_rates.min, frame_rates.max));
    const ViewKeys view = scene.view.keys();
    const double steps_per_second = view.refresh ? 1 / std::max(*view.refresh, 1e-3) : view.speed / scene.keys().dt;
    if (every > 0) {
        frame_rate = chosen_rate.value_or(std::clamp(steps_per_second / static_cast<double>(every), slowest, fastest));
    } else if (chosen_rate || is_video(path)) {
        frame_rate = chosen_rate.value_or(even_frame_rate(steps_per_second));
        every = 1;
        frame_spacing = steps_per_second / frame_rate;
    } else if (is_numbered(path)) {
        every = 1;
    }
}

}  // namespace motes
