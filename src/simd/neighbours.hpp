#pragma once

#include "simd/kernels.hpp"

/// What the inner loops of the neighbour search, and of the forces on it, take and give. See spatial/search.hpp.
namespace motes {

/// Kernels read neighbours as pieces of 16 bytes, each with several values of one particle, and transpose them. That
/// takes a fraction of the time of the processor's own gathers.
template <class T>
inline constexpr std::size_t piece_size = 16 / sizeof(T);
/// Of one particle in one pass, with its position.
inline constexpr std::size_t most_values = 8;
inline constexpr std::size_t most_sums = 4;

/// An array of pieces for every piece_size values.
template <class T>
using Planes = std::array<T*, most_values / piece_size<std::remove_const_t<T>>>;

/// The neighbours of as many particles as there are SIMD lanes.
struct Packet {
    std::size_t first;  ///< In its block's `words`.
    std::uint32_t rows;
    /// A row is the next neighbour of each lane, as twice its entry; a lane that has run out repeats itself. In a crowd
    /// all lanes share one list instead, which is a bit for each entry of the table.
    bool is_shared;
};

/// Some hundreds of particles that lie together.
struct Block {
    std::span<const std::uint32_t> table;    ///< The indices of all that are in or near it, rising.
    std::span<const std::uint32_t> members;  ///< Their entries in the table, packet by packet.
    std::span<const Packet> packets;
    const std::uint16_t* words;
    std::size_t first_slot;  ///< The place of its first member among those of all blocks.
};

/// What a pair remembers, as the particle of the lower index sees it.
template <class T>
struct FiledPair {
    std::uint32_t other;
    std::array<T, 3> value;
};

/// A block's part of a PairMemory. A trace has a word for each row, whose bits are the lanes that remember something,
/// and then their x, their y and their z.
template <class T>
struct Recall {
    const std::uint16_t* lanes;  ///< Null if the pairs are filed instead.
    const T* values;
    const std::uint32_t* first_filed;  ///< For each particle, and one more; null if there are none.
    const FiledPair<T>* filed;
    std::uint16_t* new_lanes;  ///< Null if nothing is to be kept.
    T* new_values;             ///< Is moved on.
};

/// One block's part of a sum over neighbours.
template <class T>
struct PairPass {
    const Block& block;
    Planes<const T> values;      ///< For each entry of the table.
    Planes<T> sums;              ///< For each slot.
    std::size_t born;            ///< The entries from this one on do not exist yet.
    std::array<T, 3> sides;      ///< Of the periodic box.
    std::array<T, 3> inner_low;  ///< A particle between these has no neighbour through a wall.
    std::array<T, 3> inner_high;
    Recall<T>* recall = nullptr;
};

/// The least and the greatest x, y, z and radius.
template <class T>
struct Bounds {
    static constexpr T far = std::numeric_limits<T>::infinity();
    std::array<T, 4> low{far, far, far, far};
    std::array<T, 4> high{-far, -far, -far, -far};

    void include(const Bounds& other) {
        for (std::size_t axis = 0; axis < 4; ++axis) {
            low[axis] = std::min(low[axis], other.low[axis]);
            high[axis] = std::max(high[axis], other.high[axis]);
        }
    }
};

/// Two particles are neighbours if their spheres overlap.
template <class T>
struct Spheres {
    std::size_t count = 0;
    /// x, y, z and radius. A radius is negative if the sphere is only near a part of space, and NaN in a batch after
    /// the last.
    std::array<T*, 4> axes{};
    T* tags = nullptr;  ///< The bits of their indices, or twice their entries. Null where each has its own index.
};

/// Keeps the members on one side of a plane.
template <class T>
struct Cut {
    std::size_t axis;
    T at;
    bool keeps_upper;
};

/// A part of space, and all the spheres that reach those in it.
template <class T>
struct Region {
    Spheres<T> spheres;
    std::size_t members = 0;
    Bounds<T> bounds = {};        ///< Of the members.
    T largest = 0;                ///< Radius of all.
    std::array<T, 3> sides = {};  ///< Of the periodic box, on the axes where an image may still be nearer.
};

/// Tests whether each particle is still inside its sphere.
template <class T>
struct Survey {
    const Tile<T>& tile;
    const Spheres<T>* spheres;  ///< Null if there are none yet.
    T radius;                   ///< A particle needs this, and `per_size` times its size.
    T per_size;
    std::array<T, 3> sides;
    std::array<T, 3> common_drift;  ///< By which all spheres have moved.
    T* drifts;                      ///< How far each has moved besides; or null.
};

template <class T>
struct Surveyed {
    Bounds<T> bounds;  ///< With sizes for radii.
    bool is_finite = true;
    T worst = 0;               ///< The largest square of a drift over the room for it.
    Vec3 drift_sum = Vec3(0);  ///< Of those within their room.
};

/// The margin of a sphere for rounding, as a share of its coordinates.
template <class T>
inline constexpr T sphere_rounding = 8 * std::numeric_limits<T>::epsilon();

template <class T>
struct SearchKernels {
    /// x, y, z, radius and twice its entry.
    using Member = std::array<T, 5>;

    std::size_t lanes;
    Surveyed<T> (*survey)(const Survey<T>&, std::size_t first, std::size_t count);
    /// Leaves in `to`, which may be `from`, the spheres that reach the bounds that `to` comes with, in order. If there
    /// are cuts, its members and their bounds are then those that the cuts keep.
    void (*sift)(const Region<T>& from, std::span<const Cut<T>> cuts, Region<T>& to);
    /// Lists the tags of each member's neighbours in a line of `lines`, and returns the longest's length.
    std::size_t (*list)(const Region<T>&, std::span<const Member>, T* lines, std::size_t stride, T* lengths);
    /// Turns those lines into rows.
    void (*make_rows)(std::span<const Member>, const T* lines, std::size_t stride, const T* lengths, std::size_t rows,
                      std::uint16_t* words);
    void (*to_pieces)(std::span<const T* const> columns, std::size_t first, std::size_t count, const Planes<T>&);
    void (*copy_pieces)(const T* from, std::span<const std::uint32_t> indices, T* to);
    /// Puts each particle's sums into the columns, or adds them.
    void (*from_pieces)(const Planes<T>&, const std::uint32_t* slots, std::size_t first, std::size_t count,
                        std::span<T* const> columns, bool add);
};

}  // namespace motes
