#pragma once

#include "analysis/plot.hpp"
#include "render/renderer.hpp"
#include "viewer/theme.hpp"

namespace motes {

/// Makes pictures off screen, in the current OpenGL context, with the renderer and legend that the window uses.
class OffscreenRenderer {
public:
    explicit OffscreenRenderer(Renderer& renderer) : renderer_(renderer) {}

    Image photograph(const Frame& frame, const Camera& camera, glm::ivec2 size, std::size_t panes = 1);
    /// Side by side.
    Image chart(const std::vector<Plot>& plots, const View& view);

private:
    gl::Viewport clear(glm::ivec2 size);
    void overlay(const gl::Viewport& viewport, float scale, const std::function<void()>& draw);

    Renderer& renderer_;
    gl::Target target_{GL_RGBA8, false};
    std::optional<Interface> interface_;
    float interface_scale_ = 0;
};

}  // namespace motes
