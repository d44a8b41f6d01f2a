#pragma once

#include "viewer/ui_state.hpp"

/// Each draws one part of the interface. Those at an edge take their room from `ui.picture`.
namespace motes {

void draw_side_panel(UiState& ui);
void draw_own_controls(UiState& ui);
void draw_view_tab(UiState& ui);
void draw_lab_tab(UiState& ui);
void draw_edit_tab(UiState& ui);
void draw_scenes_tab(UiState& ui);
void draw_timeline_bar(UiState& ui);
void draw_plot_strip(UiState& ui);
void draw_comparison(UiState& ui);
void draw_overlays(UiState& ui);

}  // namespace motes
