#pragma once

#include "render/frame.hpp"
#include "render/techniques.hpp"

namespace motes {

/// What every drawing pass needs to know about the picture being made.
struct Pass {
    gl::Programs& programs;
    const gl::Capabilities& can;
    Techniques techniques;
    const Frame& frame;
    const Camera& camera;
    glm::ivec2 size;
    float ui_scale;
    bool plain;

    /// Puts a program in use, with the uniforms of shaders/camera.glsl set.
    const gl::Program& use(const std::string& file, const std::string& defines = {}) const {
        const gl::Program& program = programs.use(file, plain ? "#define PLAIN\n" + defines : defines);
        program.set("to_clip", glm::mat4(camera.to_clip(size)));
        program.set("to_view", glm::mat4(camera.to_view()));
        program.set("toward_camera", glm::vec3(camera.toward_camera()));
        program.set("viewport", glm::vec2(size));
        program.set("pixel_scale", camera.pixel_scale(size));
        program.set("near_w", camera.near_w());
        program.set("ui_scale", ui_scale);
        return program;
    }
};

}  // namespace motes
