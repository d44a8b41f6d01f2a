#include <fmt/format.h>

#include <glm/geometric.hpp>

#include "render/colors.hpp"
#include "viewer/panels/widgets.hpp"

/// What floats over the picture: the picked particle, messages, help and questions.
namespace motes {
namespace {

/// A card whose corner `pivot`, in shares of its size, lies at the same share of the picture. ImGui::End() must follow.
void begin_card(UiState& ui, const char* name, glm::dvec2 pivot, float width) {
    const glm::dvec2 margin(em(0.8));
    const glm::vec2 place = ui.picture.corner + margin + (ui.picture.size - 2.0 * margin) * pivot;
    ImGui::SetNextWindowPos({place.x, place.y}, ImGuiCond_Always,
                            {static_cast<float>(pivot.x), static_cast<float>(pivot.y)});
    ImGui::SetNextWindowSize({std::min(width, static_cast<float>(ui.picture.size.x - 2 * margin.x)), 0});
    ImGui::SetNextWindowBgAlpha(0.92);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4));
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleVar();
    ui.cover();
}

void draw_picked(UiState& ui) {
    Application& application = ui.application;
    if (!application.pick) return;
    const Reply& reply = application.reply();
    begin_card(ui, "picked", {0, 0}, em(19));
    paragraph(fmt::format("Particle {} of system {}", application.pick->id, application.pick->system), theme::accent);
    if (const auto& p = reply.picked) {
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
        const Rectangle pane = ui.pane(application.pick->system * application.race().panes() /
                                       std::max<std::size_t>(reply.frame.layers.size(), 1));
        const auto place = application.camera.project(p->position, pane.size);
        if (place && pane.holds(pane.corner + glm::dvec2(*place))) {
            const glm::vec2 center = pane.corner + glm::dvec2(*place);
            const auto radius = static_cast<float>(std::min(p->size * place->z, 500.0)) + em(0.5);
            ImGui::GetBackgroundDrawList()->AddCircle({center.x, center.y}, radius, theme::accent, 0, em(0.1));
        }
    } else {
        paragraph("It is not alive at this time.");
    }
    if (checkbox(ui, "Follow", application.follow)) application.look_again();
    ImGui::SameLine();
    if (button(ui, "Let go")) application.pick.reset();
    ImGui::End();
}

void rewind_with(Application& application, const std::function<void(Scene&)>& change) {
    if (!application.attempt([&] { change(application.document.draft); })) return;
    application.commit();
    application.restart();
}

void draw_halt(UiState& ui, const Halt& halt) {
    Application& application = ui.application;
    const Reply& reply = application.reply();
    const auto substeps = static_cast<double>(reply.systems[halt.failure.system].substeps);
    const double smaller =
        std::min(reply.frame.dt, halt.stable_step > 0 ? halt.stable_step * substeps : reply.frame.dt / 5) / 2;
    const double dt = round_number_above(smaller / 2.5);
    if (button(ui, "Rewind with a smaller step", 0, fmt::format("dt = {:g}", dt).c_str())) {
        rewind_with(application, [&](Scene& scene) { scene.set("dt", dt); });
    }
    if (!application.race().integrators.empty() || halt.failure.system >= application.document.draft.systems.size())
        return;
    const bool was_implicit =
        reply.frame.scene->systems[halt.failure.system].integrator.method == Integrator::Method::implicit;
    const Integrator& other = Integrator::named(was_implicit ? "rk45" : "implicit_euler");
    ImGui::SameLine();
    if (button(ui, fmt::format("Rewind with {}", other.name))) {
        rewind_with(application, [&](Scene& scene) { scene.systems[halt.failure.system].integrator = other; });
    }
}

void draw_messages(UiState& ui) {
    Application& application = ui.application;
    const std::vector<Halt>& halts = application.reply().halts;
    const std::string waiting = !application.opening().empty() ? "Opening " + application.opening() + "\u2026"
                                : !application.has_started()   ? "Starting\u2026"
                                                               : "";
    if (application.error.empty() && application.notice.empty() && waiting.empty() && halts.empty() &&
        !ui.recorder.is_recording() && !application.is_before_edits())
        return;
    begin_card(ui, "messages", {0.5, 1}, em(36));
    if (ui.recorder.is_recording()) paragraph("Recording to " + ui.recorder.path().filename().string(), theme::danger);
    paragraph(waiting, theme::text);
    if (application.is_before_edits()) {
        paragraph("Rewound to before an edit: this is an earlier version of the scene.", theme::accent);
        paragraph("The panel still shows your edits, and Save writes them.");
        if (button(ui, "Apply them from here", 0, "Forgets the steps after this one")) application.send_scene();
    }
    paragraph(application.notice, theme::text);
    for (std::size_t i = 0; i < std::min<std::size_t>(halts.size(), 3); ++i)
        paragraph(halts[i].explanation, theme::danger);
    if (!halts.empty() && !halts.front().failure.out_of_room && !application.is_before_edits())
        draw_halt(ui, halts.front());
    paragraph(application.error, theme::danger);
    if (!application.error.empty() && button(ui, "Dismiss")) application.error.clear();
    ImGui::End();
}

void draw_help(UiState& ui) {
    if (!ui.help) return;
    begin_card(ui, "help", {0.5, 0.5}, em(26));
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
                                        {"Ctrl+K", "Save a checkpoint of the run"},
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

void draw_dialogs(UiState& ui) {
    Application& application = ui.application;
    if (begin_dialog("save", ui.saving)) {
        paragraph("Save the scene as", theme::text);
        ImGui::PushStyleColor(ImGuiCol_FrameBg, theme::well);
        ImGui::SetNextItemWidth(-1);
        text_field(ui, "path", ui.save_path);
        checkbox(ui, "With this camera", ui.save_camera, "The scene will open as you see it now.");
        if (application.document.scene() != application.document.own_scene())
            checkbox(ui, "With the command line's options", ui.save_options,
                     "Otherwise the scene keeps its own values, where you have not edited them.");
        ImGui::PopStyleColor();
        if (button(ui, "Save file")) {
            ui.saving = false;
            application.save(ui.save_path,
                             {ui.save_camera ? std::optional(application.camera) : std::nullopt, ui.save_options});
        }
        ImGui::SameLine();
        if (button(ui, "Cancel")) ui.saving = false;
        ImGui::EndPopup();
    }
    if (begin_dialog("question", application.question && !ui.saving)) {
        paragraph(application.question->text, theme::text);
        const bool yes = button(ui, application.question->yes);
        ImGui::SameLine();
        if (button(ui, "Cancel") || yes) {
            const Question question = *std::exchange(application.question, {});
            if (yes) question.action();
        }
        ImGui::EndPopup();
    }
}

}  // namespace

void draw_overlays(UiState& ui) {
    draw_picked(ui);
    draw_messages(ui);
    draw_help(ui);
    draw_dialogs(ui);
}

}  // namespace motes
