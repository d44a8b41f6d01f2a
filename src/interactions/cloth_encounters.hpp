#pragma once

#include <functional>

#include "interactions/cloth_touch.hpp"

/// Goes down the trees of sheets to the features that may meet, always in the same order.
namespace motes::cloth {

/// Features count as touching from this multiple of the distance that they should keep, since others may push them.
inline constexpr double touching_share = 1.05;
/// No load brings them closer than this share of it.
inline constexpr double least_share = 0.25;

using EncounterVisit = std::function<void(const Encounter&)>;

/// Two patches, of one sheet or two.
struct PatchPair {
    const Sheet* sheet;
    const Sheet* other;
    Vec3 shift;  ///< Of the other, through the periodic box.
    const Sheet::Patch* a;
    const Sheet::Patch* b;
};

/// Features are near within `share` of the distance that they should keep, plus `skin`.
struct Nearness {
    double share;
    double skin = 0;  ///< In m.
};

/// Appends the pairs of at most so many cells each that may hold near features.
void divide_pair(const PatchPair& pair, Nearness near, int cells, std::vector<PatchPair>& parts);
/// Visits the near features, and some others.
void for_each_encounter(const PatchPair& pair, Nearness near, std::span<const Node> nodes, const EncounterVisit& visit);

/// How far a cloth's surface stays from a collider that bulges, at least, in m.
inline double least_clearance(const Sheet& sheet) { return std::min(sheet.radius, 0.07 * sheet.narrowest); }
/// The same with an obstacle, which is shifted through the periodic box.
void for_each_encounter(const Sheet& sheet, const Obstacle& obstacle, const Vec3& shift, std::span<const Node> nodes,
                        const EncounterVisit& visit);

}  // namespace motes::cloth
