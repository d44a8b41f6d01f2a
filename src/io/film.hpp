#pragma once

#include <memory>

#include "motes/image.hpp"

namespace motes {

/// Takes pictures of one size. A video appears under its name only after finish().
class Film {
public:
    virtual ~Film() = default;
    virtual void add(const Image& image) = 0;
    virtual void finish() = 0;
};

bool is_video(const std::filesystem::path& path);

/// By the extension: one .png, or numbered ones if `sequence`; or .gif or .mp4 through ffmpeg.
std::unique_ptr<Film> open_film(const std::filesystem::path& path, bool sequence, int width, int height,
                                double frame_rate);

}  // namespace motes
