#pragma once

#include <vector>

#include "gl/gl.hpp"

/// The graphics devices of this machine. Looking at one starts a context on it, so no other may be current.
namespace motes::gl {

struct Device {
    std::size_t number;
    void* handle;  ///< EGL's.
    Capabilities capabilities;
};

/// All that EGL knows. This starts none of them.
std::vector<void*> device_handles();

/// Those that offer OpenGL 3.3.
std::vector<Device> list_devices();

/// `wish`, or if that is empty the variable MOTES_DEVICE.
std::string device_wish(const std::string& wish);

/// By its number or a part of its name; with no wish, the first card, or else the software renderer. Throws InputError
/// if none fits the wish, and RunError if there is none at all.
Device choose_device(const std::string& wish);

/// A window gets its device from the desktop. This sets the variables by which drivers are asked for another.
void offload_windows_to(const Device& device);

}  // namespace motes::gl
