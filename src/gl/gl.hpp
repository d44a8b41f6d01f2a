#pragma once

#include <glad/gl.h>

#include <functional>
#include <string>

namespace motes::gl {

/// What the current context can do.
struct Capabilities {
    std::string renderer;
    std::string version;  ///< Of OpenGL and the driver.
    bool is_software = false;
    bool reports_memory = false;
    bool has_compute = false;      ///< OpenGL 4.3.
    std::size_t buffer_words = 0;  ///< In a buffer that shaders read, as storage or as a texture.
    std::size_t work_groups = 0;   ///< On one axis.
    int image_side = 0;
};

/// Is told what a device has failed at, and what is done instead.
using Notify = std::function<void(const std::string&)>;

/// Loads the functions of the current context. Throws RunError below OpenGL 3.3.
Capabilities load(GLADloadfunc loader);

/// Throws RunError if any call has failed since the last check, or the driver has been reset.
void check_errors();

/// Whether this much more fits in the device's own memory or else in the machine's, into which drivers spill. They
/// grant an allocation that fits in neither, and the system then kills a process.
bool has_room_for(const Capabilities& can, double bytes);

}  // namespace motes::gl
