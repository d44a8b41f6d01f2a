#pragma once

#include <imgui.h>

#include "analysis/plot.hpp"

namespace motes {

/// Draws a plot as one ImGui item, with the nearest value on hover. `view` gives the palette.
void draw_plot(const Plot& plot, ImVec2 size, const View& view);

}  // namespace motes
