#include "particles/births.hpp"

#include <algorithm>

namespace motes {

std::span<const std::uint32_t> Births::order() {
    const auto overlaps = [](const BirthRun& a, const BirthRun& b) { return a.birth(a.count - 1) > b.birth(0); };
    if (std::ranges::adjacent_find(runs, overlaps) == runs.end()) return {};
    entries_.clear();
    bounds_.assign(1, 0);
    for (const BirthRun& run : runs) {
        for (std::size_t i = 0; i < run.count; ++i) entries_.emplace_back(run.birth(i), entries_.size());
        bounds_.push_back(entries_.size());
    }
    // Each run is in order, so neighbours are merged, and then pairs of them.
    merged_.resize(count);
    for (std::size_t width = 1; width < runs.size(); width *= 2, std::swap(entries_, merged_)) {
        const auto at = [&](std::vector<Entry>& list, std::size_t run) {
            return list.data() + bounds_[std::min(run, runs.size())];
        };
        for (std::size_t run = 0; run < runs.size(); run += 2 * width) {
            std::merge(at(entries_, run), at(entries_, run + width), at(entries_, run + width),
                       at(entries_, run + 2 * width), at(merged_, run));
        }
    }
    order_.resize(count);
    std::ranges::transform(entries_, order_.begin(), &Entry::second);
    return order_;
}

std::vector<std::uint64_t> Births::keep(const Selection& selection) {
    const std::span<const std::uint32_t> by_birth = order();
    std::vector<BirthRun> kept;
    std::vector<std::uint64_t> ids;
    for (std::uint64_t group = first_id / selection.stride; selection.pick(group) < first_id + count; ++group) {
        if (selection.pick(group) < first_id) continue;
        ids.push_back(selection.pick(group));
        std::size_t index = by_birth.empty() ? ids.back() - first_id : by_birth[ids.back() - first_id];
        auto run = runs.begin();
        while (index >= run->count) index -= run++->count;
        kept.push_back(run->part(index, 1));
    }
    runs = std::move(kept);
    count = ids.size();
    return ids;
}

}  // namespace motes
