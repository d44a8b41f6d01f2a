#pragma once

#include "simd/neighbours.hpp"

namespace motes {

/// Room for some spheres.
template <class T>
class SphereStore {
public:
    /// What it held is lost.
    Spheres<T> room_for(std::size_t count) {
        // An odd number of packets keeps the columns in different sets of the cache.
        const std::size_t stride = ((padded<T>(count) / packet_size<T> + 2) | 1U) * packet_size<T>;
        if (5 * stride > values_.size()) values_ = Column<T>(5 * (stride + stride / 8));
        T* x = values_.data();
        return {0, {x, x + stride, x + 2 * stride, x + 3 * stride}, x + 4 * stride};
    }

private:
    Column<T> values_;
};

/// The second half of a Search: makes a Block of a small region, by dealing its members into compact packets and
/// listing the neighbours of each.
template <class T>
class BlockLister {
public:
    static constexpr std::size_t most_members = 1024;

    void clear();
    /// Overwrites the region's tags.
    void add(const Region<T>& region);

    /// Appends the blocks made so far, whose slots start at `first_slot`.
    void append_to(std::vector<Block>& blocks, std::size_t first_slot) const;
    /// For each slot, whether its particle has no neighbour.
    std::span<const std::uint8_t> alone() const { return alone_; }
    double listed() const { return listed_; }

private:
    using Member = typename SearchKernels<T>::Member;
    /// Where a block lies in each list. Several may share a table.
    struct Extent {
        std::size_t first_entry, entries, first_member, members, first_packet;
        const std::uint16_t* words = nullptr;
    };

    void deal(const Region<T>& around, std::span<Member> members, std::size_t depth);
    void sort_along(std::size_t axis, const Bounds<T>& bounds, std::span<Member> members);
    void add_packet(const Region<T>& region, std::span<const Member> members);
    std::uint16_t* more_words(std::size_t count);
    void keep_words();

    const SearchKernels<T>& kernel_ = *kernels<T>().search;
    std::vector<Extent> extents_;
    Column<std::uint32_t> tables_;
    Column<std::uint32_t> members_;
    std::vector<Packet> packets_;
    /// The words of all blocks. One list would need twice its room to grow, and one for each would splinter the heap.
    std::vector<Column<std::uint16_t>> pages_;
    std::size_t page_ = 0;  ///< That is being filled.
    Column<std::uint8_t> alone_;
    double listed_ = 0;

    // Scratch.
    std::vector<SphereStore<T>> levels_;
    Column<Member> dealt_;
    Column<Member> sorted_;
    Column<T> lines_;
    Column<std::uint16_t> words_;
};

}  // namespace motes
