#include "contact/packing.hpp"

#include <algorithm>
#include <bit>
#include <glm/glm.hpp>

#include "contact/seams.hpp"
#include "model/part_type.hpp"

namespace motes {
namespace {

void append(Numbers& numbers, const Vec3& v) { numbers.insert(numbers.end(), {v.x, v.y, v.z}); }

void append(Numbers& numbers, const Solid& s) {
    numbers.insert(numbers.end(), {static_cast<double>(s.kind), s.hollow ? 1.0 : 0.0});
    append(numbers, s.center);
    numbers.push_back(s.radius);
    for (const Vec3& v : {s.axes[0], s.axes[1], s.axes[2], s.low, s.high}) append(numbers, v);
}

}  // namespace

Numbers pack_colliders(const std::vector<Collider>& colliders, bool in_float) {
    const double epsilon = in_float ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
    struct Wall {
        Solid solid;
        std::span<const double> response;
        std::tuple<double, double, double, Numbers> rank;
    };
    std::vector<Wall> walls;
    for (const Collider& collider : colliders) {
        const auto contact = collider.keys<ContactKeys>();
        for (const Solid& solid : solid_of(collider).walls()) {
            // Where surfaces coincide the first counts, so a patch comes before the floor that it lies in, and rough
            // before smooth. Sizes within a few percent count as equal, so that rounding does not choose among tiles.
            const double size = std::max({solid.radius, solid.half().x, solid.half().y, solid.half().z});
            const auto response = collider.arguments("contact").first(4);
            Numbers all(response.begin(), response.end());
            append(all, solid);
            walls.push_back({solid,
                             response,
                             {solid.kind == Solid::plane ? forever : std::round(16 * std::log2(size)),
                              -contact.friction, contact.restitution, std::move(all)}});
        }
    }
    std::ranges::sort(walls, {}, &Wall::rank);
    std::vector<Solid> solids;
    for (const Wall& wall : walls) solids.push_back(wall.solid);
    make_flush(solids);
    const Seams seams(solids, epsilon);
    Numbers numbers;
    for (std::size_t i = 0; i < walls.size(); ++i) {
        append(numbers, solids[i]);
        numbers.insert(numbers.end(), walls[i].response.begin(), walls[i].response.end());
        numbers.insert(numbers.end(),
                       {solids[i].has_edges() ? 0 : epsilon * solids[i].radius, seams.grain, seams.extent});
    }
    return numbers;
}

int shape_kinds_in(std::span<const double> colliders) {
    int kinds = 0;
    for (std::size_t at = 0; at < colliders.size(); at += collider_numbers)
        kinds |= 1 << static_cast<int>(colliders[at]);
    return kinds;
}

Numbers pack_weight(const ForceField& force) {
    const auto [by_size, by_mass] = force.keys<ScalingKeys>();
    if (!by_size && !by_mass && !force.region && !force.exclude) return {};
    Numbers numbers{by_size ? 1.0 : 0.0, by_mass ? 1.0 : 0.0};
    append(numbers, force.region ? solid_of(*force.region) : Solid{});
    append(numbers, force.exclude ? solid_of(*force.exclude) : Solid{});
    return numbers;
}

void pack_regions(const ForceField& force, Numbers& shapes) {
    if (force.region) append(shapes, solid_of(*force.region));
    if (force.exclude) append(shapes, solid_of(*force.exclude));
}

std::optional<std::array<double, 9>> pack_rotation(const Generator& generator) {
    const PartType& type = generator.part_type();
    if (!type.turn || type.turn(generator) == Vec3(0)) return {};
    return std::bit_cast<std::array<double, 9>>(rotation_by(type.turn(generator)));
}

}  // namespace motes
