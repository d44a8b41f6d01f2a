#include "gl/objects.hpp"

#include <algorithm>

namespace motes::gl {

void Texture::allocate(GLenum format, glm::ivec2 size, const void* pixels) const {
    bind(0);
    const GLenum channels = format == GL_DEPTH_COMPONENT24 ? GL_DEPTH_COMPONENT : GL_RGBA;
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), size.x, size.y, 0, channels, GL_UNSIGNED_BYTE, pixels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    check_errors();
}

void Texture::bind(int unit, GLenum target) const {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, name());
}

void Buffer::reserve(std::size_t bytes, GLenum usage) {
    if (bytes <= bytes_) return;
    bytes_ = 0;
    glBindBuffer(GL_COPY_WRITE_BUFFER, name());
    glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, usage);
    check_errors();
    bytes_ = bytes;
}

void Buffer::copy(const Buffer& source, std::size_t bytes, std::size_t from, std::size_t to) const {
    glBindBuffer(GL_COPY_READ_BUFFER, source.name());
    glBindBuffer(GL_COPY_WRITE_BUFFER, name());
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(from),
                        static_cast<GLintptr>(to), static_cast<GLsizeiptr>(bytes));
}

void Buffer::zero() const {
    glBindBuffer(GL_COPY_WRITE_BUFFER, name());
    glClearBufferData(GL_COPY_WRITE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
}

void Buffer::bind_texels(int unit, GLenum format) const {
    texels_.bind(unit, GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, format, name());
}

void Target::use(glm::ivec2 size) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer());
    if (size != size_) {
        size_ = {};
        color.allocate(format_, size);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, color.name(), 0);
        if (with_depth_) {
            depth.allocate(GL_DEPTH_COMPONENT24, size);
            glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth.name(), 0);
        }
        size_ = size;
    }
    glViewport(0, 0, size.x, size.y);
}

void Viewport::use() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(corner.x, corner.y, size.x, size.y);
}

Image Viewport::read() const {
    const std::size_t row = std::size_t{4} * size.x;
    Image image{size.x, size.y, std::vector<std::uint8_t>(row * size.y)};
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glReadPixels(corner.x, corner.y, size.x, size.y, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
    for (int y = 0; y < size.y / 2; ++y) {
        std::swap_ranges(&image.pixels[y * row], &image.pixels[y * row] + row, &image.pixels[(size.y - 1 - y) * row]);
    }
    check_errors();
    return image;
}

}  // namespace motes::gl
