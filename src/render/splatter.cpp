#include "render/splatter.hpp"

namespace motes {

void Splatter::splat(const Pass& pass, const gl::Program& program, const Block& block) {
    if (!std::exchange(holds_light_, true)) {
        overflow_.reserve(sizeof(GLuint));
        for (gl::Buffer* buffer : {&sums_, &carries_}) buffer->reserve(3 * sizeof(GLuint) * pass.size.x * pass.size.y);
        for (const gl::Buffer* buffer : {&sums_, &carries_, &overflow_}) buffer->zero();
    }
    command_.assign(std::array<GLuint, 4>{0, 1, 0, 0});
    block.bind(program);
    large_.reserve(block.capacity * sizeof(GLuint));
    large_.bind_storage(1);
    sums_.bind_storage(2);
    carries_.bind_storage(3);
    overflow_.bind_storage(4);
    command_.bind_storage(5);
    // It reads the picture's depth, which is undefined while that is attached to the framebuffer in use.
    GLint picture = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &picture);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    program.run(block.used);
    glBindFramebuffer(GL_FRAMEBUFFER, picture);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, command_.name());
}

void Splatter::resolve(const Pass& pass) {
    if (!std::exchange(holds_light_, false)) return;
    pass.programs.use("resolve.glsl").set("width", pass.size.x);
    glDisable(GL_DEPTH_TEST);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glEnable(GL_DEPTH_TEST);
}

}  // namespace motes
