#include "viewer/offscreen_renderer.hpp"

#include <fmt/format.h>
#include <imgui_impl_opengl3.h>

#include "motes/limits.hpp"
#include "platform/memory.hpp"
#include "viewer/legend.hpp"
#include "viewer/plot_widget.hpp"

namespace motes {

gl::Viewport OffscreenRenderer::clear(glm::ivec2 size) {
    const int most = std::min(limits::image_side, renderer_.capabilities().image_side);
    if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > most) {
        throw InputError(fmt::format("each side of a picture must be from 1 to {} pixels", most));
    }
    if (!memory_allows(64.0 * size.x * size.y))
        throw RunError(fmt::format("there is no memory for a picture of {}x{}", size.x, size.y));
    target_.use(size);
    const ImVec4 rule = ImGui::ColorConvertU32ToFloat4(theme::rule);
    glClearColor(rule.x, rule.y, rule.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    return {target_.framebuffer(), {0, 0}, size};
}

void OffscreenRenderer::overlay(const gl::Viewport& viewport, float scale, const std::function<void()>& draw) {
    ImGuiContext* window_context = ImGui::GetCurrentContext();
    if (std::exchange(interface_scale_, scale) != scale) interface_.emplace(Scaling{1, scale});
    interface_->use();
    ImGui::GetIO().DisplaySize = {static_cast<float>(viewport.size.x), static_cast<float>(viewport.size.y)};
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
    draw();
    ImGui::Render();
    viewport.use();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    ImGui::SetCurrentContext(window_context);
}

Image OffscreenRenderer::photograph(const Frame& frame, const Camera& camera, glm::ivec2 size, std::size_t panes) {
    const gl::Viewport viewport = clear(size);
    // The plain look is measured in pixels, and holds nothing that the course's own pictures do not.
    const bool plain = frame.view.keys().look == "plain";
    const float scale = plain ? 1 : std::clamp(static_cast<float>(std::min(size.x, size.y)) / 800, 1.0F, 6.0F);
    renderer_.draw(frame, camera, viewport, scale, panes);
    if (panes > 1 || (!plain && needs_legend(frame))) {
        overlay(viewport, scale, [&] { draw_legend(frame, panes, {0, 0}, ImGui::GetIO().DisplaySize); });
    }
    Image image = viewport.read();
    for (std::size_t i = 3; i < image.pixels.size(); i += 4) image.pixels[i] = 255;
    return image;
}

Image OffscreenRenderer::chart(const std::vector<Plot>& plots, const View& view) {
    constexpr glm::ivec2 each(800, 640);
    const gl::Viewport viewport = clear({each.x * static_cast<int>(plots.size()), each.y});
    overlay(viewport, 1.25, [&] {
        ImGui::SetNextWindowPos({0, 0});
        ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
        ImGui::Begin("chart", nullptr, ImGuiWindowFlags_NoDecoration);
        const ImVec2 room = ImGui::GetContentRegionAvail();
        const float gap = ImGui::GetStyle().ItemSpacing.x;
        for (const Plot& plot : plots) {
            draw_plot(plot, {(room.x + gap) / static_cast<float>(plots.size()) - gap, room.y}, view);
            ImGui::SameLine();
        }
        ImGui::End();
    });
    return viewport.read();
}

}  // namespace motes
