#include "spatial/pair_memory.hpp"

#include <numeric>

#include "platform/memory.hpp"
#include "platform/parallel.hpp"
#include "spatial/search.hpp"

namespace motes {
namespace {

/// Calls visit(a particle, the other, the address of x, the stride to y and z) for each pair in a trace, from the end
/// of the lower index, and for each particle in order of the other.
template <class T, class Visit>
void for_each_traced(const Block& block, const std::uint16_t* lanes_set, const T* values, const Visit& visit) {
    const std::size_t lanes = kernels<T>().search->lanes;
    for (std::size_t packet = 0; packet < block.packets.size(); ++packet) {
        for_each_row(block, block.packets[packet], lanes, [&](const auto& entry_of) {
            const std::uint32_t bits = *lanes_set++;
            const std::uint32_t* members = &block.members[packet * lanes];
            // Half are left out, so they are picked with no branch.
            std::array<std::pair<std::uint8_t, std::uint8_t>, packet_size<T> + 1> picked;
            std::size_t count = 0;
            std::uint8_t stride = 0;
            for (std::uint32_t rest = bits; rest != 0; rest &= rest - 1) {
                const auto lane = static_cast<std::uint8_t>(std::countr_zero(rest));
                picked[count] = {lane, stride++};
                count += members[lane] < entry_of(lane) ? 1 : 0;
            }
            for (const auto& [lane, place] : std::span(picked.data(), count))
                visit(block.table[members[lane]], block.table[entry_of(lane)], values + place, stride);
            values += 3 * stride;
        });
    }
}

}  // namespace

template <class T>
PairMemory<T>::PairMemory(const PairMemory& other, std::span<const Block> blocks, std::size_t count)
    : accepted_(other.accepted_) {
    file(blocks, count, 1);
}

template <class T>
auto PairMemory<T>::filed(Contents contents, std::span<const Block> blocks, std::size_t count, int threads)
    -> Contents {
    // A block's pairs come out in the order of its rows, and are then sorted by counting.
    struct Found {
        std::uint32_t own;
        FiledPair<T> pair;
    };
    std::vector<Column<Found>> found(blocks.size());
    Contents result;
    std::vector<std::uint32_t>& first = result.first_filed;
    first.resize(count + 2);
    parallel_for(blocks.size(), threads, [&](std::size_t i) {
        const Trace trace = std::move(contents.traces[i]);  // so that its memory goes
        found[i].reserve(trace.values.size() / 6);
        const auto take = [&](std::uint32_t own, std::uint32_t other, const T* value, std::size_t stride) {
            found[i].push_back({own, {other, {value[0], value[stride], value[2 * stride]}}});
            ++first[own + 2];
        };
        for_each_traced(blocks[i], trace.lanes.data(), trace.values.data(), take);
    });
    std::partial_sum(first.begin(), first.end(), first.begin());
    result.filed.resize(first.back() + 1);
    // Each particle's cursor ends at the start of the next one's pairs.
    parallel_for(blocks.size(), threads, [&](std::size_t i) {
        for (const auto& [own, pair] : found[i]) result.filed[first[own + 1]++] = pair;
    });
    first.pop_back();
    return result;
}

template <class T>
void PairMemory<T>::file(std::span<const Block> blocks, std::size_t count, int threads) {
    if (!is_ahead_) latest_ = {};
    for (Contents* contents : {&accepted_, &latest_}) {
        if (contents->is_traced) *contents = filed(std::exchange(*contents, {}), blocks, count, threads);
    }
}

template <class T>
void PairMemory<T>::renumber(std::span<const std::uint32_t> new_indices, std::size_t count) {
    if (accepted_.first_filed.empty()) return;
    std::vector<std::uint32_t> first(count + 1);
    std::size_t kept = 0;
    for (std::size_t old = 0; old < new_indices.size(); ++old) {
        for (std::uint32_t i = accepted_.first_filed[old]; i < accepted_.first_filed[old + 1]; ++i) {
            const auto [other, value] = accepted_.filed[i];
            if (new_indices[old] == gone || new_indices[other] == gone) continue;
            accepted_.filed[kept++] = {new_indices[other], value};
            ++first[new_indices[old] + 1];
        }
    }
    accepted_.filed.resize(kept + 1);
    std::partial_sum(first.begin(), first.end(), first.begin());
    accepted_.first_filed = std::move(first);
}

template <class T>
void PairMemory<T>::begin_writing(std::size_t blocks, int threads) {
    is_writing_ = true;
    latest_.traces.resize(blocks);
    scratch_.resize(threads);
}

template <class T>
Recall<T> PairMemory<T>::open(const Block& block, std::size_t index, std::size_t share) {
    const Contents& known = is_ahead_ ? latest_ : accepted_;
    Recall<T> recall{};
    if (known.is_traced) {
        recall.lanes = known.traces[index].lanes.data();
        recall.values = known.traces[index].values.data();
    } else if (!known.filed.empty()) {
        recall.first_filed = known.first_filed.data();
        recall.filed = known.filed.data();
    }
    if (!is_writing_) return recall;
    // One more, so that even an empty trace has an address.
    std::size_t rows = 1;
    for (const Packet& packet : block.packets) rows += packet.rows;
    Trace& scratch = scratch_[share];
    scratch.lanes.resize(rows);
    if (scratch.values.size() < 3 * packet_size<T> * rows) scratch.values = Column<T>(4 * packet_size<T> * rows);
    recall.new_lanes = scratch.lanes.data();
    recall.new_values = scratch.values.data();
    return recall;
}

template <class T>
void PairMemory<T>::close(const Recall<T>& recall, std::size_t block, std::size_t share) {
    Trace& scratch = scratch_[share];
    Trace& trace = latest_.traces[block];
    const std::size_t count = recall.new_values - scratch.values.data();
    // Balls in a clump all touch. Two traces and their filing take some five times the room of one.
    const double bytes = 5.0 * static_cast<double>(count * sizeof(T) * latest_.traces.size());
    if (count > 1U << 20U && !memory_allows(bytes))
        throw RunError(
            "there is no memory for the friction of so many contacts; spread the balls out, or unset 'stiffness'");
    // A kernel reads whole batches.
    if (trace.values.size() < count + packet_size<T>) trace.values = Column<T>(count + count / 16 + 4 * packet_size<T>);
    std::copy_n(scratch.values.data(), count, trace.values.data());
    trace.lanes.resize(scratch.lanes.size());
    std::ranges::copy(scratch.lanes, trace.lanes.begin());
}

template <class T>
void PairMemory<T>::finish() {
    if (!std::exchange(is_writing_, false)) return;
    latest_.is_traced = is_ahead_ = true;
    latest_.first_filed = std::vector<std::uint32_t>();
    latest_.filed = std::vector<FiledPair<T>>();
}

template <class T>
void PairMemory<T>::end_step(bool accepted) {
    is_writing_ = false;
    if (std::exchange(is_ahead_, false) && accepted) std::swap(accepted_, latest_);
    if (!latest_.is_traced) latest_ = {};
}

template <class T>
void PairMemory<T>::walk(Archive& archive, std::size_t count) {
    auto& [traces, is_traced, first, filed] = accepted_;
    std::size_t pairs = first.empty() ? 0 : first.back();
    archive.length(pairs, sizeof(std::uint32_t) + 3 * sizeof(T));
    if (pairs == 0) return;
    first.resize(count + 1);
    filed.resize(pairs + 1);
    archive.transfer(first.data(), first.size() * sizeof first[0]);
    archive.require(first[0] == 0 && first.back() == pairs && std::ranges::is_sorted(first), "list of contacts");
    for (std::size_t own = 0; own < count; ++own) {
        for (auto& [other, value] : std::span(filed).subspan(first[own], first[own + 1] - first[own])) {
            archive(other, value[0], value[1], value[2]);
            archive.require(other > own && other < count, "contact");
        }
    }
}

template class PairMemory<float>;
template class PairMemory<double>;

}  // namespace motes
