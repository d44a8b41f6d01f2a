#include "viewer/ui_state.hpp"

#include <fmt/format.h>

#include "io/files.hpp"
#include "io/text.hpp"

namespace motes {

ComparisonJob::ComparisonJob(Scene scene, Texts integrators) {
    result_ = std::async(std::launch::async, [this, scene = std::move(scene), integrators = std::move(integrators)] {
        const auto reply = [this](double share) { progress_ = share; };
        return compare(scene,
                       {.integrators = integrators, .threads = 1, .on_progress = reply, .abandoned = &cancelled_});
    });
}

bool ComparisonJob::has_stopped() const {
    return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

std::optional<std::vector<Comparison>> ComparisonJob::take() {
    if (!has_stopped()) return {};
    return result_.get();
}

Rectangle UiState::pane(std::size_t index) const {
    const gl::Viewport part = pane_of({0, {0, 0}, picture.size}, index, application.race().panes());
    return {picture.corner + glm::dvec2(part.corner.x, picture.size.y - part.corner.y - part.size.y), part.size};
}

void UiState::name_last_item(std::string_view name) {
    if (!names_widgets || !ImGui::IsItemVisible()) return;
    const ImVec2 corner = ImGui::GetItemRectMin();
    const ImVec2 size = ImGui::GetItemRectSize();
    widgets[scope + std::string(name)] = {{corner.x, corner.y}, {size.x, size.y}};
}

void UiState::cover() {
    const ImVec2 corner = ImGui::GetWindowPos();
    covers.push_back({{corner.x, corner.y}, {ImGui::GetWindowWidth(), ImGui::GetWindowHeight()}});
}

std::string UiState::file_stem(std::string_view suffix) const {
    std::string stem =
        lower_case(fmt::format("{}{}", application.document.scene().text("title").substr(0, 60), suffix));
    std::ranges::replace_if(
        stem, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); }, '-');
    stem.erase(0, stem.find_first_not_of('-'));
    return stem.empty() ? "motes" : stem;
}

std::filesystem::path UiState::fresh_path(std::string_view suffix, std::string_view extension) const {
    return unused_path(file_stem(suffix), extension);
}

void UiState::cancel_comparison() {
    if (!comparing) return;
    comparing->cancel();
    cancelled.push_back(std::move(comparing));
}

void UiState::request_quit() {
    application.unless_edits_are_lost("Discard them and quit", [this] { quit = true; });
}

void UiState::request_save() {
    const std::filesystem::path& path = application.document.path();
    save_path = path.empty()                    ? fresh_path("", ".toml")
                : extension_of(path) == ".toml" ? path
                                                : std::filesystem::path(path).replace_extension(".toml");
    save_camera = save_options = false;
    saving = true;
}

void UiState::screenshot() {
    application.attempt([&] {
        const std::filesystem::path path = fresh_path("", ".png");
        write_png(offscreen.photograph(application.reply().frame, application.camera, picture_pixels,
                                       application.race().panes()),
                  path);
        application.tell("Saved " + std::filesystem::absolute(path).string());
    });
}

void UiState::toggle_recording() {
    constexpr double frame_rate = 30;
    if (film) return void(finish_recording());
    application.attempt([&] {
        film_path = std::filesystem::absolute(fresh_path("", ".mp4"));
        film_size = glm::max(picture_pixels / 2 * 2, 2);
        std::unique_ptr<Film> opened = open_film(film_path, true, film_size.x, film_size.y, frame_rate);
        write_file(film_path, "");  // the film appears only at its end, and until then this holds its name
        film = std::move(opened);
        application.fixed_frame_seconds = 1 / frame_rate;
        record_frame();
    });
}

void UiState::record_frame() {
    if (!film || application.attempt([&] {
            film->add(offscreen.photograph(application.reply().frame, application.camera, film_size,
                                           application.race().panes()));
        }))
        return;
    const std::string cause = application.error;
    finish_recording();
    application.error = cause;
}

bool UiState::finish_recording() {
    application.fixed_frame_seconds.reset();
    const std::unique_ptr<Film> finished = std::move(film);
    const bool saved = application.attempt([&] { finished->finish(); });
    std::error_code ignored;
    if (saved) application.tell("Saved " + film_path.string());
    if (std::filesystem::file_size(film_path, ignored) == 0) std::filesystem::remove(film_path, ignored);
    return saved;
}

}  // namespace motes
