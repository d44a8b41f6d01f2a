#include "motes/shape.hpp"

#include "model/registry.hpp"

namespace motes {
namespace {

template <class... Colliders>
Schemas collider_types() {
    return {type_of<typename Colliders::Keys, typename Colliders::Keys::ShapeKeys>()...};
}

}  // namespace

const Schemas& Shape::types() {
    static const Schemas types = types_of<MOTES_SHAPE_CLASSES>();
    return types;
}

const Schemas& Collider::types() {
    static const Schemas types = collider_types<MOTES_COLLIDER_CLASSES>();
    return types;
}

const Schemas& Constraint::types() {
    static const Schemas types = types_of<MOTES_CONSTRAINT_CLASSES>();
    return types;
}

Shape::Shape(std::string_view type, const Assignments& values)
    : Settings(find_schema(types(), "shape", type), values) {}

Collider::Collider(std::string_view type, const Assignments& values)
    : Settings(find_schema(types(), "collider", type), values) {}

Constraint::Constraint(std::string_view type, const Assignments& values)
    : Settings(find_schema(types(), "constraint", type), values) {}

}  // namespace motes
