#pragma once

#include <memory>

#include "gl/context.hpp"
#include "gl/gl.hpp"

namespace motes::gl {

/// An OpenGL context that needs no display.
class DeviceContext final : public Context {
public:
    /// On an EGL device. A debug context reports all that the driver notices. Throws RunError below OpenGL 3.3.
    explicit DeviceContext(void* device, bool debug = false);

    const Capabilities& capabilities() const { return capabilities_; }

private:
    void bind() override;
    void unbind() override;

    void* display_;
    std::shared_ptr<void> context_;
    Capabilities capabilities_;
};

/// One that is current while it lives.
class HeadlessContext {
public:
    /// On the device that choose_device() finds for `wish`.
    explicit HeadlessContext(const std::string& wish = {}, bool debug = false);
    HeadlessContext(void* device, bool debug) : context_(device, debug) {}

    const Capabilities& capabilities() const { return context_.capabilities(); }

private:
    DeviceContext context_;
    Current current_{&context_};
};

}  // namespace motes::gl
