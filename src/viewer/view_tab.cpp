#include <fmt/format.h>

#include "core/stability.hpp"
#include "viewer/widgets.hpp"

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

void draw_systems(Desk& desk) {
    constexpr std::size_t most_listed = 32;
    Workbench& bench = desk.bench;
    const Report& report = bench.report();
    const bool racing = !bench.race().integrators.empty();
    const std::size_t count = (racing ? *report.frame.scene : bench.document.draft).systems.size();
    for (std::size_t i = 0; i < std::min(count, most_listed); ++i) {
        ImGui::PushID(static_cast<int>(i));
        desk.scope = fmt::format("system{}/", i);
        const System& system = racing ? report.frame.scene->systems[i] : bench.document.draft.systems[i];
        row_label(system.text("name").empty() ? fmt::format("system {}", i) : system.text("name"));
        if (racing) {
            paragraph(system.integrator.name, theme::text);
        } else if (integrator_combo(desk, bench.document.draft.systems[i])) {
            bench.commit();
        }
        for (const Generator& generator : system.generators) paragraph_on_points(generator);
        // The report tells of the run, whose systems may be others.
        if (i < report.systems.size() && (racing || !bench.is_before_edits())) {
            const SystemStatus& status = report.systems[i];
            paragraph(stability_text(status, system.integrator, report.frame.dt));
            for (const std::string& note : status.notes) paragraph(note + ".", theme::accent);
            if (i + 1 == report.systems.size() || report.systems[i + 1].backend != status.backend)
                paragraph("On the " + status.backend + ".");
        }
        ImGui::PopID();
    }
    desk.scope.clear();
    if (count > most_listed) paragraph(fmt::format("{} more are under Edit.", count - most_listed));
}

}  // namespace

void draw_view_tab(Desk& desk) {
    const View& view = desk.bench.view;
    const auto edit = [&](std::initializer_list<const char*> keys) {
        for (const char* key : keys) edit_view(desk, key);
    };
    edit({"color_by"});
    if (view.text("color_by") != "particle") edit({view.text("color_by") == "integrator" ? "palette" : "color_map"});
    edit({"vectors", "motion_blur", "look"});
    heading("Integrators");
    draw_systems(desk);
    heading("Picture");
    if (view.text("look") == "rich") edit({"exposure", "bloom", "background"});
    edit({"grid", "axes", "guides"});

    const float width = share_of_row(3);
    if (button(desk, "Screenshot", width, "Save a PNG in the working folder")) desk.screenshot();
    ImGui::SameLine();
    if (button(desk, desk.film ? "Stop###record" : "Record###record", width, "Save an MP4 in the working folder"))
        desk.toggle_recording();
    ImGui::SameLine();
    if (button(desk, "Keys", width)) desk.help = !desk.help;

    heading("Graphics device");
    paragraph(desk.device);
    for (const std::string& fallback : desk.fallbacks) paragraph(fallback, theme::accent);
}

}  // namespace motes
