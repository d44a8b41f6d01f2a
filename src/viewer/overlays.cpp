#include <fmt/format.h>

#include <glm/geometric.hpp>

#include "render/colors.hpp"
#include "viewer/widgets.hpp"

/// What floats over the picture: the picked particle, messages, help and questions.
namespace motes {
namespace {

/// A card whose corner `pivot`, in shares of its size, lies at the same share of the picture. ImGui::End() must follow.
void begin_card(Desk& desk, const char* name, glm::dvec2 pivot, float width) {
    const glm::dvec2 margin(em(0.8));
    const glm::vec2 place = desk.picture.corner + margin + (desk.picture.size - 2.0 * margin) * pivot;
    ImGui::SetNextWindowPos({place.x, place.y}, ImGuiCond_Always,
                            {static_cast<float>(pivot.x), static_cast<float>(pivot.y)});
    ImGui::SetNextWindowSize({std::min(width, static_cast<float>(desk.picture.size.x - 2 * margin.x)), 0});
    ImGui::SetNextWindowBgAlpha(0.92);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4));
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleVar();
    desk.cover();
}

void draw_picked(Desk& desk) {
    Workbench& bench = desk.bench;
    if (!bench.pick) return;
    const Report& report = bench.report();
    begin_card(desk, "picked", {0, 0}, em(19));
    paragraph(fmt::format("Particle {} of system {}", bench.pick->id, bench.pick->system), theme::accent);
    if (const auto& p = report.picked) {
        const auto row = [](const char* name, const std::string& value) {
            ImGui::TextDisabled("%s", name);
            ImGui::SameLine(em(5.2));
            ImGui::TextUnformatted(value.c_str());
        };
        row("position", fmt::format("{:.4g}   {:.4g}   {:.4g}", p->position.x, p->position.y, p->position.z));
        row("velocity", fmt::format("{:.4g}   {:.4g}   {:.4g}", p->velocity.x, p->velocity.y, p->velocity.z));
        row("speed", fmt::format("{:.6g} m/s", glm::length(p->velocity)));
        row("mass", fmt::format("{:.4g} kg", p->mass));
        row("age", fmt::format("{:.4g} s", p->age));
        const Rectangle pane =
            desk.pane(bench.pick->system * bench.race().panes() / std::max<std::size_t>(report.frame.layers.size(), 1));
        const auto place = bench.camera.project(p->position, pane.size);
        if (place && pane.holds(pane.corner + glm::dvec2(*place))) {
            const glm::vec2 center = pane.corner + glm::dvec2(*place);
            const auto radius = static_cast<float>(std::min(p->size * place->z, 500.0)) + em(0.5);
            ImGui::GetBackgroundDrawList()->AddCircle({center.x, center.y}, radius, theme::accent, 0, em(0.1));
        }
    } else {
        paragraph("It is not alive at this time.");
    }
    if (checkbox(desk, "Follow", bench.follow)) bench.look_again();
    ImGui::SameLine();
    if (button(desk, "Let go")) bench.pick.reset();
    ImGui::End();
}

void rewind_with(Workbench& bench, const std::function<void(Scene&)>& change) {
    if (!bench.attempt([&] { change(bench.document.draft); })) return;
    bench.commit();
    bench.restart();
}

void draw_halt(Desk& desk, const Halt& halt) {
    Workbench& bench = desk.bench;
    const Report& report = bench.report();
    const auto substeps = static_cast<double>(report.systems[halt.failure.system].substeps);
    const double smaller =
        std::min(report.frame.dt, halt.stable_step > 0 ? halt.stable_step * substeps : report.frame.dt / 5) / 2;
    const double dt = round_number_above(smaller / 2.5);
    if (button(desk, "Rewind with a smaller step", 0, fmt::format("dt = {:g}", dt).c_str())) {
        rewind_with(bench, [&](Scene& scene) { scene.set("dt", dt); });
    }
    if (!bench.race().integrators.empty() || halt.failure.system >= bench.document.draft.systems.size()) return;
    const char* other = report.frame.scene->systems[halt.failure.system].integrator.name == "implicit_euler"
                            ? "rk45"
                            : "implicit_euler";
    ImGui::SameLine();
    if (button(desk, fmt::format("Rewind with {}", other))) {
        rewind_with(bench,
                    [&](Scene& scene) { scene.systems[halt.failure.system].integrator = Integrator::named(other); });
    }
}

