#include <fmt/format.h>

#include <algorithm>

#include "render/colors.hpp"
#include "viewer/panels/widgets.hpp"

namespace motes {
namespace {

void tick_runners(UiState& ui, IntegratorChoices& runners) {
    const Application& application = ui.application;
    Roster roster = roster_of(ui);
    const std::vector<Integrator> offered = roster.listed();
    const float column = share_of_row(2);
    for (std::size_t i = 0; const Integrator& integrator : offered) {
        const auto is_this = [&](const IntegratorChoice& runner) {
            const Integrator* listed =
                runner.integrator() ? &roster.add(*runner.integrator()) : roster.find(runner.name());
            return listed != nullptr && listed->name == integrator.name;
        };
        if (i++ % 2 == 1) ImGui::SameLine(column);
        bool runs = std::ranges::any_of(runners, is_this);
        ImGui::PushStyleColor(ImGuiCol_Text, packed(readable(integrator_color(integrator, application.view))));
        const bool changed = checkbox(ui, literal(integrator.name), runs);
        ImGui::PopStyleColor();
        tooltip(integrator.help);
        if (!changed) continue;
        // A runner that is given by name follows the file when that is reloaded.
        const bool is_in_file = std::ranges::count(application.document.scene().integrators, integrator) > 0;
        if (runs) runners.push_back(is_in_file ? IntegratorChoice(integrator.name) : IntegratorChoice(integrator));
        if (!runs) std::erase_if(runners, is_this);
    }
}

}  // namespace

void draw_lab_tab(UiState& ui) {
    Application& application = ui.application;
    Race race = application.race();
    paragraph("Tick integrators to race the same particles.");
    tick_runners(ui, race.integrators);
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
                          application.document.scene().keys().duration));
}

}  // namespace motes
