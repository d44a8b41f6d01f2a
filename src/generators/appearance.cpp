#include "generators/appearance.hpp"

#include <glm/glm.hpp>

#include "model/part_type.hpp"

namespace motes {
namespace {

namespace glsl {
using glm::clamp, glm::mix, glm::uint, glm::uvec3, glm::vec3, glm::vec4;
#include "physics/appearance.glsl"
}  // namespace glsl

}  // namespace

Appearance::Appearance(const Generator& generator) {
    const auto keys = generator.keys<AppearanceKeys>();
    const auto& has_colors = generator.part_type().has_colors;
    // Colours for each particle are stored as tints of grey that reach from black to white.
    const bool tints_are_colors = generator.is_own() || (has_colors && has_colors(generator));
    color = tints_are_colors ? glm::vec4(0.5F) : glm::vec4(keys.color, keys.color_randomness);
    dead_color = keys.dead_color ? glm::vec4(*keys.dead_color, keys.dead_color_randomness) : color;
    fading = {keys.opacity, keys.dead_opacity.value_or(keys.opacity), keys.fade_in, keys.dead_size};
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
