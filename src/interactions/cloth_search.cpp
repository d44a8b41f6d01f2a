#include "interactions/cloth_search.hpp"

#include <utility>

#include "motes/error.hpp"
#include "platform/abandonment.hpp"
#include "platform/parallel.hpp"

namespace motes::cloth {
namespace {

constexpr int cells_in_a_patch = 16;
constexpr std::size_t runs_of_pairs = 16;
// A list's skin, as a share of a triangle's height, and in strides. These are measured.
constexpr double thinnest_skin = 0.03;
constexpr double thickest_skin = 0.4;
constexpr double fewest_strides = 2.5;
constexpr double most_strides = 20;

/// The most by which a vector in one differs from one in the other.
double widest_between(const Sheet::Box& a, const Sheet::Box& b) {
    return glm::length(glm::max(a.high - b.low, b.high - a.low));
}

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

void ClothSearch::find_touches(Drapery& drapery, int threads, std::vector<Touch>& found) {
    ++substep_;
    std::swap(places_, last_places_);
    places_.resize(drapery.nodes.size());
    std::ranges::transform(drapery.nodes, places_.begin(), &Node::from);
    last_places_.resize(places_.size(), Vec3(0));
    motions_.resize(places_.size());
    run(drapery, touches, threads, found);
    if (lists_.size() > 2 * pairs_.size() + 100)
        std::erase_if(lists_, [&](const auto& entry) { return entry.second.substep < substep_; });
}

void ClothSearch::find_breaches(Drapery& drapery, int threads, std::vector<Touch>& found) {
    run(drapery, breaches, threads, found);
}

void ClothSearch::run(Drapery& drapery, Aim aim, int threads, std::vector<Touch>& found) {
    const std::span<const Node> nodes = drapery.nodes;
    ++pass_;
    for (Sheet& sheet : drapery.sheets) sheet.fit(nodes);
    find_pairs(drapery, nearness_for(aim));
    lists_of_pairs_.clear();
    for (const PatchPair& pair : pairs_) lists_of_pairs_.push_back(&list_for(pair, nodes));

    const std::size_t most = 100'000 + 50 * nodes.size();  // in one run; a deep pile has 20 a node in all
    found_.resize(runs_of_pairs);
    parallel_for(runs_of_pairs, pairs_.size() >= 100 ? threads : 1, [&](std::size_t run) {
        found_[run].clear();
        for (std::size_t i = run * pairs_.size() / runs_of_pairs; i < (run + 1) * pairs_.size() / runs_of_pairs; ++i) {
            stop_if_abandoned();
            search(pairs_[i], *lists_of_pairs_[i], nodes, aim, found_[run]);
            if (found_[run].size() > most)
                throw RunError(
                    "a cloth with 'self_contact' touches itself all over: its step is unstable, or its 'size' is many "
                    "times its spacing");
        }
    });
    found.clear();
    for (const std::vector<Touch>& some : found_) found.insert(found.end(), some.begin(), some.end());

    const auto visit = [&](const Encounter& encounter) { judge(encounter, nodes, aim, found); };
    for (const Obstacle& obstacle : drapery.obstacles) {
        for (const Sheet& sheet : drapery.sheets) {
            for (const Vec3& shift : drapery.shifts)
                for_each_encounter(sheet, obstacle, shift, nodes, std::cref(visit));
        }
    }
}

void ClothSearch::find_pairs(const Drapery& drapery, Nearness near) {
    pairs_.clear();
    for (const Sheet& a : drapery.sheets) {
        for (const Sheet& b : std::span(drapery.sheets.data(), &a + 1)) {
            for_each_image(a, b, drapery.sides, near.share * (a.radius + b.radius), [&](const Vec3& shift) {
                divide_pair({&a, &b, shift, &a.whole(), &b.whole()}, near, cells_in_a_patch, pairs_);
            });
        }
    }
}

const ClothSearch::Motion& ClothSearch::motion_of(const Sheet& sheet, const Sheet::Patch& patch,
                                                  std::span<const Node> nodes) {
    Motion& motion = motions_[patch.corners[0]];
    if (motion.pass == pass_) return motion;
    motion = {pass_, Sheet::empty, Sheet::empty};
    const glm::ivec2 last = glm::min(patch.end, glm::ivec2(sheet.lattice.size) - 1);
    for (int j = patch.begin.y; j <= last.y; ++j) {
        for (int i = patch.begin.x; i <= last.x; ++i) {
            const std::uint32_t node = sheet.first_node + sheet.lattice.index({i, j, 0});
            const Vec3 drift = nodes[node].from - last_places_[node];
            motion.drifts = joined(motion.drifts, {drift, drift});
            motion.moves = joined(motion.moves, {nodes[node].move, nodes[node].move});
        }
    }
    return motion;
}

ClothSearch::List& ClothSearch::list_for(const PatchPair& pair, std::span<const Node> nodes) {
    const Motion& a = motion_of(*pair.sheet, *pair.a, nodes);
    const Motion& b = motion_of(*pair.other, *pair.b, nodes);
    List& list = lists_[{std::uint64_t{pair.a->corners[0]} << 32U | pair.b->corners[0], pair.shift}];
    const std::uint64_t last = std::exchange(list.substep, substep_);
    if (last + 1 == substep_) list.travel += widest_between(a.drifts, b.drifts);
    if (last + 1 < substep_) list.skin = -1;
    list.stride = widest_between(a.moves, b.moves);
    return list;
}

/// Returns the distance at the start.
double ClothSearch::judge(const Encounter& encounter, std::span<const Node> nodes, Aim aim, std::vector<Touch>& found) {
    const Approach approach(encounter, nodes);
    if (const auto touch = aim == touches ? approach.touch() : approach.breach()) found.push_back(*touch);
    return approach.first_distance();
}

void ClothSearch::search(const PatchPair& pair, List& list, std::span<const Node> nodes, Aim aim,
                         std::vector<Touch>& found) {
    const auto due_after = [&](const Encounter& encounter, double distance) {
        return std::array{list.travel + distance - encounter.touching, list.travel + distance - encounter.least};
    };
    if (const double end = list.travel + list.stride; end < list.skin) {
        for (std::size_t i = 0; i < list.due.size(); ++i) {
            if (end >= list.due[i][aim])
                list.due[i] = due_after(list.encounters[i], judge(list.encounters[i], nodes, aim, found));
        }
        return;
    }

    Nearness near = nearness_for(aim);
    const double height = pair.sheet->narrowest;
    if (aim == touches && fewest_strides * list.stride < thickest_skin * height) {
        list.skin = near.skin = std::clamp(most_strides * list.stride, thinnest_skin * height, thickest_skin * height);
        list.travel = 0;
        list.encounters.clear();
        list.due.clear();
    }
    const auto visit = [&](const Encounter& encounter) {
        const double distance = judge(encounter, nodes, aim, found);
        if (near.skin == 0 || distance > encounter.touching + near.skin) return;
        list.encounters.push_back(encounter);
        list.due.push_back(due_after(encounter, distance));
    };
    for_each_encounter(pair, near, nodes, std::cref(visit));
}

}  // namespace motes::cloth
