#pragma once

#include "gl/objects.hpp"
#include "gl/program.hpp"

namespace motes {

/// The glow around bright light, from a chain of ever smaller pictures.
class Bloom {
public:
    /// Changes the framebuffer and blending. Light below `threshold` does not glow.
    const gl::Texture& blur(gl::Programs& programs, const gl::Target& light, float threshold);

private:
    std::vector<gl::Target> levels_;
};

}  // namespace motes
