#include <imgui.h>
#include <imgui_internal.h>

#include "viewer/panels/panels.hpp"
#include "viewer/panels/widgets.hpp"

namespace motes {
namespace {

/// Afterwards, this ends whatever the user's code has begun and left open, as it does when it throws.
void call_and_tidy_up(Application& application) {
#if IMGUI_VERSION_NUM < 19130
    const ImGuiWindow* window = ImGui::GetCurrentWindowRead();
    application.call_on_controls();
    for (const ImGuiWindow* open = nullptr; open != window;) {
        ImGui::ErrorCheckEndWindowRecover(nullptr);
        open = ImGui::GetCurrentWindowRead();
        if (open != window) (open->Flags & ImGuiWindowFlags_ChildWindow) != 0 ? ImGui::EndChild() : ImGui::End();
    }
#else
    ImGuiErrorRecoveryState state;
    ImGui::ErrorRecoveryStoreState(&state);
    application.call_on_controls();
    ImGui::GetIO().ConfigErrorRecoveryEnableAssert = false;
    ImGui::ErrorRecoveryTryToRecoverState(&state);
#endif
}

/// So that a drag in a window of the user's own does not turn the view too.
void cover_later_windows(UiState& ui) {
    const ImGuiWindow* first = ImGui::GetCurrentWindowRead();
    for (const ImGuiWindow* window : ImGui::GetCurrentContext()->Windows) {
        if (window->Active && window->BeginOrderWithinContext > first->BeginOrderWithinContext)
            ui.covers.push_back({{window->Pos.x, window->Pos.y}, {window->Size.x, window->Size.y}});
    }
}

}  // namespace

void draw_own_controls(UiState& ui) {
    if (!ui.application.has_controls()) return;
    ImGui::Separator();
    // As tall as they were in the last frame, and they scroll rather than push the tabs out.
    ImGui::BeginChild("controls", {0, std::min(ui.controls_height, ImGui::GetContentRegionAvail().y / 2)});
    if (ui.callbacks_must_wait()) {
        paragraph("The run and its controls wait for the comparison.");
    } else {
        call_and_tidy_up(ui.application);
        cover_later_windows(ui);
    }
    ui.controls_height = std::max(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y, 1.0F);
    ImGui::EndChild();
    ui.name_last_item("controls");
    ImGui::Separator();
    ImGui::Spacing();
}

}  // namespace motes
