#pragma once

#include "gl/gl.hpp"

namespace motes::gl {

/// Whether the machine shows a graphics card at all. Far quicker than starting a context to find a software renderer.
bool has_graphics_device();

/// An OpenGL context that needs no display, on the first EGL device that gives one. It is current while it lives.
class HeadlessContext {
public:
    /// Throws RunError.
    HeadlessContext();
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;
    ~HeadlessContext();

    const Capabilities& capabilities() const { return capabilities_; }

private:
    bool try_device(void* device);

    void* display_ = nullptr;
    void* context_ = nullptr;
    Capabilities capabilities_;
};

}  // namespace motes::gl
