#pragma once

#include "gl/gl.hpp"

namespace motes::gl {

/// An OpenGL context that needs no display. It is current while it lives.
class HeadlessContext {
public:
    /// On the device that choose_device() finds for `wish`. A debug context reports all that the driver notices.
    explicit HeadlessContext(const std::string& wish = {}, bool debug = false);
    /// On an EGL device. Throws RunError if that has no OpenGL 3.3.
    HeadlessContext(void* device, bool debug);
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;
    ~HeadlessContext();

    const Capabilities& capabilities() const { return capabilities_; }

private:
    void* display_ = nullptr;
    void* context_ = nullptr;
    Capabilities capabilities_;
};

}  // namespace motes::gl
