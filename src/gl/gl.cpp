#include "gl/gl.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "motes/error.hpp"
#include "platform/memory.hpp"

namespace motes::gl {
namespace {

// From the extensions KHR_robustness and NVX_gpu_memory_info.
constexpr GLenum context_lost = 0x0507;
constexpr GLenum free_kilobytes = 0x9049;

/// Null where the driver cannot tell of a reset.
GLenum(GLAD_API_PTR* reset_status)() = nullptr;

bool has_extension(std::string_view name) {
    GLint count = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; ++i) {
        if (reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, i)) == name) return true;
    }
    return false;
}

std::size_t limit(GLenum name) {
    GLint64 value = 0;
    glGetInteger64v(name, &value);
    return static_cast<std::size_t>(value);
}

}  // namespace

Capabilities load(GLADloadfunc loader) {
    // All contexts share one table of functions, which pass each call on to the thread's own.
    static std::mutex loading;
    const std::lock_guard lock(loading);
    if (gladLoadGL(loader) < GLAD_MAKE_VERSION(3, 3)) throw RunError("Motes needs OpenGL 3.3 or later");
    Capabilities can;
    can.renderer = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
    for (const char* name : {"llvmpipe", "softpipe", "SwiftShader", "Software"}) {
        can.is_software |= can.renderer.find(name) != std::string::npos;
    }
    can.version = reinterpret_cast<const char*>(glGetString(GL_VERSION));
    can.reports_memory = !can.is_software && has_extension("GL_NVX_gpu_memory_info");
    reset_status = reinterpret_cast<decltype(reset_status)>(
        has_extension("GL_ARB_robustness") ? loader("glGetGraphicsResetStatusARB") : nullptr);
    can.has_compute = GLAD_GL_VERSION_4_3 != 0;
    can.buffer_words = limit(GL_MAX_TEXTURE_BUFFER_SIZE);
    can.image_side = static_cast<int>(std::min(limit(GL_MAX_TEXTURE_SIZE), limit(GL_MAX_RENDERBUFFER_SIZE)));
    if (can.has_compute) {
        can.buffer_words = std::min(can.buffer_words, limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE) / 4);
        GLint groups = 0;
        glGetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, 0, &groups);
        can.work_groups = groups;
    }
    return can;
}

void check_errors() {
    const GLenum error = glGetError();
    if (error == context_lost || (reset_status != nullptr && reset_status() != GL_NO_ERROR))
        throw RunError("the graphics driver was reset, and lost all that it held; try --backend cpu");
    if (error == GL_NO_ERROR) return;
    for (int others = 0; others < 8 && glGetError() != GL_NO_ERROR; ++others) {
    }
    if (error == GL_OUT_OF_MEMORY)
        throw RunError("the graphics device is out of memory; use fewer particles or a smaller picture");
    throw RunError(fmt::format("OpenGL error {:#x}", error));
}

bool has_room_for(const Capabilities& can, double bytes) {
    return (can.reports_memory && bytes <= 1024 * static_cast<double>(limit(free_kilobytes))) || memory_allows(bytes);
}

}  // namespace motes::gl