void draw_messages(Desk& desk) {
    Workbench& bench = desk.bench;
    const std::vector<Halt>& halts = bench.report().halts;
    const std::string waiting = !bench.opening().empty() ? "Opening " + bench.opening() + "\u2026"
                                : !bench.has_started()   ? "Starting\u2026"
                                                         : "";
    if (bench.error.empty() && bench.notice.empty() && waiting.empty() && halts.empty() && !desk.film &&
        !bench.is_before_edits())
        return;
    begin_card(desk, "messages", {0.5, 1}, em(36));
    if (desk.film) paragraph("Recording to " + desk.film_path.filename().string(), theme::danger);
    paragraph(waiting, theme::text);
    if (bench.is_before_edits()) {
        paragraph("Rewound to before an edit: this is an earlier version of the scene.", theme::accent);
        paragraph("The panel still shows your edits, and Save writes them.");
        if (button(desk, "Apply them from here", 0, "Forgets the steps after this one")) bench.send_scene();
    }
    paragraph(bench.notice, theme::text);
    for (std::size_t i = 0; i < std::min<std::size_t>(halts.size(), 3); ++i)
        paragraph(halts[i].explanation, theme::danger);
    if (!halts.empty() && !halts.front().failure.out_of_room && !bench.is_before_edits())
        draw_halt(desk, halts.front());
    paragraph(bench.error, theme::danger);
    if (!bench.error.empty() && button(desk, "Dismiss")) bench.error.clear();
    ImGui::End();
}

void draw_help(Desk& desk) {
    if (!desk.help) return;
    begin_card(desk, "help", {0.5, 0.5}, em(26));
    for (const auto& [input, effect] : {std::pair{"p or Space", "Pause or play"},
                                        {"s or Right", "One step"},
                                        {"b or Left", "One step back"},
                                        {"r", "Restart"},
                                        {"f", "Frame everything"},
                                        {"h", "Hide or show the panel"},
                                        {"a", "Park an attractor, or make it follow the pointer"},
                                        {"q", "Quit"},
                                        {"? or Esc", "Close this list"},
                                        {"Ctrl+Z, Y, S", "Undo, redo, save"},
                                        {"Left drag", "Orbit; or move an attractor or linked particle"},
                                        {"Shift + left drag", "Pull any particle"},
                                        {"Right drag, wheel", "Zoom"},
                                        {"Middle drag", "Pan"},
                                        {"Click", "See a particle's state, and follow it"}}) {
        paragraph(input, theme::accent);
        ImGui::SameLine(em(9));
        paragraph(effect, theme::text);
    }
    ImGui::End();
}

bool begin_dialog(const char* name, bool wanted) {
    if (wanted && !ImGui::IsPopupOpen(name)) ImGui::OpenPopup(name);
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5, 0.5});
    ImGui::SetNextWindowSize({em(28), 0});
    if (!ImGui::BeginPopupModal(name, nullptr, ImGuiWindowFlags_NoDecoration)) return false;
    if (wanted) return true;
    ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return false;
}

void draw_dialogs(Desk& desk) {
    Workbench& bench = desk.bench;
    if (begin_dialog("save", desk.saving)) {
        paragraph("Save the scene as", theme::text);
        ImGui::PushStyleColor(ImGuiCol_FrameBg, theme::well);
        ImGui::SetNextItemWidth(-1);
        text_field(desk, "path", desk.save_path);
        checkbox(desk, "With this camera", desk.save_camera, "The scene will open as you see it now.");
        if (bench.document.scene() != bench.document.own_scene())
            checkbox(desk, "With the command line's options", desk.save_options,
                     "Otherwise the scene keeps its own values, where you have not edited them.");
        ImGui::PopStyleColor();
        if (button(desk, "Save file")) {
            desk.saving = false;
            bench.save(desk.save_path,
                       {desk.save_camera ? std::optional(bench.camera) : std::nullopt, desk.save_options});
        }
        ImGui::SameLine();
        if (button(desk, "Cancel")) desk.saving = false;
        ImGui::EndPopup();
    }
    if (begin_dialog("question", bench.question && !desk.saving)) {
        paragraph(bench.question->text, theme::text);
        const bool yes = button(desk, bench.question->yes);
        ImGui::SameLine();
        if (button(desk, "Cancel") || yes) {
            const Question question = *std::exchange(bench.question, {});
            if (yes) question.action();
        }
        ImGui::EndPopup();
    }
}

}  // namespace

void draw_overlays(Desk& desk) {
    draw_picked(desk);
    draw_messages(desk);
    draw_help(desk);
    draw_dialogs(desk);
}

}  // namespace motes
