#pragma once

#include "motes/force_field.hpp"

namespace motes {

/// A built-in force: its parameter table, and what its formula reads and obeys.
struct ForceType {
    Schema schema;
    ForceTraits traits;
    /// Adjusts the traits to the parameters' values.
    void (*refine)(const Settings&, ForceTraits&) = nullptr;
    std::unique_ptr<Interaction> (*interaction)(const Settings&, const System&) = nullptr;
};

const std::vector<ForceType>& force_types();

/// `schema` with the parameters that every force takes.
Schema with_force_modifiers(Schema schema);

bool is_built_in(const ForceField& force);
/// Whether it is an attractor that moves with the mouse.
bool follows_pointer(const ForceField& force);

/// Holds one particle under the mouse. Scenes cannot name it.
Force grab_force(std::uint64_t id, const Vec3& target, double frequency);

}  // namespace motes
