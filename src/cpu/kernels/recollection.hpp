#pragma once

#include "cpu/kernels/neighbours.hpp"

namespace motes::MOTES_ISA {

/// A kernel's side of a PairMemory. Each row of the block takes recall() and then keep(), or else pass_over(). The two
/// ends of a pair must keep opposite vectors.
template <class T>
class Recollection {
public:
    using Vec = Vector<Batch<T>>;
    using Mask = xsimd::batch_bool<T>;

    explicit Recollection(Recall<T>& recall) : to_(recall), at_(recall) {}
    Recollection(const Recollection&) = delete;
    Recollection& operator=(const Recollection&) = delete;
    ~Recollection() { to_.new_values = at_.new_values; }

    /// What the `wanted` lanes remember, or `fresh` where that is nothing.
    Vec recall(const Group<T>& group, const Neighbours<T>& other, const Mask& wanted, const Vec& fresh) {
        if (at_.lanes == nullptr) return at_.filed != nullptr ? look_up(group, other, bits_of(wanted), fresh) : fresh;
        const std::uint32_t bits = *at_.lanes++;
        const std::size_t count = std::popcount(bits);
        const T* values = std::exchange(at_.values, at_.values + 3 * count);
        const auto axis = [&](std::size_t k) { return expand(load(values, k * count), bits); };
        return select(wanted && mask_of<T>(bits), Vec(axis(0), axis(1), axis(2)), fresh);
    }

    void keep(const Mask& lanes_kept, const Vec& value) {
        if (at_.new_lanes == nullptr) return;
        const std::uint32_t bits = bits_of(lanes_kept);
        const std::size_t count = std::popcount(bits);
        *at_.new_lanes++ = static_cast<std::uint16_t>(bits);
        store(at_.new_values, 0, compress(value.x, bits));
        store(at_.new_values, count, compress(value.y, bits));
        store(at_.new_values, 2 * count, compress(value.z, bits));
        at_.new_values += 3 * count;
    }

    void pass_over() {
        if (at_.lanes != nullptr) at_.values += 3 * std::popcount(*at_.lanes++);
        if (at_.new_lanes != nullptr) *at_.new_lanes++ = 0;
    }

private:
    Vec look_up(const Group<T>& group, const Neighbours<T>& other, std::uint32_t wanted, const Vec& fresh) const {
        auto values = reinterpreted<std::array<std::array<T, lanes<T>>, 3>>(fresh);
        for (; wanted != 0; wanted &= wanted - 1) {
            const std::size_t lane = std::countr_zero(wanted);
            const std::uint32_t own = group.index(lane);
            const std::uint32_t theirs = group.index(lane, other);
            const std::uint32_t lower = own < theirs ? own : theirs;
            const std::uint32_t higher = own ^ theirs ^ lower;
            const FiledPair<T>* pair = at_.filed + at_.first_filed[lower];
            const FiledPair<T>* end = at_.filed + at_.first_filed[lower + 1];
            // Most have only a few, and a branch would be guessed wrong. There is one more after the last.
#pragma GCC unroll 4
            for (int tried = 0; tried < 4; ++tried)
                pair += static_cast<int>(pair < end) & static_cast<int>(pair->other < higher);
            while (pair < end && pair->other < higher) ++pair;
            if (pair == end || pair->other != higher) continue;
            const auto sign = static_cast<T>(2 * static_cast<int>(own < theirs) - 1);
            for (std::size_t k = 0; k < 3; ++k) values[k][lane] = pair->value[k] * sign;
        }
        return reinterpreted<Vec>(values);
    }

    Recall<T>& to_;
    Recall<T> at_;  ///< A copy, which can stay in registers.
};

}  // namespace motes::MOTES_ISA
