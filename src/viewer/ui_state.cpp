#include "viewer/ui_state.hpp"

#include <fmt/format.h>

#include "io/files.hpp"
#include "io/text.hpp"

namespace motes {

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
    std::string stem = lower_case(fmt::format("{}{}", application.document.scene().keys().title.substr(0, 60), suffix));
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

void UiState::save_checkpoint() { application.save_checkpoint(file_stem("")); }

void UiState::screenshot() { recorder.screenshot(fresh_path("", ".png"), picture_pixels); }

void UiState::toggle_recording() {
    recorder.is_recording() ? void(recorder.finish()) : recorder.start(fresh_path("", ".mp4"), picture_pixels);
}

}  // namespace motes
