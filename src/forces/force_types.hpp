#pragma once

#include "model/part_type.hpp"

/// What the engine and the viewer ask of any force.
namespace motes {

inline bool is_built_in(const ForceField& force) { return dynamic_cast<const BuiltInForceField*>(&force) != nullptr; }

inline std::optional<Handle> handle_of(const ForceField& force) {
    return force.part_type().handle ? std::optional(force.part_type().handle(force)) : std::nullopt;
}

inline bool follows_pointer(const ForceField& force) {
    const std::optional<Handle> handle = handle_of(force);
    return handle && handle->follows_pointer;
}

/// For a force that has one.
inline void move_handle(ForceField& force, const Vec3& position, bool follows_pointer) {
    force.part_type().set_handle(force, {position, follows_pointer, {}});
}

}  // namespace motes
