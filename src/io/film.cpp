#include "io/film.hpp"

#include <fmt/format.h>

#include <atomic>
#include <regex>
#include <system_error>

#include "io/frame_files.hpp"
#include "motes/parameters.hpp"
#include "platform/child_process.hpp"

namespace motes {
namespace {

namespace fs = std::filesystem;

/// A GIF's delays are in hundredths of a second, and players stretch one of less than two to ten.
constexpr double fastest_gif = 50;

class Stills final : public Film {
public:
    Stills(const fs::path& path, bool sequence, const Paths& inputs) : files_(path, sequence, inputs) {}

    void add(const Image& image) override {
        files_.add([&](OutputFile& file) { file.write(encode_png(image, files_.is_sequence())); });
    }
    void finish() override {}
    std::string cut_short() override { return files_.what_is_kept(); }

private:
    FrameFiles files_;
};

/// A palette for each frame lets a GIF stream; one for the whole film would hold every frame in memory.
Texts gif_arguments() {
    return {"-vf", "format=rgb24,split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none",
            "-f", "gif", "pipe:1"};
}

/// H.264 in 4:2:0, which every player knows. It has no odd sides, so the last row or column may be repeated.
Texts mp4_arguments(int width, int height) {
    const std::string even = width % 2 + height % 2 == 0
                                 ? ""
                                 : fmt::format("pad={}:{},fillborders=right={}:bottom={}:mode=smear,",
                                               width + width % 2, height + height % 2, width % 2, height % 2);
    // Left alone, ffmpeg converts by BT.601 and does not say so, and players assume BT.709.
    const std::string colors =
        "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
        "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";
    return {"-vf",
            even + colors,
            "-c:v",
            "libx264",
            "-crf",
            "18",
            "-preset",
            "veryfast",
            "-movflags",
            "+faststart",
            "-f",
            "mp4",
            fmt::format("file:{}", standard_output_path)};
}

Texts encoder_arguments(const fs::path& path, int width, int height, double frame_rate) {
    // A film that is cut short may end in part of a frame, which "discardcorrupt" drops.
    Texts words{"-v",         "error",
                "-xerror",    "-y",
                "-fflags",    "+discardcorrupt",
                "-f",         "rawvideo",
                "-pix_fmt",   "rgb0",
                "-s",         fmt::format("{}x{}", width, height),
                "-framerate", fmt::format("{}", frame_rate),
                "-i",         "pipe:0"};
    const Texts output = extension_of(path) == ".gif" ? gif_arguments() : mp4_arguments(width, height);
    words.insert(words.end(), output.begin(), output.end());
    return words;
}

ChildProcess start_ffmpeg(const Texts& arguments, const OutputFile& output) {
    try {
        return {"ffmpeg", arguments, output.descriptor()};
    } catch (const std::system_error& error) {
        throw RunError(
            fmt::format("cannot start ffmpeg ({}); install it for .mp4 and .gif, or write numbered PNG files",
                        error.code().message()));
    }
}

class Video final : public Film {
public:
    Video(const fs::path& path, int width, int height, double frame_rate)
        : is_stream_(is_stream(path)),
          file_(path),
          encoder_(start_ffmpeg(encoder_arguments(path, width, height, frame_rate), file_)) {}

    void add(const Image& image) override {
        if (encoder_.send(image.pixels)) {
            has_frames_ = true;
            return;
        }
        const auto held = Unfinished::hold();
        end_encoding();
        throw RunError("ffmpeg stopped early");
    }

    void finish() override {
        const auto held = Unfinished::hold();
        end_encoding();
        file_.commit();
    }

    std::string cut_short() override {
        const auto held = Unfinished::hold();
        if (!has_frames_ || is_stream_) return "";
        end_encoding();
        return "the film so far as " + file_.commit_beside("-interrupted").string();
    }

private:
    void end_encoding() {
        has_frames_ = false;
        const std::string complaint = encoder_.wait();
        if (std::regex_search(complaint, std::regex("Unknown encoder|Unrecognized option '(crf|preset)'"))) {
            throw RunError(
                "this ffmpeg lacks libx264, which .mp4 needs; install one that has it, or write .gif or numbered PNG "
                "files");
        }
        if (!complaint.empty()) throw RunError("ffmpeg failed: " + complaint);
    }

    bool is_stream_;
    OutputFile file_;
    ChildProcess encoder_;
    std::atomic<bool> has_frames_ = false;  ///< That are not yet in a finished file.
    Unfinished unfinished_{[this] { return cut_short(); }};
};

}  // namespace

bool is_video(const fs::path& path) { return extension_of(path) == ".gif" || extension_of(path) == ".mp4"; }

std::unique_ptr<Film> open_film(const fs::path& path, bool sequence, int width, int height, double frame_rate,
                                const Paths& inputs) {
    const auto refuse = [&](const std::string& cause) {
        return InputError(fmt::format("{}: {}", path.string(), cause));
    };
    const std::string extension = extension_of(path);
    if (extension == ".png") return std::make_unique<Stills>(path, sequence, inputs);
    if (!is_video(path)) throw refuse("a picture must end in .png, .gif or .mp4");
    if (extension == ".gif" && frame_rate > fastest_gif)
        throw refuse(fmt::format("a GIF plays at most {} frames a second; ask for fewer, or write .mp4", fastest_gif));
    if (extension == ".mp4" && is_stream(path))
        throw refuse("an .mp4 must be a file, since it is not written in order");
    spare_inputs(path, inputs);
    return std::make_unique<Video>(path, width, height, frame_rate);
}

}  // namespace motes
