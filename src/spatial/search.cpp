#include "spatial/search.hpp"

#include <cmath>

#include "platform/abandonment.hpp"
#include "platform/parallel.hpp"
#include "spatial/block_lister.hpp"

namespace motes {
namespace {

template <class T>
std::size_t longest_axis(const Bounds<T>& bounds) {
    std::array<T, 3> sides;
    for (std::size_t axis = 0; axis < 3; ++axis) sides[axis] = bounds.high[axis] - bounds.low[axis];
    return std::ranges::max_element(sides) - sides.begin();
}

/// The cut whose lower side is the first half of a region; or none, if that is to be a block.
template <class T>
std::optional<Cut<T>> cut_for(const Region<T>& region, std::size_t most_members) {
    const auto& [low, high] = region.bounds;
    // A packet takes as long as its longest list, so large spheres are kept apart from small ones.
    if (region.members > 32 && high[3] > T(2.5) * low[3])
        return Cut<T>{3, std::sqrt(low[3]) * std::sqrt(high[3]), false};
    const std::size_t axis = longest_axis(region.bounds);
    const T side = high[axis] - low[axis];
    const bool is_thinly_spread = region.spheres.count > 8 * BlockLister<T>::most_members && side > 2 * high[3];
    if (side == 0 || (region.members <= most_members && !is_thinly_spread)) return {};
    const T middle = low[axis] / 2 + high[axis] / 2;
    return Cut<T>{axis, middle > low[axis] ? middle : high[axis], false};
}

/// The cuts that leave one of `cells` parts of space that hold about as many spheres each, judged by a sample.
template <class T>
std::size_t cuts_of_cell(const Spheres<T>& all, std::size_t cell, std::size_t cells, std::span<Cut<T>> cuts) {
    std::array<std::array<T, 3>, 512> drawn;
    for (std::size_t i = 0; i < drawn.size() && cells > 1; ++i) {
        const std::size_t index = mix_bits(i + 1) % all.count;
        drawn[i] = {all.axes[0][index], all.axes[1][index], all.axes[2][index]};
    }
    cuts[0] = {3, 0, true};  // keeps all
    std::size_t used = 0;
    for (std::span<std::array<T, 3>> sample = drawn; cells > 1;) {
        Bounds<T> bounds;
        for (const auto& x : sample) bounds.include({{x[0], x[1], x[2]}, {x[0], x[1], x[2]}});
        const std::size_t axis = longest_axis(bounds);
        const std::size_t lower = cells / 2;
        const std::size_t middle = sample.size() * lower / cells;
        std::ranges::nth_element(sample, sample.begin() + middle, {}, [&](const auto& x) { return x[axis]; });
        const bool is_upper = cell >= lower;
        cuts[used++] = {axis, sample[middle][axis], is_upper};
        sample = is_upper ? sample.subspan(middle) : sample.first(middle);
        cell -= is_upper ? lower : 0;
        cells = is_upper ? cells - lower : lower;
    }
    return std::max<std::size_t>(used, 1);
}

}  // namespace

/// One thread's share.
template <class T>
class Search<T>::Worker {
public:
    BlockLister<T> lister;

    void take_cell(const Region<T>& whole, std::size_t cell, std::size_t cells, std::size_t most_members) {
        std::array<Cut<T>, 8> cuts;
        const std::span used(cuts.data(), cuts_of_cell<T>(whole.spheres, cell, cells, cuts));
        halve(part_of(whole, used, room_at(0, whole)), 0, most_members);
    }

private:
    Spheres<T> room_at(std::size_t depth, const Region<T>& around) {
        if (levels_.size() <= depth) levels_.emplace_back();
        return levels_[depth].room_for(around.spheres.count);
    }

    static Region<T> part_of(const Region<T>& region, std::span<const Cut<T>> cuts, const Spheres<T>& room) {
        Region<T> part{room, 0, region.bounds};
        for (const auto& [axis, at, keeps_upper] : cuts) (keeps_upper ? part.bounds.low : part.bounds.high)[axis] = at;
        kernels<T>().search->sift(region, cuts, part);
        return part;
    }

    void halve(Region<T> region, std::size_t depth, std::size_t most_members) {
        stop_if_abandoned();
        while (auto cut = region.members > 0 ? cut_for(region, most_members) : std::nullopt) {
            Region<T> inner = part_of(region, {&*cut, 1}, room_at(depth + 1, region));
            cut->keeps_upper = true;
            region = part_of(region, {&*cut, 1}, region.spheres);
            // So that stragglers, cut off one by one, do not deepen the stack.
            if (inner.members > 3 * region.members) {
                std::swap(inner, region);
                std::swap(levels_[depth], levels_[depth + 1]);
            }
            halve(inner, depth + 1, most_members);
        }
        if (region.members > 0) lister.add(region);
    }

    std::vector<SphereStore<T>> levels_;
};

template <class T>
Search<T>::Search() = default;

template <class T>
Search<T>::~Search() = default;

template <class T>
void Search<T>::run(const Region<T>& whole, int threads) {
    const std::size_t count = whole.spheres.count;
    const std::size_t workers = std::clamp<std::size_t>(count / 1024, 1, std::min(threads, 64));
    // Smaller cells need less scratch.
    const std::size_t cells_each = (std::min<std::size_t>(count / 60'000, 15) + workers) / workers;
    const std::size_t most_members =
        std::clamp<std::size_t>(count / static_cast<std::size_t>(threads), 64, BlockLister<T>::most_members);
    blocks_.clear();
    if (workers_.size() < workers) workers_.resize(workers);
    parallel_for(workers, threads, [&](std::size_t index) {
        workers_[index].lister.clear();
        for (std::size_t cell = index * cells_each; cell < (index + 1) * cells_each; ++cell)
            workers_[index].take_cell(whole, cell, workers * cells_each, most_members);
    });
    gather_blocks(workers, count, threads);
}

template <class T>
void Search<T>::gather_blocks(std::size_t workers, std::size_t count, int threads) {
    slot_count_ = 0;
    listed_ = 0;
    alone_.clear();
    for (const Worker& worker : std::span(workers_).first(workers)) {
        worker.lister.append_to(blocks_, slot_count_);
        alone_.insert(alone_.end(), worker.lister.alone().begin(), worker.lister.alone().end());
        slot_count_ = alone_.size();
        listed_ += worker.lister.listed();
    }
    slots_.resize(padded<T>(count));
    // Threads would fight over the cache lines of a small system.
    parallel_for(blocks_.size(), count > 100'000 ? threads : 1, [&](std::size_t index) {
        const Block block = blocks_[index];
        std::uint32_t* slots = slots_.data();
        for (std::size_t i = 0; i < block.members.size(); ++i)
            slots[block.table[block.members[i]]] = static_cast<std::uint32_t>(block.first_slot + i);
    });
    std::fill(slots_.begin() + count, slots_.end(), slots_[count - 1]);
}

template class Search<float>;
template class Search<double>;

}  // namespace motes
