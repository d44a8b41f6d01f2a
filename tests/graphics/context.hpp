#pragma once

#include "gl/headless.hpp"
#include "gpu/gpu_backend.hpp"
#include "support.hpp"

namespace motes {

/// Gives each test an OpenGL context, and fails it on any error that the driver reports. With MOTES_DRIVER_MESSAGES
/// set, it prints the driver's other messages too, such as those on speed.
class GraphicsTest : public testing::Test {
protected:
    GraphicsTest() {
        if (!can.has_compute) return;
        glEnable(GL_DEBUG_OUTPUT);
        glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr, GL_TRUE);
        glDebugMessageCallback(take_message, nullptr);
    }

    /// What `auto` would see on a graphics card.
    gl::Capabilities as_card() const {
        gl::Capabilities card = can;
        card.is_software = false;
        return card;
    }

    const gl::HeadlessContext context{"", true};
    const gl::Capabilities& can = context.capabilities();
    std::shared_ptr<GpuBackend> gpu = std::make_shared<GpuBackend>(can, BackendChoice::gpu);
    Texts fallbacks;
    const gl::Notify note_fallback = [this](const std::string& text) { fallbacks.push_back(text); };

private:
    /// A refused shader is thrown as well, and some tests bring one about.
    static void take_message(GLenum source, GLenum type, GLuint /*id*/, GLenum /*severity*/, GLsizei /*length*/,
                             const GLchar* message, const void* /*user*/) {
        const bool is_fault = type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR;
        if (is_fault && source != GL_DEBUG_SOURCE_SHADER_COMPILER) ADD_FAILURE() << message;
        if (std::getenv("MOTES_DRIVER_MESSAGES") != nullptr) fmt::print("driver message: {}\n", message);
    }
};

}  // namespace motes
