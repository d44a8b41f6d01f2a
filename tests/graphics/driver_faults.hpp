#pragma once

#include <functional>
#include <string>
#include <utility>

#include "gl/gl.hpp"

/// Stand-ins for OpenGL's functions, which make the driver misbehave for as long as they live.
namespace motes {

/// `slot` is one of the loader's function pointers, such as glad_glFlush. One hook at a time may have it.
template <auto& slot, class Pointer = std::remove_reference_t<decltype(slot)>>
class Hook;

template <auto& slot, class Result, class... Arguments>
class Hook<slot, Result (*)(Arguments...)> {
public:
    static inline Result (*real)(Arguments...) = nullptr;

    explicit Hook(std::function<Result(Arguments...)> instead) {
        body = std::move(instead);
        real = std::exchange(slot, [](Arguments... arguments) { return body(arguments...); });
    }
    /// Calls `notice` before each call.
    static Hook watching(const std::function<void(Arguments...)>& notice) {
        return Hook([notice](Arguments... arguments) {
            notice(arguments...);
            return real(arguments...);
        });
    }
    Hook(const Hook&) = delete;
    Hook& operator=(const Hook&) = delete;
    ~Hook() { slot = real; }

private:
    static inline std::function<Result(Arguments...)> body;
};

/// Compiles `wrong` wherever a shader says `right`.
inline Hook<glad_glShaderSource> miscompile(const std::string& right, const std::string& wrong) {
    return Hook<glad_glShaderSource>([=](GLuint shader, GLsizei, const GLchar* const* text, const GLint*) {
        std::string source = *text;
        if (const std::size_t at = source.find(right); at != std::string::npos) source.replace(at, right.size(), wrong);
        const char* changed = source.c_str();
        Hook<glad_glShaderSource>::real(shader, 1, &changed, nullptr);
    });
}

/// Refuses each shader that holds this text.
inline Hook<glad_glShaderSource> refuse_shaders_with(const std::string& text) {
    return miscompile(text, "\n#error no\n");
}

/// A card on which no buffer larger than this fits.
class FullCard {
public:
    explicit FullCard(GLsizeiptr most_bytes)
        : allocation_([=, this](GLenum target, GLsizeiptr bytes, const void* data, GLenum usage) {
              bytes > most_bytes ? void(error_ = GL_OUT_OF_MEMORY)
                                 : Hook<glad_glBufferData>::real(target, bytes, data, usage);
          }) {}

private:
    GLenum error_ = GL_NO_ERROR;
    Hook<glad_glBufferData> allocation_;
    Hook<glad_glGetError> report_{
        [this] { return error_ != GL_NO_ERROR ? std::exchange(error_, GL_NO_ERROR) : Hook<glad_glGetError>::real(); }};
};

}  // namespace motes
