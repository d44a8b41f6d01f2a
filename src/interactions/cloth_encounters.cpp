#include "interactions/cloth_encounters.hpp"

namespace motes::cloth {
namespace {

using Patch = Sheet::Patch;
using Edge = std::array<std::uint32_t, 2>;

constexpr double cloth_friction = 0.5;

/// What a cell owns, of what is alive: its node, the three edges from there, and the two triangles between those.
struct Features {
    const Patch& cell;
    std::span<const Node> nodes;

    bool holds(std::size_t corner) const {
        const auto& corners = cell.corners;
        const bool is_inside =
            corner == 3 ? corners[1] != corners[0] && corners[2] != corners[0] : corners[corner] != corners[0];
        return is_inside && nodes[corners[0]].exists && nodes[corners[corner]].exists;
    }
    template <class Visit>
    void each_edge(const Visit& visit) const {
        for (const std::size_t corner : {1, 2, 3}) {
            if (holds(corner)) visit(Edge{cell.corners[0], cell.corners[corner]});
        }
    }
    /// With `point` before the corners.
    template <class Visit>
    void each_triangle(std::uint32_t point, const Visit& visit) const {
        const auto& corners = cell.corners;
        for (const std::size_t corner : {1, 2}) {
            if (holds(3) && holds(corner)) visit(std::array{point, corners[0], corners[corner], corners[3]});
        }
    }
};

/// Goes down the trees of two sheets, or twice down that of one, to the pairs of patches that may meet.
class PairDescent {
public:
    PairDescent(const PatchPair& pair, Nearness near, std::span<const Node> nodes, const EncounterVisit& visit)
        : visit_(visit),
          nodes_(nodes),
          sheet_(*pair.sheet),
          shift_(pair.shift),
          thickness_(pair.sheet->radius + pair.other->radius),
          reach_(near.share * thickness_ + near.skin),
          is_one_sheet_(pair.sheet == pair.other),
          is_one_image_(is_one_sheet_ && shift_ == Vec3(0)),
          flat_share_(
              std::min(near.share * Sheet::closest_share + near.skin / sheet_.narrowest, reach_ / sheet_.narrowest)) {}

    /// Calls arrive(a, b) for those of at most so many cells.
    template <class Arrive>
    void descend(const Patch& a, const Patch& b, int cells, const Arrive& arrive) const {
        if (!a.sweep.nears(b.sweep, shift_, reach_) || (is_one_image_ && sheet_.lie_flat(a, b, flat_share_))) return;
        if (std::max(a.cells(), b.cells()) <= cells) return arrive(a, b);
        if (is_one_image_ && &a == &b) {
            const auto [first, second] = a.halves();
            descend(*first, *first, cells, arrive);
            descend(*first, *second, cells, arrive);
            descend(*second, *second, cells, arrive);
        } else if (a.cells() >= b.cells()) {
            for (const Patch* half : a.halves()) descend(*half, b, cells, arrive);
        } else {
            for (const Patch* half : b.halves()) descend(a, *half, cells, arrive);
        }
    }

    void meet_cells(const Patch& a, const Patch& b) const {
        if ((is_one_image_ && &a == &b) || are_parted(a, b)) return;
        const bool are_kin = are_near_at_birth(a, b);
        meet_point(a, b, shift_, are_kin);
        meet_point(b, a, -shift_, are_kin);
        std::array<std::pair<Edge, Sheet::Sweep>, 3> near_edges;
        std::size_t count = 0;
        Features{b, nodes_}.each_edge([&](const Edge& edge) {
            near_edges[count] = {edge, sweep_of(edge)};
            count += a.sweep.nears(near_edges[count].second, shift_, reach_) ? 1 : 0;
        });
        if (count == 0) return;
        Features{a, nodes_}.each_edge([&](const Edge& edge) {
            const Sheet::Sweep sweep = sweep_of(edge);
            for (const auto& [other, its_sweep] : std::span(near_edges).first(count)) {
                if (sweep.nears(its_sweep, shift_, reach_))
                    meet(Encounter::two_edges, {edge[0], edge[1], other[0], other[1]}, shift_, are_kin);
            }
        });
    }

private:
    Sheet::Sweep sweep_of(const Edge& edge) const {
        Sheet::Sweep sweep = Sheet::Sweep::of(nodes_[edge[0]]);
        sweep.include(Sheet::Sweep::of(nodes_[edge[1]]));
        return sweep;
    }

