#include <fmt/format.h>

#include "engine/stability.hpp"
#include "io/text.hpp"
#include "viewer/panels/widgets.hpp"

namespace motes {
namespace {

std::string stability_text(const SystemStatus& status, const Integrator& integrator, double dt) {
    std::string text = status.substeps > 1 ? fmt::format("{} substeps of {:.3g} s.\n", status.substeps,
                                                         dt / static_cast<double>(status.substeps))
                                           : "";
    if (status.stable_step == 0) return text + describe_no_stable_step(integrator) + ".";
    return status.stable_step < forever
               ? text + fmt::format("Stable up to a step of about {:.3g} s.", status.stable_step)
               : text;
}

void draw_systems(UiState& ui) {
    constexpr std::size_t most_listed = 32;
    Application& application = ui.application;
    const Reply& reply = application.reply();
    const bool racing = !application.race().integrators.empty();
    const std::size_t count = (racing ? *reply.frame.scene : application.document.draft).systems.size();
    for (std::size_t i = 0; i < std::min(count, most_listed); ++i) {
        ImGui::PushID(static_cast<int>(i));
        ui.scope = fmt::format("system{}/", i);
        const System& system = racing ? reply.frame.scene->systems[i] : application.document.draft.systems[i];
        const std::string name = system.keys().name;
        row_label(name.empty() ? fmt::format("system {}", i) : name);
        if (racing) {
            paragraph(system.integrator.name, theme::text);
        } else if (integrator_combo(ui, application.document.draft.systems[i])) {
            application.commit();
        }
        for (const Generator& generator : system.generators) paragraph_on_points(generator);
        // The reply tells of the run, whose systems may be others.
        if (i < reply.systems.size() && (racing || !application.is_before_edits())) {
            const SystemStatus& status = reply.systems[i];
            // ImGui would break a line inside a number, after its point.
            for (const std::string& line : status.worked_out) paragraph(replaced_in(line, ", ", ",\n") + ".");
            paragraph(stability_text(status, system.integrator, reply.frame.dt));
            for (const std::string& note : status.notes) paragraph(note + ".", theme::accent);
            if (i + 1 == reply.systems.size() || reply.systems[i + 1].backend != status.backend)
                paragraph("On the " + status.backend + ".");
        }
        ImGui::PopID();
    }
    ui.scope.clear();
    if (count > most_listed) paragraph(fmt::format("{} more are under Edit.", count - most_listed));
}

}  // namespace

void draw_view_tab(UiState& ui) {
    const View& view = ui.application.view;
    const auto edit = [&](std::initializer_list<const char*> keys) {
        for (const char* key : keys) edit_view(ui, key);
    };
    edit({"color_by"});
    if (const std::string by = view.keys().color_by; by != "particle")
        edit({by == "integrator" ? "palette" : "color_map"});
    if (ui.application.reply().frame.scale.is_unmet())
        paragraph("Only particles with a built-in force between neighbours have that.", theme::accent);
    edit({"vectors", "motion_blur", "look"});
    heading("Integrators");
    draw_systems(ui);
    heading("Picture");
    if (view.keys().look == "rich") edit({"exposure", "bloom", "background"});
    edit({"grid", "axes", "guides"});

    const float width = share_of_row(3);
    if (button(ui, "Screenshot", width, "Save a PNG in the working folder")) ui.screenshot();
    ImGui::SameLine();
    if (button(ui, ui.recorder.is_recording() ? "Stop###record" : "Record###record", width,
               "Save an MP4 in the working folder"))
        ui.toggle_recording();
    ImGui::SameLine();
    if (button(ui, "Keys", width)) ui.help = !ui.help;

    heading("Graphics device");
    paragraph(ui.device);
    for (const std::string& fallback : ui.fallbacks) paragraph(fallback, theme::accent);
}

}  // namespace motes
