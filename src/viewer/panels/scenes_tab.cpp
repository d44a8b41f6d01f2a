#include "viewer/panels/widgets.hpp"

namespace motes {

void draw_scenes_tab(UiState& ui) {
    std::string path;
    ImGui::SetNextItemWidth(-1);
    if (text_field(ui, "open", path, "Type a file's path, or drop it on the window")) ui.application.open(path);

    static const auto scenes = [] {
        std::vector<std::pair<std::string, std::string>> all;
        for (const std::string& name : built_in_scenes())
            all.emplace_back(name, load_scene(name).scene.keys().description);
        return all;
    }();
    const float width = share_of_row(2);
    bool in_course_format = false;
    for (std::size_t place = 0; const auto& [name, description] : scenes) {
        if (name.ends_with(".txt") && !std::exchange(in_course_format, true)) {
            heading("In the MIT 6.837 format");
            place = 0;
        }
        if (place++ % 2 == 1) ImGui::SameLine();
        if (button(ui, name, width, description.c_str())) ui.application.open(name);
    }
}

}  // namespace motes
