#pragma once

#include "contact/solid.hpp"
#include "motes/scene.hpp"
#include "simd/kernels.hpp"

/// Parts of a scene as the flat numbers that the formulas in shaders/physics read, on the CPU and the GPU alike.
namespace motes {

using Numbers = std::vector<double>;

/// For collider_at() in colliders.glsl, in an order that does not depend on theirs. A container becomes its walls.
Numbers pack_colliders(const std::vector<Collider>& colliders, bool in_float);
/// A bit for each Solid::Kind among packed colliders.
int shape_kinds_in(std::span<const double> colliders);

/// The arguments of force_weight() in shapes.glsl; empty if the force is neither scaled nor confined.
Numbers pack_weight(const ForceField& force);

/// Appends its region and what it excludes, for shape_at().
void pack_regions(const ForceField& force, Numbers& shapes);

/// The arguments of turned() in births.glsl; unset if the generator is not turned.
std::optional<std::array<double, 9>> pack_rotation(const Generator& generator);

}  // namespace motes
