#pragma once

#include <string>
#include <string_view>

namespace motes {

/// Has the fonts load these letters, from the next frame on.
void load_letters_of(std::string_view text);
/// Does that, and returns `text` in a form that ImGui shows whole, where "##" would end a label. For all text that may
/// come from a user.
std::string literal(std::string_view text);
/// How many letters have been added so.
std::size_t letters_in_use();

/// Fills the current ImGui context with a text font and a heading font: Roboto, and the system's for what that lacks.
void load_fonts(float scale);

}  // namespace motes
