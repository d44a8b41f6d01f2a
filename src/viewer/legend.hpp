#pragma once

#include <imgui.h>

#include "render/frame.hpp"

namespace motes {

/// Whether the colours of a frame stand for something. Readies the legend's letters, since a lone picture has no next
/// frame.
bool needs_legend(const Frame& frame);

/// Says what the colours mean, over the picture between two corners; and with several panes, names each.
void draw_legend(const Frame& frame, std::size_t panes, ImVec2 top_left, ImVec2 bottom_right);

}  // namespace motes
