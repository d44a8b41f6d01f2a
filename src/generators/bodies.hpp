#pragma once

#include <array>

#include "motes/scene.hpp"
#include "motes/topology.hpp"

/// The generators that lay particles out one by one: points, lattice, chain, cloth and jelly.
namespace motes {

/// The keys of `points` that have a row for each particle.
inline constexpr std::array point_lists{"positions", "velocities", "masses", "sizes", "colors"};

/// The key for all the points, such as `mass`, that is set and stands in for this list of theirs; or null.
const char* key_overruling(const Settings& part, std::string_view list);
/// Throws InputError if one of the lists is set, and overruled.
void refuse_overruled(const Settings& points, const Texts& lists);
/// Those that are not as its file gave them.
Texts lists_set_by_hand(const Generator& points);

/// Set for a generator whose particles are joined by springs.
std::optional<Lattice> lattice_of(const Settings& generator);

std::size_t body_size(const Settings& body);
void check_body(const Settings& body);

/// Some of its particles at birth, without their ids, their pins and the generator's index.
std::vector<Particle> lay_out(const Generator& body, std::size_t first, std::size_t count);
/// A body of a few particles, with the same extent and springs, and none heavier than its lightest.
Generator miniature_of(Generator body);
/// A chain, cloth or jelly of a few thousand particles at most, with the same cells, masses and springs.
Generator patch_of(const Generator& body);

/// Its springs and outer surface, between indices into lay_out(). Empty for `points`.
Topology connect(const Generator& body);
/// Any generator cut down to what it makes at time 0: `count` random particles, or a few thousand of a body.
/// One with an emit() of its own stays as it is.
Generator few_of(Generator generator, std::size_t count);
/// How far its springs reach on each axis, at rest.
Vec3 spring_reach(const Generator& body);

}  // namespace motes
