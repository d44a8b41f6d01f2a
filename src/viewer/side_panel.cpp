#include <fmt/format.h>

#include "viewer/widgets.hpp"

namespace motes {
namespace {

std::string with_commas(std::size_t number) {
    std::string text = fmt::to_string(number);
    for (std::size_t at = text.size(); at > 3;) text.insert(at -= 3, ",");
    return text;
}

void draw_transport(Desk& desk) {
    Workbench& bench = desk.bench;
    const float width = share_of_row(4);
    ImGui::PushStyleColor(ImGuiCol_Button, theme::accent);
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered, IM_COL32(255, 205, 135, 255));
    ImGui::PushStyleColor(ImGuiCol_Text, theme::well);
    if (button(desk, bench.paused ? "Play###play" : "Pause###play", width)) bench.toggle_pause();
    ImGui::PopStyleColor(3);
    ImGui::SameLine();
    if (button(desk, "Back", width, "One step back (b)")) bench.step(-1);
    ImGui::SameLine();
    if (button(desk, "Step", width, "One step (s)")) bench.step(1);
    ImGui::SameLine();
    if (button(desk, "Restart", width, "From time 0 (r)")) bench.restart();

    if (edit_parameter(desk, bench.document.draft, "dt")) bench.commit();
    edit_view(desk, bench.view.has("refresh") ? "refresh" : "speed");

    const Report& report = bench.report();
    paragraph(fmt::format("{} particle{}  \xC2\xB7  {:.1f} ms a frame{}", with_commas(report.particles),
                          report.particles == 1 ? "" : "s", 1000 * desk.frame_seconds,
                          report.slowed && !bench.paused ? "  \xC2\xB7  slowed" : ""));
    std::uint32_t stride = 1;
    for (const Layer& layer : report.frame.layers) stride = std::max(stride, layer.sample_stride);
    if (stride > 1) paragraph(fmt::format("Vectors and trails show 1 particle in {}.", with_commas(stride)));
}

}  // namespace

void draw_side_panel(Desk& desk) {
    const double width = std::min<double>(em(22), desk.picture.size.x);
    begin_fixed_window("panel", {desk.picture.corner, {width, desk.picture.size.y}});
    desk.picture.corner.x += width;
    desk.picture.size.x -= width;

    const Scene& scene = desk.bench.document.scene();
    ImGui::PushFont(Interface::heading_font());
    paragraph(scene.text("title").empty() ? "Untitled" : scene.text("title"), theme::text);
    ImGui::PopFont();
    paragraph(scene.text("description"));
    ImGui::Spacing();
    draw_transport(desk);
    ImGui::Spacing();

    if (ImGui::BeginTabBar("tabs")) {
        for (const auto& [name, draw] : {std::pair{"View", &draw_view_tab},
                                         {"Lab", &draw_lab_tab},
                                         {"Edit", &draw_edit_tab},
                                         {"Scenes", &draw_scenes_tab}}) {
            const bool chosen = draw == &draw_scenes_tab && std::exchange(desk.open_scene_list, false);
            ImGui::SetNextItemWidth(em(4.6));
            const bool open = ImGui::BeginTabItem(name, nullptr, chosen ? ImGuiTabItemFlags_SetSelected : 0);
            desk.name_last_item(name);
            if (!open) continue;
            ImGui::BeginChild(name);
            draw(desk);
            ImGui::EndChild();
            ImGui::EndTabItem();
        }
        ImGui::EndTabBar();
    }
    ImGui::End();
}

}  // namespace motes
