#include "interactions/cloth_search.hpp"

#include <cmath>

#include "motes/error.hpp"
#include "platform/abandonment.hpp"
#include "platform/parallel.hpp"

namespace motes {
namespace {

using Patch = Sheet::Patch;
using Edge = std::array<std::uint32_t, 2>;

constexpr double cloth_friction = 0.5;
/// Features count as touching from this multiple of the distance that they should keep, since others may push them.
constexpr double margin = 1.05;
/// No load brings them closer than this share of it.
constexpr double least_share = 0.25;
constexpr int cells_in_a_task = 64;
constexpr std::size_t runs_of_tasks = 16;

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

/// Keeps what an encounter leads to.
struct Judge {
    const Drapery& drapery;
    ClothSearch::Aim aim;
    std::vector<Touch>& found;

    void operator()(const Encounter& encounter, double touching = margin) const {
        const auto touch = aim == ClothSearch::touches ? find_touch(encounter, drapery.nodes, touching)
                                                       : find_breach(encounter, drapery.nodes);
        if (touch) found.push_back(*touch);
    }
    /// As a share of the distance that they should keep.
    double reach() const { return aim == ClothSearch::touches ? margin : least_share; }
};

/// Goes down one sheet's tree to the cells near an obstacle.
class ObstacleDescent {
public:
    ObstacleDescent(const Judge& judge, const Sheet& sheet, const Obstacle& obstacle, const Vec3& shift)
        : judge_(judge), obstacle_(obstacle) {
        const double wanted = least_clearance(sheet);
        const double clearance = std::max(obstacle.keys.use_size ? sheet.size : 0, obstacle.bulges() ? wanted : 0);
        model_ = {Encounter::point_and_surface,
                  {},
                  shift,
                  wanted,
                  wanted * (obstacle.bulges() ? least_share : 0.9999),
                  obstacle.keys.friction,
                  &obstacle,
                  obstacle.rounding + clearance - wanted};
        // A flat wall can be heeded from afar, as it must be: nothing may be pushed into it at all.
        touching_ = obstacle.bulges() ? margin : margin + sheet.radius / wanted;
    }

    void visit(const Patch& patch) {
        const Sheet::Box box = joined(patch.sweep.from, patch.sweep.to);
        const double reach = model_.core + touching_ * model_.wanted + glm::distance(box.low, box.high) / 2;
        if (!(distance_to((box.low + box.high) / 2.0 - model_.shift) < reach)) return;
        if (patch.cells() == 1) return meet({patch, judge_.drapery.nodes});
        for (const Patch* half : patch.halves()) visit(*half);
    }

private:
    double distance_to(const Vec3& point) const {
        if (obstacle_.kind == Obstacle::surface) return clearance_of(obstacle_.solid, point).gap;
        const Vec3& from = judge_.drapery.nodes[obstacle_.ends[0]].from;
        const Vec3 edge = judge_.drapery.nodes[obstacle_.ends[1]].from - from;
        return glm::distance(point - from, edge * share_along(edge, point - from));
    }

    void meet(const Features& features) {
        const std::uint32_t own = features.cell.corners[0];
        const Edge ends = obstacle_.ends;
        const auto judge = [&](Encounter::Kind kind, const std::array<std::uint32_t, 4>& nodes, const Vec3& shift) {
            Encounter encounter = model_;
            encounter.kind = kind;
            encounter.nodes = nodes;
            encounter.shift = shift;
            judge_(encounter, touching_);
        };
        const Vec3& shift = model_.shift;
        if (obstacle_.kind == Obstacle::corner) {
            features.each_triangle(ends[0],
                                   [&](const auto& nodes) { judge(Encounter::point_and_triangle, nodes, -shift); });
        } else if (obstacle_.kind == Obstacle::edge) {
            features.each_edge([&](const Edge& edge) {
                judge(Encounter::two_edges, {edge[0], edge[1], ends[0], ends[1]}, shift);
            });
        } else if (features.nodes[own].exists && judge_.drapery.shifts[own] == shift) {
            judge(Encounter::point_and_surface, {own, ends[0], ends[0], ends[0]}, shift);
        }
    }

