#pragma once

#include <filesystem>

#include "motes/run.hpp"

namespace motes {

/// Which steps of a run become the pictures at a path, and how fast a video plays them.
struct Cadence {
    /// Whichever of `every` (0) and `frame_rate` is missing is chosen so that a film plays at the viewer's pace.
    Cadence(const std::filesystem::path& path, const Scene& scene, std::int64_t every,
            std::optional<double> frame_rate);

    static constexpr Range frame_rates{0.01, 1000};

    std::int64_t every;  ///< See RunOptions, for this and the next.
    std::optional<double> frame_spacing;
    double frame_rate;
};

}  // namespace motes
