#include "model/tables.hpp"
#include "motes/shape.hpp"

namespace motes {
namespace {

Parameter low_corner() { return {"min", Kind::vector, {-1, -1, -1}, "m", "The lowest corner."}; }
Parameter high_corner() { return {"max", Kind::vector, {1, 1, 1}, "m", "The highest corner."}; }
void check_box(const Settings& box) { check_corners(box, "min", "max"); }

}  // namespace

const Schemas& Shape::types() {
    static const Schemas types = [] {
        const Parameter center{"center", Kind::vector, {0, 0, 0}, "m", "Its middle."};
        const Parameter normal{"normal", Kind::direction, {0, 1, 0}, "", "The direction that it faces."};
        const Parameter radius{"radius", Kind::real, 1, "m", "Its radius.", not_negative};
        const auto shape = [](Schema own) {
            return shared(extended(std::move(own), {{"rotation",
                                                     Kind::vector,
                                                     {0, 0, 0},
                                                     "degrees",
                                                     "About x, then y, then z, through its own middle.",
                                                     {},
                                                     "placing"},
                                                    {"hollow",
                                                     Kind::flag,
                                                     false,
                                                     "",
                                                     "Solid and space change places, which makes a container.",
                                                     {},
                                                     "placing"}}));
        };
        return Schemas{
            shape({"plane",
                   "A plane, and all that lies behind it.",
                   {{"point", Kind::vector, {0, 0, 0}, "m", "A point on the plane."}, normal}}),
            shape({"sphere", "A solid ball.", {center, radius}}),
            shape({"box", "A solid box.", {low_corner(), high_corner()}, check_box}),
            shape({"disc",
                   "A flat disc, or a cylinder if it has thickness.",
                   {center, normal, radius, {"thickness", Kind::real, 0, "m", "Along the normal.", not_negative}}}),
        };
    }();
    return types;
}

const Schemas& Collider::types() {
    static const Schemas types = [] {
        const Parameters response = grouped(
            "contact",
            {{"restitution", Kind::real, 0.5, "", "The share of the normal speed kept in a bounce.", fraction},
             {"friction", Kind::real, 0, "", "The Coulomb coefficient, in bounces and in sliding.", not_negative},
             {"kill", Kind::flag, false, "", "Particles die where they touch."},
             {"use_size", Kind::flag, false, "", "Particles touch at their radius, not as points."},
             {"visible", Kind::flag, true, "", "Whether it is drawn."}});
        Schemas colliders;
        for (const auto& shape : Shape::types()) colliders.push_back(shared(extended(*shape, response)));
        return colliders;
    }();
    return types;
}

const Schemas& Constraint::types() {
    static const Schemas types = [] {
        const Parameter use_size{"use_size", Kind::flag, false, "",
                                 "A particle leaves only when its whole radius has."};
        return Schemas{
            shared({"speed_limit",
                    "Caps each particle's speed, then raises it to a floor.",
                    {{"max_speed", Kind::real, forever, "m/s", "The cap.", {0, forever}},
                     {"min_speed", Kind::real, 0, "m/s", "The floor.", not_negative},
                     {"scale_by_size", Kind::flag, false, "", "Multiply the cap by the particle's size."}}}),
            shared({"wrap",
                    "A particle that leaves a box comes back on the opposite side.",
                    {low_corner(),
                     high_corner(),
                     {"axes",
                      Kind::vector,
                      {1, 1, 1},
                      "",
                      "1 for each axis that wraps, 0 for one that does not.",
                      fraction},
                     use_size},
                    [](const Settings& wrap) {
                        const Vec3 sides = wrap.vector("max") - wrap.vector("min");
                        for (int axis = 0; axis < 3; ++axis) {
                            if (wrap.vector("axes")[axis] != 0 && sides[axis] <= 0) {
                                throw InputError("'max' must be above 'min' on each axis that wraps", "max");
                            }
                        }
                    }}),
            shared({"respawn",
                    "A particle that leaves a box starts again at a random place in another.",
                    {low_corner(),
                     high_corner(),
                     {"start_min", Kind::vector, {0, 0, 0}, "m", "The lowest corner of where it starts again."},
                     {"start_max", Kind::vector, {0, 0, 0}, "m", "The highest corner of where it starts again."},
                     {"velocity", Kind::vector, {0, 0, 0}, "m/s", "Its velocity there."},
                     use_size},
                    [](const Settings& respawn) {
                        check_box(respawn);
                        check_corners(respawn, "start_min", "start_max");
                    }}),
        };
    }();
    return types;
}

Shape::Shape(std::string_view type, const Assignments& values)
    : Settings(find_schema(types(), "shape", type), values) {}

Collider::Collider(std::string_view type, const Assignments& values)
    : Settings(find_schema(types(), "collider", type), values) {}

Constraint::Constraint(std::string_view type, const Assignments& values)
    : Settings(find_schema(types(), "constraint", type), values) {}

}  // namespace motes
