#include "generators/appearance.hpp"

#include <glm/glm.hpp>

namespace motes {
namespace {

namespace glsl {
using glm::clamp, glm::mix, glm::uint, glm::uvec3, glm::vec3, glm::vec4;
#include "physics/appearance.glsl"
}  // namespace glsl

}  // namespace

Appearance::Appearance(const Generator& generator)
    : color(generator.vector("color"), generator.real("color_randomness")),
      dead_color(color),
      fading(generator.real("opacity"), generator.real(generator.has("dead_opacity") ? "dead_opacity" : "opacity"),
             generator.real("fade_in"), generator.real("dead_size")) {
    // Listed colours are stored as tints of grey that reach from black to white.
    if (generator.is_own() || (generator.type() == "points" && generator.has("colors")))
        color = dead_color = glm::vec4(0.5F);
    if (generator.has("dead_color"))
        dead_color = {generator.vector("dead_color"), generator.real("dead_color_randomness")};
}

glm::vec3 Appearance::color_of(std::uint32_t style, double age, double lifespan) const {
    return glsl::particle_color(style, static_cast<float>(age / lifespan), color, dead_color);
}

Appearance appearance_of(const System& system, std::size_t generator) {
    struct Emitted : Generator {};
    static const Appearance emitted{Emitted()};
    return generator < system.generators.size() ? Appearance(system.generators[generator]) : emitted;
}

std::uint32_t tint_of(const Vec3& color) {
    const glm::uvec3 bytes(glm::round(color * 255.0));
    return bytes.r | bytes.g << 8U | bytes.b << 16U;
}

}  // namespace motes
