#pragma once

#include "interactions/interaction.hpp"
#include "motes/scene.hpp"

/// Keeps the cloths that have `self_contact` off themselves, each other and the edges of colliders.
namespace motes {

bool has_self_contact(const System& system);
void leave_out_self_contact(System& system);
/// It exerts no force, but corrects each substep.
std::unique_ptr<Interaction> self_contact_of(const System& system);

}  // namespace motes
