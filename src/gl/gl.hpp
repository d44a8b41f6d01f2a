#pragma once

#include <glad/gl.h>

#include <string>

namespace motes::gl {

/// What the current context can do.
struct Capabilities {
    std::string renderer;
    bool is_software = false;
    bool has_compute = false;      ///< OpenGL 4.3.
    std::size_t buffer_words = 0;  ///< In a buffer that shaders read, as storage or as a texture.
    std::size_t work_groups = 0;   ///< On one axis.
    int image_side = 0;
};

/// Loads the functions of the current context. Throws RunError below OpenGL 3.3.
Capabilities load(GLADloadfunc loader);

/// Throws RunError if any call has failed since the last check.
void check_errors();

}  // namespace motes::gl
