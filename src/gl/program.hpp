#pragma once

#include <glm/mat4x4.hpp>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "gl/gl.hpp"

namespace motes::gl {

/// Threads in a work group of every compute shader.
inline constexpr std::size_t group_size = 256;

/// A linked program. Setting a uniform needs it to be in use, and does nothing if it has no such uniform.
class Program {
public:
    /// One source holds all stages, told apart by VERTEX and FRAGMENT; or, with `compute`, just that one.
    /// `#include "name"` is replaced by the file in shaders/. Throws RunError.
    Program(const std::string& source, bool compute, bool needs_compute_version);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program() { glDeleteProgram(name_); }

    void use() const { glUseProgram(name_); }
    void set(const char* name, int value) const { glUniform1i(location(name), value); }
    void set(const char* name, unsigned value) const { glUniform1ui(location(name), value); }
    void set(const char* name, float value) const { glUniform1f(location(name), value); }
    void set(const char* name, double value) const { set(name, static_cast<float>(value)); }
    void set(const char* name, const glm::vec2& value) const { glUniform2fv(location(name), 1, &value.x); }
    void set(const char* name, const glm::vec3& value) const { glUniform3fv(location(name), 1, &value.x); }
    void set(const char* name, const glm::uvec2& value) const { glUniform2uiv(location(name), 1, &value.x); }
    void set(const char* name, const glm::dvec3& value) const { glUniform3dv(location(name), 1, &value.x); }
    void set(const char* name, const glm::mat4& value) const {
        glUniformMatrix4fv(location(name), 1, GL_FALSE, &value[0].x);
    }
    void set(const char* name, std::span<const glm::vec2> values) const {
        glUniform2fv(location(name), static_cast<GLsizei>(values.size()), &values[0].x);
    }
    void set(const char* name, std::span<const glm::vec3> values) const {
        glUniform3fv(location(name), static_cast<GLsizei>(values.size()), &values[0].x);
    }
    void set(const char* name, std::span<const int> values) const {
        glUniform1iv(location(name), static_cast<GLsizei>(values.size()), values.data());
    }

    /// Runs a compute shader whose uniform `count` bounds the invocations. It starts after earlier
    /// commands have read their data, and later ones see what it writes.
    void run(std::size_t count) const;

private:
    /// Once this has run, the destructor follows even a refusal.
    Program() : name_(glCreateProgram()) {}
    GLint location(const char* name) const { return glGetUniformLocation(name_, name); }

    GLuint name_;
};

/// Compiles each program when it is first used, and lets go of those that edits have left behind.
class Programs {
public:
    /// Puts in use the program of a file in shaders/, after the lines in `preamble`. A `.comp` file is a compute
    /// shader. The reference lasts until the next call.
    const Program& use(const std::string& file, const std::string& preamble = {});
    std::size_t size() const { return programs_.size(); }

private:
    struct Entry {
        std::unique_ptr<Program> program;
        std::size_t last_use;
    };

    void drop_a_stale_program();

    std::map<std::string, Entry> programs_;
    std::size_t uses_ = 0;
};

}  // namespace motes::gl
