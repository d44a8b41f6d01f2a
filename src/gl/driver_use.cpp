#include "gl/driver_use.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <mutex>
#include <set>
#include <utility>

#include "gl/devices.hpp"

namespace motes::gl {
namespace {

std::mutex mutex;
int users = 0;
std::set<EGLDisplay> started_here;

bool is_running(EGLDisplay display) { return eglQueryString(display, EGL_VERSION) != nullptr; }

}  // namespace

DriverUse::DriverUse() {
    const std::lock_guard lock(mutex);
    for (void* device : device_handles()) {
        EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
        if (!is_running(display)) stopped_before_.push_back(display);
    }
    ++users;
}

DriverUse::~DriverUse() {
    const std::lock_guard lock(mutex);
    --users;
    for (EGLDisplay display : stopped_before_) {
        if (is_running(display)) started_here.insert(display);
    }
}

void DriverUse::stop_drivers() {
    const std::lock_guard lock(mutex);
    if (users > 0) return;
    for (EGLDisplay display : std::exchange(started_here, {})) eglTerminate(display);
}

}  // namespace motes::gl
