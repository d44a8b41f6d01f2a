#pragma once

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <vector>

namespace motes {

/// Three texels for shaders/lines.glsl.
struct Segment {
    glm::vec3 from;
    float from_opacity;
    glm::vec3 to;
    float to_opacity;
    glm::vec3 color;
    float width;  ///< In pixels, before HiDPI scaling.
};

inline Segment line(const glm::vec3& from, const glm::vec3& to, const glm::vec3& color, float width,
                    float opacity = 1) {
    return {from, opacity, to, opacity, color, width};
}

struct Mesh {
    struct Vertex {
        glm::vec3 position;
        glm::vec3 normal;  ///< Zero for a surface that is not lit.
        glm::vec4 color;
    };
    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
};

}  // namespace motes
