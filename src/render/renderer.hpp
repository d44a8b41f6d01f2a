#pragma once

#include "render/bloom.hpp"
#include "render/particle_pass.hpp"

namespace motes {

/// Draws frames into any framebuffer. It knows no window.
class Renderer {
public:
    /// `on_fallback` is told why, when the driver fails at a technique and pictures are drawn without it.
    explicit Renderer(gl::Capabilities capabilities, gl::Notify on_fallback = {})
        : can_(std::move(capabilities)), on_fallback_(std::move(on_fallback)), is_trusted_(can_.is_software) {}

    /// With several panes, the systems are split evenly among them and all share the camera. Throws RunError.
    void draw(const Frame& frame, const Camera& camera, const gl::Viewport& viewport, float ui_scale = 1,
              std::size_t panes = 1);

    const gl::Capabilities& capabilities() const { return can_; }
    /// The light of the last pane, before bloom and tone mapping.
    const gl::Target& light() const { return light_; }

private:
    void draw_panes(const Frame& frame, const Camera& camera, const gl::Viewport& viewport, float ui_scale,
                    std::size_t panes, bool plain);
    void draw_light(const Pass& pass, std::size_t first, std::size_t end);
    void draw_mesh(const Pass& pass, const Mesh& mesh);
    void draw_lines(const Pass& pass, std::span<const Segment> lines);
    void composite(const Pass& pass, const gl::Viewport& viewport);

    gl::Capabilities can_;
    gl::Notify on_fallback_;
    Techniques techniques_;
    bool is_trusted_;  ///< Its techniques have been tried out, or it is the software renderer that the tests run on.
    gl::Programs programs_;
    gl::Target light_{GL_RGBA32F, true};  ///< Half floats would stop counting after a few thousand dim particles.
    Bloom bloom_;
    ParticlePass particles_;
    gl::VertexArray no_attributes_;
    gl::VertexArray mesh_attributes_;
    gl::Buffer vertices_;
    gl::Buffer indices_;
    gl::Buffer segments_;
};

/// The part of a viewport that one of several panes takes.
gl::Viewport pane_of(const gl::Viewport& viewport, std::size_t index, std::size_t panes);

}  // namespace motes
