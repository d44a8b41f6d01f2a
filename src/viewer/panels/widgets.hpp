#pragma once

#include "integrators/roster.hpp"
#include "viewer/fonts.hpp"
#include "viewer/ui_state.hpp"

/// Small pieces that every panel uses.
namespace motes {

bool button(UiState& ui, const std::string& label, float width = 0, const char* tip = nullptr);
bool checkbox(UiState& ui, const std::string& label, bool& value, const std::string& tip = {});
/// Changes `text`, and returns true, when the typing is finished.
bool text_field(UiState& ui, const std::string& name, std::string& text, const char* hint = "");
/// Returns the new choice.
std::optional<std::string> combo(UiState& ui, const std::string& name, const std::string& current, const Texts& choices,
                                 const Texts& tips = {});
/// Picks a system's integrator. Returns whether it changed.
bool integrator_combo(UiState& ui, System& system);
/// The integrators that the panel offers.
Roster roster_of(UiState& ui);

void tooltip(const std::string& text);
void paragraph(const std::string& text, ImU32 color = theme::faint_text);
/// Which columns it takes from its file, if it has one.
void paragraph_on_points(const Generator& generator);
void heading(const std::string& text);
/// The left half of a row. The next item fills the right.
void row_label(const std::string& text, const std::string& tip = {});
/// The width of each of `count` items that share a row.
float share_of_row(int count);

/// Opens an ImGui window without decoration, fixed to a rectangle. ImGui::End() must follow.
void begin_fixed_window(const char* name, const Rectangle& place);

/// A row that edits one parameter, built from its table entry. Returns whether the value changed.
bool edit_parameter(UiState& ui, Settings& settings, std::string_view key);
/// The same for a key of the view.
void edit_view(UiState& ui, std::string_view key);
/// Rows for all parameters: the type's own first, then a folding section for each group.
bool edit_settings(UiState& ui, Settings& settings);

}  // namespace motes
