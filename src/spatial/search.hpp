#pragma once

#include <bit>

#include "simd/neighbours.hpp"

namespace motes {

/// Finds the pairs of spheres that overlap, with no grid: it halves space again and again, and each half keeps only the
/// spheres that reach into it. So empty space costs nothing, sizes may differ, and each list comes out in order of id.
/// A copy starts empty.
template <class T>
class Search {
public:
    Search();
    Search(const Search& /*other*/) : Search() {}
    Search& operator=(const Search&) = delete;
    ~Search();

    /// All the spheres of `whole` are members, and finite. Throws RunError if the lists do not fit in memory.
    void run(const Region<T>& whole, int threads);

    /// Each particle is a member of one.
    std::span<const Block> blocks() const { return blocks_; }
    /// For each particle, and the padding after them.
    const std::uint32_t* slots() const { return slots_.data(); }
    std::size_t slot_count() const { return slot_count_; }
    bool is_alone(std::size_t particle) const { return alone_[slots_[particle]] != 0; }
    /// The lengths of all lists together.
    double listed() const { return listed_; }

private:
    class Worker;

    void gather_blocks(std::size_t workers, std::size_t count, int threads);

    std::vector<Worker> workers_;
    std::vector<Block> blocks_;
    Column<std::uint32_t> slots_;
    Column<std::uint8_t> alone_;
    std::size_t slot_count_ = 0;
    double listed_ = 0;
};

/// Calls visit(entry) for each row of a packet, where entry(lane) is that lane's entry in the table.
template <class Visit>
void for_each_row(const Block& block, const Packet& packet, std::size_t lanes, const Visit& visit) {
    const std::uint16_t* words = block.words + packet.first;
    for (std::size_t row = 0, word = 0; row < packet.rows; ++word) {
        if (!packet.is_shared) {
            visit([row = words + lanes * row++](std::size_t lane) -> std::size_t { return row[lane] / 2; });
            continue;
        }
        for (std::uint32_t bits = words[word]; bits != 0; bits &= bits - 1, ++row)
            visit([entry = 16 * word + std::countr_zero(bits)](std::size_t /*lane*/) { return entry; });
    }
}

}  // namespace motes
