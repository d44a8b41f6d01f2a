#pragma once

#include "render/pass.hpp"

namespace motes {

/// Draws particles smaller than a pixel by integer atomics in a compute shader, far faster than the rasteriser can.
class Splatter {
public:
    /// With the program of shaders/splat.comp in use. Leaves the larger particles listed in large(), and the command
    /// to draw them bound as the indirect buffer.
    void splat(const Pass& pass, const gl::Program& program, const Block& block);
    const gl::Buffer& large() const { return large_; }
    /// Adds the light gathered so far to the picture being drawn.
    void resolve(const Pass& pass);
    void discard() { holds_light_ = false; }

private:
    gl::Buffer sums_;
    gl::Buffer carries_;
    gl::Buffer overflow_;
    gl::Buffer large_;
    gl::Buffer command_;
    bool holds_light_ = false;
};

}  // namespace motes
