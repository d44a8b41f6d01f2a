#include "core/packing.hpp"

#include <glm/glm.hpp>

namespace motes {
namespace {

namespace glsl {
using glm::clamp, glm::mix, glm::uint, glm::uvec3, glm::vec3, glm::vec4;
#include "physics/appearance.glsl"
}  // namespace glsl

void append(Numbers& numbers, const Solid& s) {
    const double scale = glm::length(s.center) + s.radius + (s.kind == Solid::box ? glm::length(s.axis) : 0);
    numbers.insert(numbers.end(), {static_cast<double>(s.kind), s.center.x, s.center.y, s.center.z, s.axis.x, s.axis.y,
                                   s.axis.z, s.radius, s.half_thickness, scale});
}

}  // namespace

Solid solid_of(const Settings& shape) {
    if (shape.type() == "plane") return {Solid::plane, shape.vector("point"), glm::normalize(shape.vector("normal"))};
    if (shape.type() == "sphere") return {Solid::sphere, shape.vector("center"), Vec3(0), shape.real("radius")};
    if (shape.type() == "box") {
        const Vec3 half = (shape.vector("max") - shape.vector("min")) / 2.0;
        return {Solid::box, shape.vector("min") + half, half};
    }
    return {Solid::disc, shape.vector("center"), glm::normalize(shape.vector("normal")), shape.real("radius"),
            shape.real("thickness") / 2};
}

Numbers pack_colliders(const std::vector<Collider>& colliders) {
    Numbers numbers;
    for (const Collider& collider : colliders) {
        Solid solid = solid_of(collider);
        // A particle on a solid with no thickness could not tell which side it is on.
        const double thinnest = 1e-5 * (glm::length(solid.center) + solid.radius + glm::length(solid.axis));
        solid.half_thickness = std::max(solid.half_thickness, thinnest);
        if (solid.kind == Solid::box) solid.axis = glm::max(solid.axis, thinnest);
        append(numbers, solid);
        const auto response = collider.arguments("contact").first(4);
        numbers.insert(numbers.end(), response.begin(), response.end());
    }
    return numbers;
}

Numbers pack_weight(const ForceField& force) {
    const auto scaling = force.arguments("scaling");
    if (scaling[0] == 0 && scaling[1] == 0 && !force.region && !force.exclude) return {};
    Numbers numbers(scaling.begin(), scaling.end());
    append(numbers, force.region ? solid_of(*force.region) : Solid{});
    append(numbers, force.exclude ? solid_of(*force.exclude) : Solid{});
    return numbers;
}

Appearance::Appearance(const Generator& generator)
    : color(generator.vector("color"), generator.real("color_randomness")),
      dead_color(color),
      fading(generator.real("opacity"), generator.real(generator.has("dead_opacity") ? "dead_opacity" : "opacity"),
             generator.real("fade_in"), generator.real("dead_size")) {
    // Listed colours are stored as tints of grey that reach from black to white.
    if (generator.type() == "points" && generator.has("colors")) color = dead_color = glm::vec4(0.5F);
    if (generator.has("dead_color"))
        dead_color = {generator.vector("dead_color"), generator.real("dead_color_randomness")};
}

glm::vec3 Appearance::color_of(std::uint32_t style, double age, double lifespan) const {
    return glsl::particle_color(style, static_cast<float>(age / lifespan), color, dead_color);
}

}  // namespace motes
