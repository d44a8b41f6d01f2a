#pragma once

#include "io/film.hpp"
#include "viewer/application.hpp"
#include "viewer/offscreen_renderer.hpp"

namespace motes {

/// Saves what the window shows, as pictures and films. The application tells the user how that went.
class Recorder {
public:
    Recorder(Application& application, OffscreenRenderer& offscreen)
        : application_(application), offscreen_(offscreen) {}

    void screenshot(const std::filesystem::path& path, glm::ivec2 size);

    void start(const std::filesystem::path& path, glm::ivec2 size);
    /// Does nothing unless it is recording.
    void add_frame();
    /// Returns whether the film was saved.
    bool finish();
    bool is_recording() const { return film_ != nullptr; }
    const std::filesystem::path& path() const { return path_; }

private:
    Image photograph(glm::ivec2 size);

    Application& application_;
    OffscreenRenderer& offscreen_;
    std::unique_ptr<Film> film_;
    std::filesystem::path path_;
    glm::ivec2 size_{0};
};

}  // namespace motes
