#include "viewer/recorder.hpp"

#include "io/files.hpp"

namespace motes {

Image Recorder::photograph(glm::ivec2 size) {
    return offscreen_.photograph(application_.reply().frame, application_.camera, size, application_.race().panes());
}

void Recorder::screenshot(const std::filesystem::path& path, glm::ivec2 size) {
    application_.attempt([&] {
        write_png(photograph(size), path);
        application_.tell("Saved " + std::filesystem::absolute(path).string());
    });
}

void Recorder::start(const std::filesystem::path& path, glm::ivec2 size) {
    constexpr double frame_rate = 30;
    application_.attempt([&] {
        path_ = std::filesystem::absolute(path);
        size_ = glm::max(size / 2 * 2, 2);
        std::unique_ptr<Film> opened = open_film(path_, true, size_.x, size_.y, frame_rate);
        write_file(path_, "");  // the film appears only at its end, and until then this holds its name
        film_ = std::move(opened);
        application_.fixed_frame_seconds = 1 / frame_rate;
        add_frame();
    });
}

void Recorder::add_frame() {
    if (!film_ || application_.attempt([&] { film_->add(photograph(size_)); })) return;
    const std::string cause = application_.error;
    finish();
    application_.error = cause;
}

bool Recorder::finish() {
    application_.fixed_frame_seconds.reset();
    const std::unique_ptr<Film> finished = std::move(film_);
    const bool saved = application_.attempt([&] { finished->finish(); });
    std::error_code ignored;
    if (saved) application_.tell("Saved " + path_.string());
    if (std::filesystem::file_size(path_, ignored) == 0) std::filesystem::remove(path_, ignored);
    return saved;
}

}  // namespace motes
