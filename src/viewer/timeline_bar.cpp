#include <fmt/format.h>

#include "viewer/widgets.hpp"

namespace motes {

void draw_timeline_bar(Desk& desk) {
    Workbench& bench = desk.bench;
    const double height = ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y;
    desk.picture.size.y -= height;
    begin_fixed_window("timeline",
                       {desk.picture.corner + glm::dvec2(0, desk.picture.size.y), {desk.picture.size.x, height}});
    ImGui::AlignTextToFramePadding();
    ImGui::Text("t = %.*f s", bench.report().frame.dt < 0.005 ? 4 : 2, bench.report().frame.time);
    ImGui::SameLine(em(8));
    ImGui::SetNextItemWidth(-em(7.5));
    std::int64_t step = bench.goal();
    const std::int64_t first = 0;
    const std::int64_t last = std::max(bench.report().end, step);
    if (ImGui::SliderScalar("##timeline", ImGuiDataType_S64, &step, &first, &last, "",
                            ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat))
        bench.seek(step);
    desk.name_last_item("timeline");
    tooltip("Drag to go back in time. Change something there to go on from it.");
    ImGui::SameLine();
    ImGui::TextDisabled("%s", fmt::format("step {}", bench.report().step).c_str());
    ImGui::End();
}

}  // namespace motes
