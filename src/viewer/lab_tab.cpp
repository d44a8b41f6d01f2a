#include <fmt/format.h>

#include "render/colors.hpp"
#include "viewer/widgets.hpp"

namespace motes {

void draw_lab_tab(Desk& desk) {
    Workbench& bench = desk.bench;
    Race race = bench.race();
    paragraph("Tick integrators to race the same particles.");
    const float column = share_of_row(2);
    for (std::size_t i = 0; const Integrator& integrator : Integrator::all()) {
        if (i++ % 2 == 1) ImGui::SameLine(column);
        bool runs = std::ranges::count(race.integrators, integrator.name) > 0;
        ImGui::PushStyleColor(ImGuiCol_Text, packed(readable(integrator_color(integrator, bench.view))));
        if (checkbox(desk, integrator.name, runs))
            runs ? race.integrators.push_back(integrator.name) : void(std::erase(race.integrators, integrator.name));
        ImGui::PopStyleColor();
        tooltip(integrator.help);
    }
    row_label("equal", "With equal force evaluations, a cheaper method takes more substeps.");
    if (combo(desk, "equal", race.equal_work ? "force evaluations" : "step", {"step", "force evaluations"}))
        race.equal_work = !race.equal_work;
    row_label("side by side");
    checkbox(desk, "##side_by_side", race.side_by_side);
    if (race != bench.race()) bench.set_race(race);
    edit_view(desk, "palette");

    heading("Measure");
    row_label("live plots", "Right-click a plot for a log scale, or to save it.");
    if (checkbox(desk, "##plots", bench.plots)) bench.look_again();
    row_label("phase axis", "Of the phase portrait of the particle that you click.");
    if (const auto axis = combo(desk, "phase_axis", std::string(1, "xyz"[bench.phase_axis]), {"x", "y", "z"})) {
        bench.phase_axis = axis->front() - 'x';
        bench.look_again();
    }
    if (desk.comparing) {
        ImGui::ProgressBar(static_cast<float>(desk.comparing->progress()), {share_of_row(2), 0}, "");
        ImGui::SameLine();
        if (button(desk, "Cancel", -1)) desk.cancel_comparison();
    } else if (button(desk, "Compare", -1)) {
        desk.comparing = std::make_unique<ComparisonJob>(bench.document.scene(), race.integrators);
    }
    paragraph(fmt::format("Measures the order, error and cost of {} over the first {:g} s.",
                          race.integrators.empty() ? "every integrator" : "the ticked integrators",
                          bench.document.scene().real("duration")));
}

}  // namespace motes