    /// Boxes tell little of cells that lie aslant, whether in layers or side by side.
    bool are_parted(const Patch& a, const Patch& b) const {
        const auto at = [&](const Patch& cell, std::size_t corner) { return nodes_[cell.corners[corner]].from; };
        return are_parted_along(glm::cross(at(a, 3) - at(a, 0), at(a, 2) - at(a, 1)), a, b) ||
               are_parted_along(at(b, 0) - at(a, 0) + at(b, 3) - at(a, 3) + 2.0 * shift_, a, b);
    }

    bool are_parted_along(const Vec3& normal, const Patch& a, const Patch& b) const {
        const auto extent = [&](const Patch& cell) {
            glm::dvec2 low(forever);
            glm::dvec2 high(-forever);
            for (const std::uint32_t node : cell.corners) {
                const double start = glm::dot(nodes_[node].from, normal);
                const glm::dvec2 levels(start, start + glm::dot(nodes_[node].move, normal));
                low = glm::min(low, levels);
                high = glm::max(high, levels);
            }
            return std::pair{low, high};
        };
        const auto [a_low, a_high] = extent(a);
        const auto [b_low, b_high] = extent(b);
        const glm::dvec2 ahead = a_low - b_high - glm::dot(shift_, normal);
        const glm::dvec2 behind = b_low - a_high + glm::dot(shift_, normal);
        const double gap = std::max(std::min(ahead.x, ahead.y), std::min(behind.x, behind.y));
        return gap > 0 && gap * gap > reach_ * reach_ * glm::dot(normal, normal);
    }

    /// Whether they may have to keep less than the thickness.
    bool are_near_at_birth(const Patch& a, const Patch& b) const {
        const double far = thickness_ / Sheet::closest_share;
        if (!is_one_sheet_ || (is_one_image_ && far <= sheet_.narrowest)) return false;
        const glm::dvec2 cells = b.begin - a.begin;
        const double diagonal = glm::length(sheet_.u) + glm::length(sheet_.v);
        return glm::length(sheet_.u * cells.x + sheet_.v * cells.y + shift_) < far + diagonal;
    }

    void meet_point(const Patch& owner, const Patch& cell, const Vec3& shift, bool are_kin) const {
        const std::uint32_t point = owner.corners[0];
        if (!nodes_[point].exists || !Sheet::Sweep::of(nodes_[point]).nears(cell.sweep, shift, reach_)) return;
        Features{cell, nodes_}.each_triangle(
            point, [&](const auto& nodes) { meet(Encounter::point_and_triangle, nodes, shift, are_kin); });
    }

    void meet(Encounter::Kind kind, const std::array<std::uint32_t, 4>& nodes, const Vec3& shift, bool are_kin) const {
        const std::size_t second = kind == Encounter::two_edges ? 2 : 1;
        const auto is_shared = [&](std::uint32_t node) { return node == nodes[0] || node == nodes[second - 1]; };
        if (is_one_image_ && std::any_of(nodes.begin() + second, nodes.end(), is_shared)) return;
        double wanted = thickness_;
        if (are_kin) {
            FourPoints at_birth;
            for (std::size_t i = 0; i < 4; ++i)
                at_birth[i] = sheet_.birthplace(nodes[i]) + (i < second ? Vec3(0) : shift);
            wanted = std::min(wanted, Sheet::closest_share * distance_between(kind, at_birth));
            if (wanted < 1e-6 * thickness_) return;  // where it overlaps its own image
        }
        visit_({kind, nodes, shift, wanted, touching_share * wanted, least_share * wanted, cloth_friction});
    }

