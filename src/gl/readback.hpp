#pragma once

#include <memory>

#include "gl/objects.hpp"

namespace motes::gl {

/// The one way that a buffer comes back to the CPU: copied to a staging buffer, which is read later. Reading the buffer
/// itself would wait for all drawing since, and lets a driver move it to main memory for good.
class Readback {
public:
    /// Throws RunError.
    void reserve(std::size_t bytes) { staging_.reserve(bytes, GL_STREAM_READ); }
    /// Asks for the first bytes of `source`, as they are after the commands so far.
    void request(const Buffer& source, std::size_t bytes);

    /// Waits for the last request, and for no command after it. Throws RunError.
    template <class T>
    void read(std::span<T> values, std::size_t first = 0) {
        wait();
        glBindBuffer(GL_COPY_READ_BUFFER, staging_.name());
        glGetBufferSubData(GL_COPY_READ_BUFFER, first * sizeof(T), values.size_bytes(), values.data());
        check_errors();
    }

private:
    struct DeleteFence {
        void operator()(GLsync fence) const { glDeleteSync(fence); }
    };

    void wait();

    Buffer staging_;
    std::unique_ptr<std::remove_pointer_t<GLsync>, DeleteFence> fence_;
};

}  // namespace motes::gl
