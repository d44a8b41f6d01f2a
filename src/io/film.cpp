#include "io/film.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "io/files.hpp"
#include "io/frame_names.hpp"
#include "motes/parameters.hpp"

namespace motes {
namespace {

class Stills final : public Film {
public:
    explicit Stills(FrameNames names) : names_(std::move(names)) {}

    void add(const Image& image) override { write_png(image, names_.next(), names_.is_sequence()); }
    void finish() override {}

private:
    FrameNames names_;
};

class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { reset(); }
    void reset(int number = -1) {
        if (number_ >= 0) close(number_);
        number_ = number;
    }
    int get() const { return number_; }

private:
    int number_;
};

Texts encoder_arguments(const std::filesystem::path& path, int width, int height) {
    // A palette for each frame lets a GIF stream; one for the whole film would hold every frame in memory.
    if (extension_of(path) == ".gif") {
        return {"-vf", "format=rgb24,split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none",
                "-f", "gif"};
    }
    // The format that every player knows cannot have an odd side.
    const bool even = width % 2 == 0 && height % 2 == 0;
    return {
        "-pix_fmt", even ? "yuv420p" : "yuv444p", "-crf", "18", "-preset", "veryfast", "-movflags", "+faststart", "-f",
        "mp4"};
}

class Video final : public Film {
public:
    Video(const std::filesystem::path& path, int width, int height, double frame_rate) : file_(path) {
        Texts words{"ffmpeg",
                    "-v",
                    "error",
                    "-xerror",
                    "-y",
                    "-f",
                    "rawvideo",
                    "-pix_fmt",
                    "rgb0",
                    "-s",
                    fmt::format("{}x{}", width, height),
                    "-r",
                    fmt::format("{}", frame_rate),
                    "-i",
                    "pipe:0"};
        for (std::string& word : encoder_arguments(path, width, height)) words.push_back(std::move(word));
        words.push_back("file:" + file_.working_path().string());
        spawn(words);
    }
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
    ~Video() override {
        if (child_ <= 0) return;
        kill(child_, SIGKILL);
        waitpid(child_, nullptr, 0);
    }

    void add(const Image& image) override {
        for (std::size_t sent = 0; sent < image.pixels.size();) {
            const ssize_t count = send(input_.get(), &image.pixels[sent], image.pixels.size() - sent, MSG_NOSIGNAL);
            if (count < 0 && errno != EINTR) throw RunError("ffmpeg stopped early: " + wait_for_child());
            sent += std::max<ssize_t>(count, 0);
        }
    }

    void finish() override {
        if (const std::string errors = wait_for_child(); !errors.empty()) throw RunError("ffmpeg failed: " + errors);
        file_.commit();
    }

private:
    /// Over a socket, because writing to a pipe that has closed would end this process with a signal.
    void spawn(Texts& words) {
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw RunError(std::strerror(errno));
        input_.reset(ends[0]);
        const Descriptor child_end(ends[1]);
        std::vector<char*> arguments;
        for (std::string& word : words) arguments.push_back(word.data());
        arguments.push_back(nullptr);

        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, child_end.get(), STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions, errors_.get(), STDERR_FILENO);
        // In a group of its own, so that Ctrl-C reaches only us.
        posix_spawnattr_t attributes;
        posix_spawnattr_init(&attributes);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
        const int error = posix_spawnp(&child_, "ffmpeg", &actions, &attributes, arguments.data(), environ);
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&actions);
        if (error == 0) return;
        child_ = 0;
        throw RunError(
            fmt::format("cannot start ffmpeg ({}); install it for .mp4 and .gif, or write numbered PNG files",
                        std::strerror(error)));
    }

    /// What it complained of, or nothing if it succeeded.
    std::string wait_for_child() {
        input_.reset();
        int status = 0;
        while (waitpid(child_, &status, 0) < 0 && errno == EINTR) {
        }
        child_ = 0;
        std::string text(400, '\0');
        text.resize(std::max<ssize_t>(pread(errors_.get(), text.data(), text.size(), 0), 0));
        if (text.empty() && status != 0) return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it gave no reason";
        return text.substr(0, text.find('\n'));
    }

    OutputFile file_;
    Descriptor input_;
    Descriptor errors_{memfd_create("ffmpeg errors", MFD_CLOEXEC)};
    pid_t child_ = 0;
};

}  // namespace

bool is_video(const std::filesystem::path& path) {
    return extension_of(path) == ".gif" || extension_of(path) == ".mp4";
}

std::unique_ptr<Film> open_film(const std::filesystem::path& path, bool sequence, int width, int height,
                                double frame_rate) {
    if (is_video(path)) return std::make_unique<Video>(path, width, height, frame_rate);
    if (extension_of(path) == ".png") return std::make_unique<Stills>(FrameNames(path, sequence));
    throw InputError(fmt::format("{}: a picture must end in .png, .gif or .mp4", path.string()));
}

}  // namespace motes
