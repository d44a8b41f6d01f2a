#include <fmt/format.h>

#include "render/colors.hpp"
#include "viewer/panels/widgets.hpp"

namespace motes {

void draw_lab_tab(UiState& ui) {
    Application& application = ui.application;
    Race race = application.race();
    paragraph("Tick integrators to race the same particles.");
    const float column = share_of_row(2);
    for (std::size_t i = 0; const Integrator& integrator : Integrator::all()) {
        if (i++ % 2 == 1) ImGui::SameLine(column);
        bool runs = std::ranges::count(race.integrators, integrator.name) > 0;
        ImGui::PushStyleColor(ImGuiCol_Text, packed(readable(integrator_color(integrator, application.view))));
        if (checkbox(ui, integrator.name, runs))
            runs ? race.integrators.push_back(integrator.name) : void(std::erase(race.integrators, integrator.name));
        ImGui::PopStyleColor();
        tooltip(integrator.help);
    }
    row_label("equal", "With equal force evaluations, a cheaper method takes more substeps.");
    if (combo(ui, "equal", race.equal_work ? "force evaluations" : "step", {"step", "force evaluations"}))
        race.equal_work = !race.equal_work;
    row_label("side by side");
    checkbox(ui, "##side_by_side", race.side_by_side);
    if (race != application.race()) application.set_race(race);
    edit_view(ui, "palette");

    heading("Measure");
    row_label("live plots", "Right-click a plot for a log scale, or to save it.");
    if (checkbox(ui, "##plots", application.plots)) application.look_again();
    row_label("phase axis", "Of the phase portrait of the particle that you click.");
    if (const auto axis = combo(ui, "phase_axis", std::string(1, "xyz"[application.phase_axis]), {"x", "y", "z"})) {
        application.phase_axis = axis->front() - 'x';
        application.look_again();
    }
    if (ui.comparing) {
        ImGui::ProgressBar(static_cast<float>(ui.comparing->progress()), {share_of_row(2), 0}, "");
        ImGui::SameLine();
        if (button(ui, "Cancel", -1)) ui.cancel_comparison();
    } else if (button(ui, "Compare", -1)) {
        ui.comparing = std::make_unique<ComparisonJob>(application.document.scene(), race.integrators);
    }
    paragraph(fmt::format("Measures the order, error and cost of {} over the first {:g} s.",
                          race.integrators.empty() ? "every integrator" : "the ticked integrators",
                          application.document.scene().real("duration")));
}

}  // namespace motes
