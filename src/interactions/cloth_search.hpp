#pragma once

#include <unordered_map>

#include "interactions/cloth_encounters.hpp"

namespace motes::cloth {

/// Cloths and colliders in one substep.
struct Drapery {
    std::vector<Node> nodes;
    std::vector<Sheet> sheets;
    std::vector<Obstacle> obstacles;
    Vec3 sides{0};             ///< Of the periodic box.
    std::vector<Vec3> shifts;  ///< Those of the nodes, each once.
};

/// Finds where features touch. Patches that hardly move against each other keep a list of their near features, and one
/// of those is looked at only when they have moved far enough to bring it in reach. No result depends on the lists or
/// the threads, so a copy starts empty.
class ClothSearch {
public:
    ClothSearch() = default;
    ClothSearch(const ClothSearch& /*other*/) {}
    ClothSearch& operator=(const ClothSearch&) = delete;
    ~ClothSearch() = default;

    /// Says that nodes have come or gone.
    void forget() { lists_.clear(); }
    /// Begins a substep. The colliders come last. Throws RunError if there are too many.
    void find_touches(Drapery& drapery, int threads, std::vector<Touch>& found);
    /// May follow, whenever the moves have changed.
    void find_breaches(Drapery& drapery, int threads, std::vector<Touch>& found);

private:
    enum Aim { touches, breaches };
    /// The near features of a pair of patches. Lengths are in m, and are those of one's motion against the other.
    struct List {
        std::uint64_t substep = 0;  ///< In which it last served.
        double skin = -1;           ///< It is complete until they have gone this far.
        double travel = 0;          ///< Since it was made, to the start of this substep.
        double stride = 0;          ///< In this substep.
        std::vector<Encounter> encounters;
        std::vector<std::array<double, 2>> due;  ///< The travel at which each may be a touch, and a breach.
    };
    /// What a patch's nodes have done since the last substep began, and do in this one.
    struct Motion {
        std::uint64_t pass = 0;
        Sheet::Box drifts{};
        Sheet::Box moves{};
    };
    using Key = std::pair<std::uint64_t, Vec3>;
    struct KeyHash {
        std::size_t operator()(const Key& key) const noexcept { return key.first; }
    };

    void run(Drapery& drapery, Aim aim, int threads, std::vector<Touch>& found);
    void find_pairs(const Drapery& drapery, Nearness near);
    const Motion& motion_of(const Sheet& sheet, const Sheet::Patch& patch, std::span<const Node> nodes);
    List& list_for(const PatchPair& pair, std::span<const Node> nodes);
    static void search(const PatchPair& pair, List& list, std::span<const Node> nodes, Aim aim,
                       std::vector<Touch>& found);
    static Nearness nearness_for(Aim aim) { return {aim == touches ? touching_share : least_share}; }
    static double judge(const Encounter& encounter, std::span<const Node> nodes, Aim aim, std::vector<Touch>& found);

    std::uint64_t substep_ = 1;
    std::uint64_t pass_ = 0;
    std::vector<Vec3> places_;  ///< Of the nodes, as this substep began.
    std::vector<Vec3> last_places_;
    std::vector<Motion> motions_;  ///< By a patch's first node.
    std::unordered_map<Key, List, KeyHash> lists_;
    std::vector<PatchPair> pairs_;
    std::vector<List*> lists_of_pairs_;
    std::vector<std::vector<Touch>> found_;  ///< In each run of pairs.
};

}  // namespace motes::cloth
