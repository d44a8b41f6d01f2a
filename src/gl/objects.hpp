#pragma once

#include <glm/vec2.hpp>
#include <span>
#include <utility>

#include "gl/gl.hpp"
#include "motes/image.hpp"

/// Owners of OpenGL objects. They must not outlive their context.
namespace motes::gl {

template <auto& generate, auto& release>
class Object {
public:
    Object() { generate(1, &name_); }
    Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    Object& operator=(Object&& other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    ~Object() { release(1, &name_); }
    GLuint name() const { return name_; }

private:
    GLuint name_ = 0;
};

using VertexArray = Object<glGenVertexArrays, glDeleteVertexArrays>;
using Query = Object<glGenQueries, glDeleteQueries>;

class Texture : public Object<glGenTextures, glDeleteTextures> {
public:
    /// With linear filtering. `pixels` are RGBA bytes.
    void allocate(GLenum format, glm::ivec2 size, const void* pixels = nullptr) const;
    void bind(int unit, GLenum target = GL_TEXTURE_2D) const;
};

class Buffer : public Object<glGenBuffers, glDeleteBuffers> {
public:
    /// Loses the contents if it must grow. Throws RunError.
    void reserve(std::size_t bytes, GLenum usage = GL_DYNAMIC_COPY);
    std::size_t bytes() const { return bytes_; }

    template <class T>
    void write(std::span<const T> values, std::size_t first = 0) const {
        glBindBuffer(GL_COPY_WRITE_BUFFER, name());
        glBufferSubData(GL_COPY_WRITE_BUFFER, first * sizeof(T), values.size_bytes(), values.data());
    }
    template <class Values>
    void assign(const Values& values) {
        const std::span<const typename Values::value_type> all(values);
        if (all.size_bytes() > bytes_) reserve(all.size_bytes() + bytes_ / 2);
        write(all);
    }
    /// Offsets are in bytes.
    void copy(const Buffer& source, std::size_t bytes, std::size_t from = 0, std::size_t to = 0) const;
    /// Needs OpenGL 4.3.
    void zero() const;

    void bind_storage(GLuint index) const { glBindBufferBase(GL_SHADER_STORAGE_BUFFER, index, name()); }
    void bind_uniforms(GLuint index) const { glBindBufferBase(GL_UNIFORM_BUFFER, index, name()); }
    void bind_texels(int unit, GLenum format) const;

private:
    std::size_t bytes_ = 0;
    Texture texels_;
};

/// A picture to draw into.
class Target {
public:
    Target(GLenum format, bool with_depth) : format_(format), with_depth_(with_depth) {}

    /// Makes it the picture being drawn, at this size. Resizing loses the contents.
    void use(glm::ivec2 size);
    GLuint framebuffer() const { return framebuffer_.name(); }
    glm::ivec2 size() const { return size_; }

    Texture color;
    Texture depth;

private:
    Object<glGenFramebuffers, glDeleteFramebuffers> framebuffer_;
    GLenum format_;
    bool with_depth_;
    glm::ivec2 size_{0};
};

/// A part of a framebuffer, in pixels from its lower left corner. Framebuffer 0 is the window.
struct Viewport {
    GLuint framebuffer = 0;
    glm::ivec2 corner{0};
    glm::ivec2 size{0};

    void use() const;
    Image read() const;
};

}  // namespace motes::gl
