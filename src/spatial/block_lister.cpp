#include "spatial/block_lister.hpp"

#include <cmath>
#include <cstring>
#include <numeric>

#include "motes/error.hpp"
#include "platform/abandonment.hpp"
#include "platform/memory.hpp"

namespace motes {
namespace {

/// Twice an entry must fit in a word.
constexpr std::size_t most_entries_in_rows = 32768;

template <class T>
Bounds<T> bounds_of(std::span<const std::array<T, 5>> members) {
    // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from a dependent alias.
    typedef T Four __attribute__((vector_size(4 * sizeof(T))));
    Four low = Four{} + Bounds<T>::far;
    Four high = -low;
    for (const auto& member : members) {
        const Four sphere{member[0], member[1], member[2], member[3]};
        low = sphere < low ? sphere : low;
        high = sphere > high ? sphere : high;
    }
    return {{low[0], low[1], low[2], low[3]}, {high[0], high[1], high[2], high[3]}};
}

/// How many slices across the longest of these sides leave the packets about as long as they are wide.
std::size_t slices_for(std::array<double, 3> sides, std::size_t packets) {
    std::ranges::sort(sides, std::greater{});
    if (packets < 4 || !(sides[1] > 0)) return packets;
    const double in_plane = static_cast<double>(packets) * (sides[0] / sides[1]);
    const double slices = std::min(std::sqrt(in_plane), std::cbrt(in_plane * (sides[0] / sides[2])));
    return static_cast<std::size_t>(std::clamp(slices + 0.5, 2.0, static_cast<double>(packets)));
}

}  // namespace

template <class T>
void BlockLister<T>::clear() {
    extents_.clear();
    tables_.clear();
    members_.clear();
    packets_.clear();
    for (Column<std::uint16_t>& page : pages_) page.clear();
    page_ = 0;
    alone_.clear();
    listed_ = 0;
    // Each level at least halves the packets.
    levels_.resize(std::bit_width(most_members) + 1);
}

template <class T>
void BlockLister<T>::add(const Region<T>& region) {
    const Spheres<T> spheres = region.spheres;
    const std::size_t first_entry = tables_.size();
    // A crowd's lists grow as the square of its number: each particle is a bit, and a share of a table, to each other.
    const double crowded_bytes = static_cast<double>(spheres.count) * static_cast<double>(spheres.count) / 32;
    if (region.members > 64 && spheres.count > most_entries_in_rows && !memory_allows(crowded_bytes))
        throw RunError(
            "there is no memory for so many neighbours; shorten the force's reach, or spread the particles out");
    tables_.resize(first_entry + spheres.count);
    dealt_.resize(region.members + 1);
    std::uint32_t* table = &tables_[first_entry];
    Member* next = dealt_.data();
    for (std::size_t entry = 0; entry < spheres.count; ++entry) {
        std::memcpy(table + entry, spheres.tags + entry, sizeof *table);
        (*next)[4] = spheres.tags[entry] = static_cast<T>(static_cast<std::int64_t>(2 * entry));
        next += spheres.axes[3][entry] > 0 ? 1 : 0;
    }
    for (Member& member : std::span(dealt_.data(), region.members)) {
        const auto entry = static_cast<std::int64_t>(member[4]) / 2;
        for (std::size_t axis = 0; axis < 4; ++axis) member[axis] = spheres.axes[axis][entry];
    }
    // There are more only if they are all at one place.
    for (std::size_t first = 0; first < region.members; first += most_members) {
        const std::span members(&dealt_[first], std::min(most_members, region.members - first));
        extents_.push_back({first_entry, spheres.count, members_.size(), members.size(), packets_.size()});
        words_.clear();
        deal(region, members, 0);
        keep_words();
    }
}

template <class T>
void BlockLister<T>::deal(const Region<T>& around, std::span<Member> members, std::size_t depth) {
    const Bounds<T> bounds = depth == 0 ? around.bounds : bounds_of<T>(members);
    Region<T> region = around;
    if (depth > 0) {
        region.spheres = levels_[depth].room_for(around.spheres.count);
        region.bounds = bounds;
        kernel_.sift(around, {}, region);
    }
    const std::size_t packets = (members.size() + kernel_.lanes - 1) / kernel_.lanes;
    if (packets == 1) return add_packet(region, members);

    std::array<double, 3> sides;
    for (std::size_t axis = 0; axis < 3; ++axis) sides[axis] = bounds.high[axis] / 2 - bounds.low[axis] / 2;
    sort_along(std::ranges::max_element(sides) - sides.begin(), bounds, members);
    const std::size_t slices = slices_for(sides, packets);
    for (std::size_t slice = 0, first = 0; slice < slices; ++slice) {
        const std::size_t end = std::min((slice + 1) * packets / slices * kernel_.lanes, members.size());
        deal(region, members.subspan(first, end - first), depth + 1);
        first = end;
    }
}

/// By counting, and so only roughly, which is all that compact packets need.
template <class T>
void BlockLister<T>::sort_along(std::size_t axis, const Bounds<T>& bounds, std::span<Member> members) {
    constexpr std::size_t bins = 64;
    const T low = bounds.low[axis];
    const T scale = (bins - 1) / (bounds.high[axis] - low);
    if (!std::isnormal(scale)) return;
    std::array<std::uint8_t, most_members> bin_of;
    std::array<std::uint32_t, bins> places{};
    for (std::size_t i = 0; i < members.size(); ++i)
        ++places[bin_of[i] = static_cast<std::uint8_t>((members[i][axis] - low) * scale)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    sorted_.resize(most_members);
    Member* sorted = sorted_.data();
    for (std::size_t i = 0; i < members.size(); ++i) sorted[places[bin_of[i]]++] = members[i];
    std::copy_n(sorted, members.size(), members.begin());
}

template <class T>
void BlockLister<T>::add_packet(const Region<T>& region, std::span<const Member> members) {
    const std::size_t lanes = kernel_.lanes;
    const std::size_t near = region.spheres.count;
    const std::size_t entries = extents_.back().entries;
    const std::size_t first_word = words_.size();
    const std::size_t stride = padded<T>(near) + packet_size<T>;
    std::array<T, packet_size<T>> lengths;
    std::size_t rows = near;
    if (entries <= most_entries_in_rows) {
        lines_.resize(std::max(lines_.size(), lanes * stride));
        rows = kernel_.list(region, members, lines_.data(), stride, lengths.data());
    }
    // A row of one's own costs nearly twice a shared one, and a long list would take most of a particle's memory.
    const bool is_shared = rows > 0 && near < (rows > 256 ? 8 * rows : 3 * rows / 2);
    if (is_shared) {
        stop_if_abandoned();
        std::uint16_t* words = more_words((entries + 15) / 16);
        std::fill_n(words, (entries + 15) / 16, 0);
        for (const T tag : std::span(region.spheres.tags, near)) {
            const auto entry = static_cast<std::int64_t>(tag) / 2;
            words[entry / 16] |= 1U << entry % 16;
        }
        lengths.fill(static_cast<T>(rows));
    } else {
        kernel_.make_rows(members, lines_.data(), stride, lengths.data(), rows,
                          more_words((rows + piece_size<T>)*lanes));
        words_.resize(first_word + rows * lanes);
    }
    packets_.push_back({first_word, static_cast<std::uint32_t>(is_shared ? near : rows), is_shared});
    members_.resize(members_.size() + lanes);
    alone_.resize(members_.size());
    std::uint32_t* entry = &members_[members_.size() - lanes];
    std::uint8_t* alone = &alone_[alone_.size() - lanes];
    T listed = 0;
    for (std::size_t lane = 0; lane < members.size(); ++lane) {
        entry[lane] = static_cast<std::uint32_t>(members[lane][4]) / 2;
        alone[lane] = lengths[lane] == 0 ? 1 : 0;
        listed += lengths[lane];
    }
    listed_ += listed;
}

template <class T>
std::uint16_t* BlockLister<T>::more_words(std::size_t count) {
    const std::size_t size = words_.size();
    words_.resize(size + count);
    return words_.data() + size;
}

template <class T>
void BlockLister<T>::keep_words() {
    const auto has_room = [&](const auto& page) { return page.capacity() - page.size() >= words_.size(); };
    while (page_ < pages_.size() && !has_room(pages_[page_])) ++page_;
    if (page_ == pages_.size())
        pages_.emplace_back().reserve(words_.size() + std::min<std::size_t>(32 * words_.size(), 1U << 22U));
    Column<std::uint16_t>& page = pages_[page_];
    const std::size_t first = page.size();
    page.resize(first + words_.size());
    std::ranges::copy(words_, page.data() + first);
    extents_.back().words = page.data() + first;
}

template <class T>
void BlockLister<T>::append_to(std::vector<Block>& blocks, std::size_t first_slot) const {
    for (const Extent& extent : extents_) {
        blocks.push_back({{&tables_[extent.first_entry], extent.entries},
                          {&members_[extent.first_member], extent.members},
                          {&packets_[extent.first_packet], (extent.members + kernel_.lanes - 1) / kernel_.lanes},
                          extent.words,
                          first_slot + extent.first_member});
    }
}

template class BlockLister<float>;
template class BlockLister<double>;

}  // namespace motes