    const EncounterVisit& visit_;
    std::span<const Node> nodes_;
    const Sheet& sheet_;
    Vec3 shift_;
    double thickness_;
    double reach_;
    bool is_one_sheet_;
    bool is_one_image_;
    double flat_share_;
};

/// Goes down one sheet's tree to the cells near an obstacle.
class ObstacleDescent {
public:
    ObstacleDescent(const Sheet& sheet, const Obstacle& obstacle, const Vec3& shift, std::span<const Node> nodes,
                    const EncounterVisit& visit)
        : visit_(visit), nodes_(nodes), obstacle_(obstacle) {
        const double wanted = least_clearance(sheet);
        const bool bulges = obstacle.bulges();
        const double clearance = std::max(obstacle.keys.use_size ? sheet.size : 0, bulges ? wanted : 0);
        // A wall has no clearance to give, so it is heeded from afar, and nothing is pushed into it.
        model_ = {.kind = Encounter::point_and_surface,
                  .nodes = {},
                  .shift = shift,
                  .wanted = wanted,
                  .touching = touching_share * wanted + (bulges ? 0 : sheet.radius),
                  .least = (bulges ? least_share : 0.9999) * wanted,
                  .friction = obstacle.keys.friction,
                  .obstacle = &obstacle,
                  .core = obstacle.rounding + clearance - wanted};
    }

    void descend(const Patch& patch) const {
        const Sheet::Box box = joined(patch.sweep.from, patch.sweep.to);
        if (!may_be_within(box, model_.core + model_.touching)) return;
        if (patch.cells() == 1) return meet_cell({patch, nodes_});
        for (const Patch* half : patch.halves()) descend(*half);
    }

private:
    bool may_be_within(const Sheet::Box& box, double reach) const {
        const Vec3 middle = (box.low + box.high) / 2.0 - model_.shift;
        const Vec3 half = (box.high - box.low) / 2.0;
        if (obstacle_.kind == Obstacle::surface) {
            const auto [gap, normal] = clearance_of(obstacle_.solid, middle);
            return gap - (obstacle_.solid.hollow ? glm::length(half) : glm::dot(half, glm::abs(normal))) < reach;
        }
        const Vec3& from = nodes_[obstacle_.ends[0]].from;
        const Vec3 edge = nodes_[obstacle_.ends[1]].from - from;
        return glm::distance(middle - from, edge * share_along(edge, middle - from)) - glm::length(half) < reach;
    }

    void meet_cell(const Features& features) const {
        const std::uint32_t own = features.cell.corners[0];
        const Edge ends = obstacle_.ends;
        const Vec3& shift = model_.shift;
        if (obstacle_.kind == Obstacle::corner) {
            features.each_triangle(ends[0],
                                   [&](const auto& nodes) { meet(Encounter::point_and_triangle, nodes, -shift); });
        } else if (obstacle_.kind == Obstacle::edge) {
            features.each_edge([&](const Edge& edge) {
                meet(Encounter::two_edges, {edge[0], edge[1], ends[0], ends[1]}, shift);
            });
        } else if (nodes_[own].exists && nodes_[own].shift == shift) {
            meet(Encounter::point_and_surface, {own, ends[0], ends[0], ends[0]}, shift);
        }
    }

    void meet(Encounter::Kind kind, const std::array<std::uint32_t, 4>& nodes, const Vec3& shift) const {
        Encounter encounter = model_;
        encounter.kind = kind;
        encounter.nodes = nodes;
        encounter.shift = shift;
        visit_(encounter);
    }

    const EncounterVisit& visit_;
    std::span<const Node> nodes_;
    const Obstacle& obstacle_;
    Encounter model_;
};

}  // namespace

void divide_pair(const PatchPair& pair, Nearness near, int cells, std::vector<PatchPair>& parts) {
    PairDescent(pair, near, {}, {}).descend(*pair.a, *pair.b, cells, [&](const Patch& a, const Patch& b) {
        parts.push_back({pair.sheet, pair.other, pair.shift, &a, &b});
    });
}

void for_each_encounter(const PatchPair& pair, Nearness near, std::span<const Node> nodes,
                        const EncounterVisit& visit) {
    const PairDescent descent(pair, near, nodes, visit);
    descent.descend(*pair.a, *pair.b, 1, [&](const Patch& a, const Patch& b) { descent.meet_cells(a, b); });
}

void for_each_encounter(const Sheet& sheet, const Obstacle& obstacle, const Vec3& shift, std::span<const Node> nodes,
                        const EncounterVisit& visit) {
    ObstacleDescent(sheet, obstacle, shift, nodes, visit).descend(sheet.whole());
}

}  // namespace motes::cloth
