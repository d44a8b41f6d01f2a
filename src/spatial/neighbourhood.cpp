#include "spatial/neighbourhood.hpp"

/// Sums over the lists. When they are made is in skins.cpp.
namespace motes {
namespace {

/// Lays out the planes of so many values of `count` particles. Those beyond repeat the first.
template <class T>
Planes<T> planes_in(Column<T>& room, std::size_t values, std::size_t count) {
    const std::size_t used = (values + piece_size<T> - 1) / piece_size<T>;
    const std::size_t stride = padded<T>(count) * piece_size<T>;
    if (room.size() < used * stride) room = Column<T>(used * (stride + stride / 16));
    Planes<T> planes;
    for (std::size_t plane = 0; plane < planes.size(); ++plane)
        planes[plane] = room.data() + (plane < used ? plane * stride : 0);
    return planes;
}

}  // namespace

/// Gives each thread a run of blocks with about as many rows.
template <class T>
std::size_t Neighbourhood<T>::shares_for(int threads) {
    const auto cost_of = [](const Block& block) {
        std::size_t rows = block.table.size() / 8;
        for (const Packet& packet : block.packets) rows += packet.rows + 2;
        return rows;
    };
    std::size_t total = 0;
    for (const Block& block : threads > 1 ? blocks() : blocks().first(0)) total += cost_of(block);
    // Each is some ten microseconds of work at least.
    const auto worthwhile = static_cast<std::size_t>(static_cast<double>(total) * pair_cost_ / 2000);
    const std::size_t shares = std::clamp<std::size_t>(worthwhile, 1, std::min<std::size_t>(threads, blocks().size()));
    scratch_.resize(std::max(scratch_.size(), shares));
    for (std::size_t share = 0, end = 0, done = 0; share + 1 < shares; ++share) {
        while (end < blocks().size() && done + cost_of(blocks()[end]) / 2 < (share + 1) * total / shares)
            done += cost_of(blocks()[end++]);
        scratch_[share].end_block = end;
    }
    scratch_[shares - 1].end_block = blocks().size();
    return shares;
}

template <class T>
std::size_t Neighbourhood<T>::share_out(std::span<const T* const> values, int threads) {
    const Planes<T> planes = planes_in(values_, values.size(), count_);
    planes_in(sums_, most_sums, search_.slot_count());
    for_each_chunk(threads,
                   [&](std::size_t first, std::size_t count) { kernel_.to_pieces(values, first, count, planes); });
    return shares_for(threads);
}

template <class T>
PairPass<T> Neighbourhood<T>::pass_for(std::size_t index, std::size_t share, std::size_t values) {
    const Block& block = blocks()[index];
    const Planes<T> all = planes_in(values_, values, count_);
    const Planes<T> near = planes_in(scratch_[share].values, values, block.table.size());
    PairPass<T> pass{block,
                     {},
                     planes_in(sums_, most_sums, search_.slot_count()),
                     static_cast<std::size_t>(born > block.table.back()
                                                  ? std::ssize(block.table)
                                                  : std::ranges::lower_bound(block.table, born) - block.table.begin()),
                     {static_cast<T>(sides_.x), static_cast<T>(sides_.y), static_cast<T>(sides_.z)},
                     inner_low_,
                     inner_high_};
    std::ranges::copy(near, pass.values.begin());
    for (std::size_t plane = 0; plane * piece_size<T> < values; ++plane)
        kernel_.copy_pieces(all[plane], block.table, near[plane]);
    return pass;
}

template <class T>
void Neighbourhood<T>::collect(std::initializer_list<T*> sums, bool add, int threads) {
    if (!is_finite_) {
        for (std::size_t i = add ? 3 : 0; i < sums.size(); ++i) {
            if (T* column = std::data(sums)[i]) std::fill_n(column, padded<T>(count_), 0);
        }
        return;
    }
    const Planes<T> planes = planes_in(sums_, most_sums, search_.slot_count());
    for_each_chunk(threads, [&](std::size_t first, std::size_t count) {
        kernel_.from_pieces(planes, search_.slots(), first, count, sums, add);
    });
}

template <class T>
std::span<const std::uint32_t> Neighbourhood<T>::list_of(const Block& block, std::size_t member,
                                                         std::vector<std::uint32_t>& list) const {
    list.clear();
    for_each_row(block, block.packets[member / kernel_.lanes], kernel_.lanes, [&](const auto& entry_of) {
        const std::size_t entry = entry_of(member % kernel_.lanes);
        if (entry != block.members[member] && block.table[entry] < born) list.push_back(block.table[entry]);
    });
    return list;
}

template class Neighbourhood<float>;
template class Neighbourhood<double>;

}  // namespace motes
