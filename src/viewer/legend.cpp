#include "viewer/legend.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "render/colors.hpp"
#include "render/renderer.hpp"
#include "viewer/fonts.hpp"
#include "viewer/theme.hpp"

namespace motes {
namespace {

/// These draw with their top right corner at `corner`, and return the corner below them.
ImVec2 draw_names(ImVec2 corner, const Frame& frame, std::span<const System> systems) {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    std::vector<const Integrator*> integrators;
    float width = 0;
    for (const System& system : systems) {
        if (std::ranges::count(integrators, system.integrator.name, &Integrator::name) > 0) continue;
        integrators.push_back(&system.integrator);
        width = std::max(width, ImGui::CalcTextSize(system.integrator.name.c_str()).x + em(2.2));
    }
    const float left = corner.x - width;
    list.AddRectFilled({left, corner.y},
                       {corner.x, corner.y + em(0.6F + 1.25F * static_cast<float>(integrators.size()))}, theme::veil,
                       em(0.3));
    for (const Integrator* integrator : integrators) {
        list.AddCircleFilled({left + em(0.9), corner.y + em(0.95)}, em(0.32),
                             packed(integrator_color(*integrator, frame.view)));
        list.AddText({left + em(1.6), corner.y + em(0.42)}, theme::text, literal(integrator->name).c_str());
        corner.y += em(1.25);
    }
    return {corner.x, corner.y + em(1.1)};
}

template <class Color>
ImVec2 draw_scale(ImVec2 corner, const char* title, const std::string& low, const std::string& high,
                  const Color& color) {
    constexpr int pieces = 12;
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const float left = corner.x - em(10.4);
    const float width = em(9.8);
    list.AddRectFilled({left - em(0.6), corner.y}, {corner.x, corner.y + em(3.7)}, theme::veil, em(0.3));
    list.AddText({left, corner.y + em(0.3)}, theme::text, title);
    for (int i = 0; i < pieces; ++i) {
        const float from = static_cast<float>(i) / pieces;
        const float to = static_cast<float>(i + 1) / pieces;
        list.AddRectFilledMultiColor({left + from * width, corner.y + em(1.55)},
                                     {left + to * width, corner.y + em(2.2)}, packed(color(from)), packed(color(to)),
                                     packed(color(to)), packed(color(from)));
    }
    list.AddText({left, corner.y + em(2.4)}, theme::faint_text, low.c_str());
    list.AddText({left + width - ImGui::CalcTextSize(high.c_str()).x, corner.y + em(2.4)}, theme::faint_text,
                 high.c_str());
    return {corner.x, corner.y + em(4.2)};
}

}  // namespace

bool needs_legend(const Frame& frame) {
    for (const System& system : frame.scene->systems) load_letters_of(system.integrator.name);
    return frame.view.keys().color_by == "integrator" || frame.scale.is_in_use() || frame.strain_top > 0;
}

void draw_legend(const Frame& frame, std::size_t panes, ImVec2 top_left, ImVec2 bottom_right) {
    const std::span systems(frame.scene->systems);
    const std::string by = frame.view.keys().color_by;
    ImVec2 corner{bottom_right.x - em(0.8), top_left.y + em(0.8)};
    for (std::size_t i = 0; i < panes && panes > 1; ++i) {
        const gl::Viewport pane =
            pane_of({0, {0, 0}, {bottom_right.x - top_left.x, bottom_right.y - top_left.y}}, i, panes);
        const glm::vec2 far_corner = pane.corner + pane.size;
        const std::size_t each = systems.size() / panes;
        const ImVec2 below = draw_names({top_left.x + far_corner.x - em(0.8), bottom_right.y - far_corner.y + em(0.8)},
                                        frame, systems.subspan(i * each, each));
        if (i == 0) corner.y = below.y;
    }
    if (by == "integrator" && panes == 1 && !systems.empty()) corner = draw_names(corner, frame, systems);
    if (const ColorScale& scale = frame.scale; scale.is_in_use()) {
        corner = draw_scale(corner, scale.title(), fmt::format("{:g}", scale.low), fmt::format("{:g}", scale.high),
                            [&](float share) { return color_at(color_map(frame.view), share); });
    }
    if (frame.strain_top > 0) {
        draw_scale(corner, "spring strain", fmt::format("-{:g}%", 100 * frame.strain_top),
                   fmt::format("+{:g}%", 100 * frame.strain_top),
                   [](float share) { return strain_color(2 * share - 1); });
    }
}

}  // namespace motes
