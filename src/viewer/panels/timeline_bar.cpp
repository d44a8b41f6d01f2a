#include <fmt/format.h>

#include "viewer/panels/widgets.hpp"

namespace motes {

void draw_timeline_bar(UiState& ui) {
    Application& application = ui.application;
    const double height = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
    ui.picture.size.y -= height;
    begin_fixed_window("timeline", {ui.picture.corner + glm::dvec2(0, ui.picture.size.y), {ui.picture.size.x, height}});
    ImGui::AlignTextToFramePadding();
    ImGui::Text("t = %.*f s", application.reply().frame.dt < 0.005 ? 4 : 2, application.reply().frame.time);
    ImGui::SameLine(em(8));
    ImGui::SetNextItemWidth(-em(13.5));
    std::int64_t step = application.goal();
    const std::int64_t first = application.reply().earliest;
    const std::int64_t last = std::max(application.reply().end, step);
    if (ImGui::SliderScalar("##timeline", ImGuiDataType_S64, &step, &first, &last, "",
                            ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat))
        application.seek(step);
    ui.name_last_item("timeline");
    tooltip("Drag to go back in time. Change something there to go on from it.");
    ImGui::SameLine();
    ImGui::TextDisabled("%s", fmt::format("step {}", application.reply().step).c_str());
    ImGui::SameLine(ImGui::GetWindowContentRegionMax().x - em(6.2));
    if (button(ui, "Checkpoint", -1, "Save the run as it is now, in the working folder (Ctrl+K)")) ui.save_checkpoint();
    ImGui::End();
}

}  // namespace motes
