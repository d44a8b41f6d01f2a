#include "render/renderer.hpp"

#include <glm/glm.hpp>

#include "render/drawing_trial.hpp"
#include "render/guides.hpp"

namespace motes {
namespace {

/// The light that tone mapping turns back into the background's colour.
glm::vec3 background_light(const Pass& pass) {
    if (pass.plain) return glm::vec3(0);
    const ViewKeys view = pass.frame.view.keys();
    const Vec3 color = glm::min(view.background, 0.995);
    return -glm::log(1.0 - color * color) / view.exposure;
}

std::string describe(const TechniqueFailure& failure) {
    constexpr std::array instead{"small particles are drawn in a slower way", "particles are sorted on the CPU",
                                 "there is no bloom", "the look is plain"};
    return instead.at(static_cast<std::size_t>(failure.technique)) + std::string(": ") + failure.what();
}

}  // namespace

gl::Viewport pane_of(const gl::Viewport& viewport, std::size_t index, std::size_t panes) {
    const auto count = static_cast<int>(panes);
    const int columns = count <= 3 ? count : static_cast<int>(std::ceil(std::sqrt(count)));
    const glm::ivec2 grid(columns, (count + columns - 1) / columns);
    const glm::ivec2 cell(static_cast<int>(index) % columns, grid.y - 1 - static_cast<int>(index) / columns);
    // All of one size, with a line between them.
    const glm::ivec2 size = (viewport.size - (grid - 1)) / grid;
    return {viewport.framebuffer, viewport.corner + cell * (size + 1), size};
}

void Renderer::draw(const Frame& frame, const Camera& camera, const gl::Viewport& viewport, float ui_scale,
                    std::size_t panes) {
    glBindVertexArray(no_attributes_.name());
    glDisable(GL_SCISSOR_TEST);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    const Techniques before = techniques_;
    Texts fallbacks;
    for (bool drawn = false; !drawn;) {
        try {
            const bool plain = frame.view.keys().look == "plain" || !techniques_.allow(Technique::rich_look);
            if (!plain && !is_trusted_) try_out_drawing(can_, techniques_);
            const auto work = [&] { draw_panes(frame, camera, viewport, ui_scale, panes, plain); };
            plain ? work() : rely_on(Technique::rich_look, work);
            is_trusted_ |= !plain;
            drawn = true;
        } catch (const TechniqueFailure& failure) {
            techniques_.rule_out(failure.technique);
            fallbacks.push_back(describe(failure));
        } catch (const RunError&) {
            techniques_ = before;  // they were not to blame
            throw;
        }
    }
    for (const std::string& fallback : fallbacks) {
        if (on_fallback_) on_fallback_(fallback);
    }
}

void Renderer::draw_panes(const Frame& frame, const Camera& camera, const gl::Viewport& viewport, float ui_scale,
                          std::size_t panes, bool plain) {
    particles_.begin(frame);
    for (std::size_t i = 0; i < panes; ++i) {
        const gl::Viewport pane = pane_of(viewport, i, panes);
        if (pane.size.x <= 0 || pane.size.y <= 0) return;
        const Pass pass{programs_, can_, techniques_, frame, camera, pane.size, ui_scale, plain};
        draw_light(pass, frame.layers.size() * i / panes, frame.layers.size() * (i + 1) / panes);
        composite(pass, pane);
    }
    gl::check_errors();
}

void Renderer::draw_light(const Pass& pass, std::size_t first, std::size_t end) {
    const Frame& frame = pass.frame;
    const Guides guides(*frame.scene, frame.view, pass.camera, frame.pointer);
    const auto is_solid = [&](std::size_t i) { return pass.plain || frame.scene->systems[i].keys().shape == "sphere"; };
    bool has_depth = !guides.solid.indices.empty();
    for (std::size_t i = first; i < end; ++i) has_depth |= is_solid(i) || !frame.layers[i].surface.indices.empty();

    light_.use(pass.size);
    const glm::vec3 background = background_light(pass);
    glClearColor(background.r, background.g, background.b, 1);
    glDepthMask(GL_TRUE);
    glClear(GL_COLOR_BUFFER_BIT | (has_depth ? GL_DEPTH_BUFFER_BIT : 0));
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    // As in the course, the first drawn wins a tie.
    glDepthFunc(has_depth ? GL_LESS : GL_ALWAYS);

    draw_mesh(pass, guides.solid);
    for (std::size_t i = first; i < end; ++i) {
        draw_mesh(pass, frame.layers[i].surface);
        if (is_solid(i)) particles_.draw(pass, i, nullptr);
        if (pass.plain) draw_lines(pass, frame.layers[i].lines);
    }
    glDepthMask(GL_FALSE);
    draw_lines(pass, guides.lines);
    for (std::size_t i = first; i < end && !pass.plain; ++i) {
        draw_lines(pass, frame.layers[i].lines);
        if (!is_solid(i)) particles_.draw(pass, i, has_depth ? &light_.depth : nullptr);
    }
    particles_.finish(pass);
    draw_mesh(pass, guides.translucent);
    glDisable(GL_DEPTH_TEST);
}

void Renderer::draw_mesh(const Pass& pass, const Mesh& mesh) {
    if (mesh.indices.empty()) return;
    pass.use("mesh.glsl");
    vertices_.assign(mesh.vertices);
    indices_.assign(mesh.indices);
    glBindVertexArray(mesh_attributes_.name());
    glBindBuffer(GL_ARRAY_BUFFER, vertices_.name());
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.name());
    for (GLuint attribute = 0; attribute < 3; ++attribute) {
        glEnableVertexAttribArray(attribute);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
        const auto* offset = reinterpret_cast<void*>(attribute * sizeof(glm::vec3));
        glVertexAttribPointer(attribute, attribute < 2 ? 3 : 4, GL_FLOAT, GL_FALSE, sizeof(Mesh::Vertex), offset);
    }
    glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(mesh.indices.size()), GL_UNSIGNED_INT, nullptr);
    glBindVertexArray(no_attributes_.name());
}

void Renderer::draw_lines(const Pass& pass, std::span<const Segment> lines) {
    const std::size_t most = can_.buffer_words / (sizeof(Segment) / 4);
    for (std::size_t first = 0; first < lines.size(); first += most) {
        const auto batch = lines.subspan(first, std::min(most, lines.size() - first));
        segments_.assign(batch);
        segments_.bind_texels(0, GL_RGBA32F);
        pass.use("lines.glsl");
        glDrawArrays(pass.plain ? GL_LINES : GL_TRIANGLES, 0,
                     static_cast<GLsizei>(batch.size() * (pass.plain ? 2 : 6)));
    }
}

void Renderer::composite(const Pass& pass, const gl::Viewport& viewport) {
    const ViewKeys view = pass.frame.view.keys();
    const bool glows = !pass.plain && view.bloom > 0 && techniques_.allow(Technique::bloom);
    if (glows) {
        const glm::vec3 background = background_light(pass);
        const float threshold = 0.06F + std::max({background.r, background.g, background.b});
        rely_on(Technique::bloom, [&] { bloom_.blur(programs_, light_, threshold).bind(1); });
    }
    viewport.use();
    glDisable(GL_BLEND);
    light_.color.bind(0);
    const gl::Program& program = pass.use("composite.glsl", glows ? "#define BLOOM\n" : "");
    program.set("glow", 1);
    program.set("exposure", view.exposure);
    program.set("bloom", view.bloom);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace motes
