#include <fmt/format.h>

#include "viewer/panels/panels.hpp"
#include "viewer/panels/widgets.hpp"

namespace motes {
namespace {

std::string with_commas(std::size_t number) {
    std::string text = fmt::to_string(number);
    for (std::size_t at = text.size(); at > 3;) text.insert(at -= 3, ",");
    return text;
}

void draw_transport(UiState& ui) {
    Application& application = ui.application;
    const float width = share_of_row(4);
    ImGui::PushStyleColor(ImGuiCol_Button, theme::accent);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, IM_COL32(255, 205, 135, 255));
    ImGui::PushStyleColor(ImGuiCol_Text, theme::well);
    if (button(ui, application.paused ? "Play###play" : "Pause###play", width)) application.toggle_pause();
    ImGui::PopStyleColor(3);
    ImGui::SameLine();
    if (button(ui, "Back", width, "One step back (b)")) application.step(-1);
    ImGui::SameLine();
    if (button(ui, "Step", width, "One step (s)")) application.step(1);
    ImGui::SameLine();
    if (button(ui, "Restart", width, "From time 0 (r)")) application.restart();

    if (edit_parameter(ui, application.document.draft, "dt")) application.commit();
    edit_view(ui, application.view.keys().refresh ? "refresh" : "speed");

    const Reply& reply = application.reply();
    paragraph(fmt::format("{} particle{}  \xC2\xB7  {:.1f} ms a frame{}", with_commas(reply.particles),
                          reply.particles == 1 ? "" : "s", 1000 * ui.frame_seconds,
                          reply.slowed && !application.paused ? "  \xC2\xB7  slowed" : ""));
    std::uint32_t stride = 1;
    for (const Layer& layer : reply.frame.layers) stride = std::max(stride, layer.sample_stride);
    if (stride > 1) paragraph(fmt::format("Vectors and trails show 1 particle in {}.", with_commas(stride)));
}

}  // namespace

void draw_side_panel(UiState& ui) {
    const double width = std::min<double>(em(22), ui.picture.size.x);
    begin_fixed_window("panel", {ui.picture.corner, {width, ui.picture.size.y}});
    ui.picture.corner.x += width;
    ui.picture.size.x -= width;

    const SceneKeys scene = ui.application.document.scene().keys();
    ImGui::PushFont(Interface::heading_font());
    paragraph(scene.title.empty() ? "Untitled" : scene.title, theme::text);
    ImGui::PopFont();
    paragraph(scene.description);
    ImGui::Spacing();
    draw_transport(ui);
    ImGui::Spacing();
    draw_own_controls(ui);

    if (ImGui::BeginTabBar("tabs")) {
        for (const auto& [name, draw] : {std::pair{"View", &draw_view_tab},
                                         {"Lab", &draw_lab_tab},
                                         {"Edit", &draw_edit_tab},
                                         {"Scenes", &draw_scenes_tab}}) {
            const bool chosen = draw == &draw_scenes_tab && std::exchange(ui.open_scene_list, false);
            ImGui::SetNextItemWidth(em(4.6));
            const bool open = ImGui::BeginTabItem(name, nullptr, chosen ? ImGuiTabItemFlags_SetSelected : 0);
            ui.name_last_item(name);
            if (!open) continue;
            ImGui::BeginChild(name);
            draw(ui);
            ImGui::EndChild();
            ImGui::EndTabItem();
        }
        ImGui::EndTabBar();
    }
    ImGui::End();
}

}  // namespace motes
