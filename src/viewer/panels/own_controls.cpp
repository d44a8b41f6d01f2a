#include <imgui.h>
#include <imgui_internal.h>

#include "viewer/panels/panels.hpp"
#include "viewer/panels/widgets.hpp"

namespace motes {
namespace {

/// Ends whatever the user's code had begun in `window` and left open, as it does when it throws.
void end_what_is_open(const ImGuiWindow* window) {
    for (ImGuiContext& context = *ImGui::GetCurrentContext();;) {
#if IMGUI_VERSION_NUM < 19123
        ImGui::ErrorCheckEndWindowRecover(nullptr);
#else
        context.IO.ConfigErrorRecoveryEnableAssert = false;
        ImGui::ErrorRecoveryTryToRecoverWindowState(&context.CurrentWindowStack.back().StackSizesInBegin);
#endif
        if (context.CurrentWindow == window) return;
        (context.CurrentWindow->Flags & ImGuiWindowFlags_ChildWindow) != 0 ? ImGui::EndChild() : ImGui::End();
    }
}

/// So that a drag in a window of the user's own does not turn the view too.
void cover_windows_after(UiState& ui, const ImGuiWindow* first) {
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
    const ImGuiWindow* window = ImGui::GetCurrentWindow();
    if (ui.callbacks_must_wait()) {
        paragraph("The run and its controls wait for the comparison.");
    } else {
        ui.application.call_on_controls();
        end_what_is_open(window);
        cover_windows_after(ui, window);
    }
    ui.controls_height = std::max(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y, 1.0F);
    ImGui::EndChild();
    ui.name_last_item("controls");
    ImGui::Separator();
    ImGui::Spacing();
}

}  // namespace motes
