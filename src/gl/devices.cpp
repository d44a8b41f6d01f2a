#include "gl/devices.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "gl/headless.hpp"
#include "io/text.hpp"
#include "motes/error.hpp"
#include "platform/machine.hpp"

namespace motes::gl {
namespace {

/// Stops after the first that is `enough`, since starting a context may wake a sleeping card.
std::vector<Device> devices_until(const std::function<bool(const Device&)>& enough) {
    std::vector<Device> devices;
    for (void* handle : device_handles()) {
        try {
            devices.push_back({devices.size(), handle, HeadlessContext(handle, false).capabilities()});
        } catch (const RunError&) {
            continue;  // such as Mesa's entry for a card that only its maker's driver can run
        }
        if (enough(devices.back())) break;
    }
    return devices;
}

/// As Mesa spells it, such as pci-0000_01_00_0.
std::string bus_address(const Device& device) {
    const auto query = reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(eglGetProcAddress("eglQueryDeviceStringEXT"));
    const char* node = query != nullptr ? query(device.handle, EGL_DRM_DEVICE_FILE_EXT) : nullptr;
    if (node == nullptr) return {};
    std::string address = pci_address(node);
    std::ranges::replace_if(
        address, [](char c) { return c == ':' || c == '.'; }, '_');
    return "pci-" + address;
}

}  // namespace

std::vector<void*> device_handles() {
    const auto query_devices = reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    std::vector<EGLDeviceEXT> handles(32);
    EGLint count = 0;
    if (query_devices != nullptr) query_devices(static_cast<EGLint>(handles.size()), handles.data(), &count);
    handles.resize(count);
    return handles;
}

std::vector<Device> list_devices() {
    return devices_until([](const Device&) { return false; });
}

std::string device_wish(const std::string& wish) {
    const char* variable = std::getenv("MOTES_DEVICE");
    return wish.empty() && variable != nullptr ? variable : wish;
}

Device choose_device(const std::string& given) {
    const std::string wish = device_wish(given);
    // A longer number, such as 4090, is part of a name.
    const std::optional<double> number = wish.size() <= 2 ? parse_number(wish) : std::nullopt;
    const auto fits = [&](const Device& device) {
        if (wish.empty()) return !device.capabilities.is_software;
        if (number) return *number == static_cast<double>(device.number);
        return lower_case(device.capabilities.renderer).find(lower_case(wish)) != std::string::npos;
    };
    const std::vector<Device> devices = devices_until(fits);
    if (devices.empty())
        throw RunError("no EGL device offers OpenGL 3.3; on Debian, install libegl-mesa0 and libgl1-mesa-dri");
    if (fits(devices.back())) return devices.back();
    if (wish.empty()) return devices.front();
    std::string message = fmt::format("there is no graphics device '{}'. This machine has:", wish);
    for (const Device& device : devices)
        message += fmt::format("\n  {}  {}", device.number, device.capabilities.renderer);
    throw InputError(message);
}

void offload_windows_to(const Device& device) {
    const bool is_nvidias = device.capabilities.version.find("NVIDIA") != std::string::npos;
    set_environment_variable("__GLX_VENDOR_LIBRARY_NAME", is_nvidias ? "nvidia" : "mesa");
    if (is_nvidias) {
        set_environment_variable("__NV_PRIME_RENDER_OFFLOAD", "1");
    } else if (device.capabilities.is_software) {
        set_environment_variable("LIBGL_ALWAYS_SOFTWARE", "1");
    } else if (const std::string address = bus_address(device); !address.empty()) {
        set_environment_variable("DRI_PRIME", address.c_str());
    }
}

}  // namespace motes::gl
