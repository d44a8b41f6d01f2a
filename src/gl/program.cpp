#include "gl/program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "motes/error.hpp"
#include "platform/embedded.hpp"

namespace motes::gl {
namespace {

std::string with_includes(std::string source) {
    constexpr std::string_view directive = "#include \"";
    for (std::size_t at = 0; (at = source.find(directive, at)) != std::string::npos;) {
        const std::size_t name = at + directive.size();
        const std::size_t end = source.find('"', name);
        source.replace(at, end + 1 - at, embedded_shaders().at(source.substr(name, end - name)));
    }
    return source;
}

/// The first line of a driver's complaint.
RunError refusal(const std::string& log) {
    return RunError(
        fmt::format("the graphics driver refused a shader ({})", log.substr(0, log.find_first_of({'\n', '\0'}))));
}

void attach(GLuint program, GLenum stage, const std::string& source) {
    const GLuint shader = glCreateShader(stage);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    std::string log(2000, '\0');
    glGetShaderInfoLog(shader, static_cast<GLsizei>(log.size()), nullptr, log.data());
    glAttachShader(program, shader);
    glDeleteShader(shader);
    if (compiled == 0) throw refusal(log);
}

}  // namespace

Program::Program(const std::string& source, bool compute, bool needs_compute_version) : Program() {
    const std::string version = compute || needs_compute_version ? "#version 430 core\n" : "#version 330 core\n";
    const std::string body = with_includes(source);
    if (compute) {
        attach(name_, GL_COMPUTE_SHADER,
               fmt::format("{}#define COMPUTE\nlayout(local_size_x = {}) in;\nuniform uint count;\n{}", version,
                           group_size, body));
    } else {
        attach(name_, GL_VERTEX_SHADER, version + "#define VERTEX\n#define VARYING out\n" + body);
        attach(name_, GL_FRAGMENT_SHADER, version + "#define FRAGMENT\n#define VARYING in\n" + body);
    }
    glLinkProgram(name_);
    GLint linked = 0;
    glGetProgramiv(name_, GL_LINK_STATUS, &linked);
    if (linked != 0) return;
    std::string log(2000, '\0');
    glGetProgramInfoLog(name_, static_cast<GLsizei>(log.size()), nullptr, log.data());
    throw refusal(log);
}

void Program::run(std::size_t count) const {
    if (count == 0) return;
    set("count", static_cast<unsigned>(count));
    // Without this, a driver may let it overwrite what an earlier draw has yet to read.
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    glDispatchCompute(static_cast<GLuint>((count + group_size - 1) / group_size), 1, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                    GL_BUFFER_UPDATE_BARRIER_BIT);
}

void Programs::drop_a_stale_program() {
    // A driver keeps megabytes for each. A frame makes far fewer uses than this, so none that it needs is dropped.
    constexpr std::size_t always_kept = 16;
    constexpr std::size_t stale_after = 2000;
    if (programs_.size() < always_kept) return;
    const auto eldest =
        std::ranges::min_element(programs_, {}, [](const auto& entry) { return entry.second.last_use; });
    if (uses_ - eldest->second.last_use > stale_after) programs_.erase(eldest);
}

const Program& Programs::use(const std::string& file, const std::string& preamble) {
    const std::string source = fmt::format("{}\n#include \"{}\"\n", preamble, file);
    auto found = programs_.find(source);
    if (found == programs_.end()) {
        drop_a_stale_program();
        const bool uses_storage = embedded_shaders().at(file).find("std430") != std::string_view::npos;
        found = programs_
                    .emplace(source, Entry{std::make_unique<Program>(source, file.ends_with(".comp"), uses_storage), 0})
                    .first;
    }
    found->second.last_use = ++uses_;
    found->second.program->use();
    return *found->second.program;
}

}  // namespace motes::gl
