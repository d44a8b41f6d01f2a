#pragma once

#include <memory>

#include "io/files.hpp"
#include "motes/image.hpp"

namespace motes {

/// Takes pictures of one size. A video appears under its name only after finish() or cut_short().
class Film {
public:
    virtual ~Film() = default;
    virtual void add(const Image& image) = 0;
    virtual void finish() = 0;
    /// In place of finish(): keeps the frames so far, but never in place of an earlier video. Says what it kept, if
    /// anything.
    virtual std::string cut_short() = 0;
};

bool is_video(const std::filesystem::path& path);

/// By the extension: one .png, or numbered ones if `sequence`; or .gif or .mp4 through ffmpeg. It replaces none of the
/// `inputs`.
std::unique_ptr<Film> open_film(const std::filesystem::path& path, bool sequence, int width, int height,
                                double frame_rate, const Paths& inputs = {});

}  // namespace motes
