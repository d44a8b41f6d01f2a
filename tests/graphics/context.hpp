#pragma once

#include "gl/headless.hpp"
#include "gpu/gpu_backend.hpp"
#include "support.hpp"

namespace motes {

/// Gives each test an OpenGL context, and fails it on any error that the driver reports.
class GraphicsTest : public testing::Test {
protected:
    GraphicsTest() {
        if (!can.has_compute) return;
        glEnable(GL_DEBUG_OUTPUT);
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        glDebugMessageCallback(
            [](GLenum, GLenum type, GLuint, GLenum, GLsizei, const GLchar* message, const void*) {
                if (type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR) ADD_FAILURE() << message;
            },
            nullptr);
    }

    const gl::HeadlessContext context;
    const gl::Capabilities& can = context.capabilities();
    std::shared_ptr<GpuBackend> gpu = std::make_shared<GpuBackend>(can, BackendChoice::gpu);
};

}  // namespace motes
