#include "gl/headless.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>

#include "gl/devices.hpp"
#include "motes/error.hpp"

namespace motes::gl {
namespace {

EGLContext create_context(EGLDisplay display, bool debug) {
    for (const EGLint major : {4, 3}) {
        for (const bool tells_of_resets : {true, false}) {
            const std::array<EGLint, 11> attributes{
                EGL_CONTEXT_MAJOR_VERSION,
                major,
                EGL_CONTEXT_MINOR_VERSION,
                3,
                EGL_CONTEXT_OPENGL_PROFILE_MASK,
                EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                EGL_CONTEXT_OPENGL_DEBUG,
                debug ? EGL_TRUE : EGL_FALSE,
                tells_of_resets ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY : EGL_NONE,
                EGL_LOSE_CONTEXT_ON_RESET,
                EGL_NONE};
            EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
            if (context != EGL_NO_CONTEXT) return context;
        }
    }
    return EGL_NO_CONTEXT;
}

}  // namespace

DeviceContext::DeviceContext(void* device, bool debug)
    : display_(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr)) {
    const bool is_ready =
        eglInitialize(display_, nullptr, nullptr) == EGL_TRUE && eglBindAPI(EGL_OPENGL_API) == EGL_TRUE;
    if (EGLContext made = is_ready ? create_context(display_, debug) : EGL_NO_CONTEXT) {
        // The display stays initialised: it belongs to the whole process, and another context may be using it.
        context_.reset(made, [display = display_](EGLContext context) { eglDestroyContext(display, context); });
    }
    const Current current(this);
    if (eglGetCurrentContext() == EGL_NO_CONTEXT) throw RunError("the graphics device offers no OpenGL 3.3");
    capabilities_ = load(eglGetProcAddress);
}

void DeviceContext::bind() {
    eglBindAPI(EGL_OPENGL_API);  // each thread has its own choice
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_.get());
}

void DeviceContext::unbind() { eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT); }

HeadlessContext::HeadlessContext(const std::string& wish, bool debug)
    : HeadlessContext(choose_device(wish).handle, debug) {}

}  // namespace motes::gl