    const Judge& judge_;
    const Obstacle& obstacle_;
    Encounter model_;
    double touching_;
};

/// Calls visit(shift) for each image of `b` in the periodic box that may be within `reach` of `a`.
template <class Visit>
void for_each_image(const Sheet& a, const Sheet& b, const Vec3& sides, double reach, const Visit& visit) {
    const Sheet::Box one = joined(a.whole().sweep.from, a.whole().sweep.to);
    const Sheet::Box other = joined(b.whole().sweep.from, b.whole().sweep.to);
    const auto in_sides = [&](const Vec3& length) {
        constexpr double most = 64;  // for a cloth that has blown up
        return glm::clamp(glm::mix(Vec3(0), length / sides, glm::greaterThan(sides, Vec3(0))), -most, most);
    };
    const glm::ivec3 low(glm::ceil(in_sides(one.low - other.high - reach)));
    const glm::ivec3 high(glm::floor(in_sides(one.high - other.low + reach)));
    for (int x = low.x; x <= high.x; ++x) {
        for (int y = low.y; y <= high.y; ++y) {
            for (int z = low.z; z <= high.z; ++z) {
                if (&a != &b || std::array{x, y, z} >= std::array{0, 0, 0}) visit(Vec3(x, y, z) * sides);
            }
        }
    }
}

}  // namespace

/// Goes down the trees of two sheets, or twice down that of one, to the pairs of patches that may meet.
class ClothSearch::Descent {
public:
    Descent(const Judge& judge, const Task& task)
        : judge_(judge),
          nodes_(judge.drapery.nodes),
          sheet_(*task.sheet),
          shift_(task.shift),
          thickness_(task.sheet->radius + task.other->radius),
          reach_(judge.reach() * thickness_),
          is_one_sheet_(task.sheet == task.other),
          is_one_image_(is_one_sheet_ && shift_ == Vec3(0)),
          flat_share_(judge.reach() * std::min(Sheet::closest_share, thickness_ / sheet_.narrowest)) {}

    /// Calls arrive(a, b) for those of at most so many cells.
    template <class Arrive>
    void visit(const Patch& a, const Patch& b, int cells, const Arrive& arrive) const {
        if (!a.sweep.nears(b.sweep, shift_, reach_) || (is_one_image_ && sheet_.lie_flat(a, b, flat_share_))) return;
        if (std::max(a.cells(), b.cells()) <= cells) return arrive(a, b);
        if (is_one_image_ && &a == &b) {
            const auto [first, second] = a.halves();
            visit(*first, *first, cells, arrive);
            visit(*first, *second, cells, arrive);
            visit(*second, *second, cells, arrive);
        } else if (a.cells() >= b.cells()) {
            for (const Patch* half : a.halves()) visit(*half, b, cells, arrive);
        } else {
            for (const Patch* half : b.halves()) visit(a, *half, cells, arrive);
        }
    }

    void meet_cells(const Patch& a, const Patch& b) const {
        if ((is_one_image_ && &a == &b) || is_parted_by_plane(a, b)) return;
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

    /// Boxes tell little of layers that lie aslant.
    bool is_parted_by_plane(const Patch& a, const Patch& b) const {
        const auto corner = [&](std::size_t i) { return nodes_[a.corners[i]].from; };
        const Vec3 normal = glm::cross(corner(3) - corner(0), corner(2) - corner(1));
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
        judge_({kind, nodes, shift, wanted, least_share * wanted, cloth_friction});
    }

    const Judge& judge_;
    std::span<const Node> nodes_;
    const Sheet& sheet_;
    Vec3 shift_;
    double thickness_;
    double reach_;
    bool is_one_sheet_;
    bool is_one_image_;
    double flat_share_;
};

void ClothSearch::run(Drapery& drapery, Aim aim, int threads, std::vector<Touch>& found) {
    for (Sheet& sheet : drapery.sheets) sheet.fit(drapery.nodes);
    const Judge judge{drapery, aim, found};
    tasks_.clear();
    for (const Sheet& a : drapery.sheets) {
        for (const Sheet& b : std::span(drapery.sheets.data(), &a + 1)) {
            for_each_image(a, b, drapery.sides, margin * (a.radius + b.radius), [&](const Vec3& shift) {
                const auto add = [&](const Patch& one, const Patch& other) {
                    tasks_.push_back({&a, &b, shift, &one, &other});
                };
                Descent(judge, {&a, &b, shift, {}, {}}).visit(a.whole(), b.whole(), cells_in_a_task, add);
            });
        }
    }

    const std::size_t most = 100'000 + 50 * drapery.nodes.size();  // in a run; a deep pile has 20 a node in all
    found_.resize(runs_of_tasks);
    parallel_for(runs_of_tasks, tasks_.size() >= runs_of_tasks ? threads : 1, [&](std::size_t run) {
        const Judge own{drapery, aim, found_[run]};
        own.found.clear();
        for (std::size_t i = run * tasks_.size() / runs_of_tasks; i < (run + 1) * tasks_.size() / runs_of_tasks; ++i) {
            stop_if_abandoned();
            const Descent descent(own, tasks_[i]);
            descent.visit(*tasks_[i].a, *tasks_[i].b, 1,
                          [&](const Patch& a, const Patch& b) { descent.meet_cells(a, b); });
            if (own.found.size() > most)
                throw RunError(
                    "a cloth with 'self_contact' touches itself all over: it has blown up, or its 'size' is many times "
                    "its spacing");
        }
    });
    for (const std::vector<Touch>& some : found_) found.insert(found.end(), some.begin(), some.end());

    for (const Obstacle& obstacle : drapery.obstacles) {
        for (const Sheet& sheet : drapery.sheets) {
            for (const Vec3& shift : drapery.images)
                ObstacleDescent(judge, sheet, obstacle, shift).visit(sheet.whole());
        }
    }
}

}  // namespace motes
