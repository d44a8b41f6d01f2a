#include "gl/readback.hpp"

namespace motes::gl {

void Readback::request(const Buffer& source, std::size_t bytes) {
    reserve(bytes);
    staging_.copy(source, bytes);
    fence_.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
    glFlush();
}

void Readback::wait() {
    // A device that has been reset may never answer.
    constexpr GLuint64 nanoseconds_between_checks = 100'000'000;
    while (fence_ && glClientWaitSync(fence_.get(), 0, nanoseconds_between_checks) == GL_TIMEOUT_EXPIRED)
        check_errors();
    fence_.reset();
}

}  // namespace motes::gl
