#pragma once

#include <glm/glm.hpp>
#include <span>
#include <vector>

#include "motes/lattice.hpp"

namespace motes::cloth {

/// A particle of a cloth, or a corner of a collider, on its straight way through a substep.
struct Node {
    Vec3 from{0};
    Vec3 move{0};
    Vec3 pace{0};         ///< Its last velocity times the substep, in m.
    double mobility = 0;  ///< In 1/kg; 0 if it stays put.
    Vec3 shift{0};        ///< Has been added to its place, so that the periodic box leaves its cloth in one piece.
    bool exists = true;
};

/// A cloth as a tree of boxes round ever smaller patches, which finds the cells that may come near each other.
class Sheet {
public:
    /// Near in the cloth, two places keep only this share of the distance that they were born at. The round end of a
    /// fold has about that much.
    static constexpr double closest_share = 0.65;

    /// The least and the most of a vector.
    struct Box {
        Vec3 low;
        Vec3 high;
    };
    static constexpr Box empty{Vec3(forever), Vec3(-forever)};
    /// Holds its points at the start and the end of the substep.
    struct Sweep {
        Box from;
        Box to;

        static Sweep of(const Node& node);
        void include(const Sweep& other);
        /// Whether it may come within `reach` of `other`, when that is shifted.
        bool nears(const Sweep& other, const Vec3& shift, double reach) const;
    };
    /// A rectangle of cells. A cell reaches from its own node to the next on each axis, if there is one.
    struct Patch {
        Sweep sweep;
        Box along_u;  ///< Holds its edges in that direction.
        Box along_v;
        glm::ivec2 begin;
        glm::ivec2 end;
        std::array<std::uint32_t, 4>
            corners;                    ///< Of its first cell: its own node, the next along u, along v, and both.
        std::uint32_t second_half = 0;  ///< How far on in the tree; 0 for one cell. The first half comes next.

        int cells() const { return (end.x - begin.x) * (end.y - begin.y); }
        std::array<const Patch*, 2> halves() const { return {this + 1, this + second_half}; }
    };

    /// Its nodes are those from `first` on.
    Sheet(const Lattice& grid, double particle_size, std::uint32_t first);

    void fit(std::span<const Node> nodes);
    const Patch& whole() const { return patches_[0]; }
    /// Whether two of its patches adjoin, and are so nearly flat that no distance in them shrinks below this share of
    /// what it was at birth. This is the idea of P. Volino and N. Magnenat-Thalmann (1994), with a bound on distances.
    bool lie_flat(const Patch& a, const Patch& b, double share) const;
    std::uint32_t end_node() const { return first_node + lattice.size.x * lattice.size.y; }
    /// A neighbour that comes earlier, of any but the first.
    std::uint32_t node_before(std::uint32_t node) const {
        return node - ((node - first_node) % lattice.size.x == 0 ? lattice.size.x : 1);
    }
    Vec3 birthplace(std::uint32_t node) const { return lattice.span(lattice.cell(node - first_node)); }

    Lattice lattice;
    std::uint32_t first_node;
    double size;  ///< Of its particles, in m.
    Vec3 u;       ///< A cell's edges at birth.
    Vec3 v;
    double narrowest;  ///< The least height of a triangle at birth, in m.
    double radius;     ///< Half of its thickness, in m.

private:
    void divide(glm::ivec2 begin, glm::ivec2 end);

    std::vector<Patch> patches_;
};

inline Sheet::Box joined(const Sheet::Box& a, const Sheet::Box& b) {
    return {glm::min(a.low, b.low), glm::max(a.high, b.high)};
}

inline Sheet::Sweep Sheet::Sweep::of(const Node& node) {
    return {{node.from, node.from}, {node.from + node.move, node.from + node.move}};
}

inline void Sheet::Sweep::include(const Sweep& other) { *this = {joined(from, other.from), joined(to, other.to)}; }

inline bool Sheet::Sweep::nears(const Sweep& other, const Vec3& shift, double reach) const {
    const Vec3 ahead = glm::min(from.low - other.from.high, to.low - other.to.high) - shift;
    const Vec3 behind = glm::min(other.from.low - from.high, other.to.low - to.high) + shift;
    const Vec3 gap = glm::max(glm::max(ahead, behind), Vec3(0));
    return gap.x * gap.x + gap.y * gap.y + gap.z * gap.z < reach * reach;
}

}  // namespace motes::cloth
