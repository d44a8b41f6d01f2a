#include "particles/births.hpp"

#include <algorithm>
#include <array>

#include "motes/limits.hpp"

namespace motes {

std::span<const std::uint32_t> Births::order() {
    if (std::ranges::count_if(runs, [](const BirthRun& run) { return run.rate < forever; }) < 2) return {};
    entries_.clear();
    std::vector<Entry>* sorted = &entries_;
    std::vector<Entry>* spare = &merged_;
    std::array<std::size_t, limits::generators + 1> bounds{};
    std::size_t list_count = 0;
    for (const BirthRun& run : runs) {
        for (std::size_t i = 0; i < run.count; ++i) entries_.emplace_back(run.birth(i), entries_.size());
        bounds.at(++list_count) = entries_.size();
    }
    merged_.resize(count);
    for (std::size_t width = 1; width < list_count; width *= 2, std::swap(sorted, spare)) {
        const auto at = [&](std::vector<Entry>* list, std::size_t group) {
            return list->data() + bounds.at(std::min(group, list_count));
        };
        for (std::size_t group = 0; group < list_count; group += 2 * width) {
            std::merge(at(sorted, group), at(sorted, group + width), at(sorted, group + width),
                       at(sorted, group + 2 * width), at(spare, group));
        }
    }
    order_.resize(count);
    std::ranges::transform(*sorted, order_.begin(), &Entry::second);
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
