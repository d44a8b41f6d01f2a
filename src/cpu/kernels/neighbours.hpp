#pragma once

#include "cpu/kernels/physics.hpp"
#include "cpu/kernels/shuffles.hpp"

/// The loop of every force between neighbours. Each lane is a particle, and meets its neighbours in order of id, so no
/// bit depends on the threads, or on when the search was made, provided that one beyond the cutoff adds exactly 0.
namespace motes::MOTES_ISA {

/// Opens a struct that derives from Physics<T> to the names of the subset, before it includes a force's formulas.
#define MOTES_SUBSET(T)                \
    using typename Physics<T>::scalar; \
    using typename Physics<T>::real;   \
    using typename Physics<T>::vec3;   \
    using typename Physics<T>::mask;   \
    using Physics<T>::SMALLEST;        \
    using Physics<T>::any_lane;        \
    using Physics<T>::clamp;           \
    using Physics<T>::guarded_ratio

/// What Neighbourhood::sum() was given of some particles. A value that is not read costs nothing.
template <class T>
struct Values : std::array<Batch<T>, most_values> {
    /// The position is at 0.
    Vector<Batch<T>> vector(std::size_t at) const { return {(*this)[at], (*this)[at + 1], (*this)[at + 2]}; }
};

/// value(k) is the one at k. With no loop, the compiler keeps them in registers.
template <class T, class Value>
Values<T> make_values(const Value& value) {
    return [&]<std::size_t... k>(std::index_sequence<k...>) { return Values<T>{{value(k)...}}; }
    (std::make_index_sequence<most_values>());
}

/// place(plane, lane) is the address of a piece.
template <class T, class Place>
Values<T> load_values(const Planes<const T>& planes, const Place& place) {
    return make_values<T>([&](std::size_t k) {
        return load_pieces<T>(
            [&](std::size_t lane) { return place(planes[k / piece_size<T>], lane); })[k % piece_size<T>];
    });
}

/// A neighbour of each lane.
template <class T>
struct Neighbours : Values<T> {
    xsimd::batch_bool<T> exists;  ///< The others hold finite values, which must add nothing.
    Vector<Batch<T>> d;           ///< From the lane's own particle, the shortest way.

    const std::uint16_t* row;  ///< Or null, if all are at `shared_entry`.
    std::size_t shared_entry;

    std::size_t entry(std::size_t lane) const { return row != nullptr ? row[lane] / 2 : shared_entry; }
};

/// The particles of one packet.
template <class T>
class Group {
public:
    Group(const PairPass<T>& pass, std::size_t index)
        : pass_(pass),
          packet_(pass.block.packets[index]),
          members_(pass.block.members.subspan(index * lanes<T>)),
          periods_{pass.sides[0], pass.sides[1], pass.sides[2]} {
        std::array<std::uint32_t, lanes<T>> entries;
        for (std::size_t lane = 0; lane < lanes<T>; ++lane) entries[lane] = members_[lane < members_.size() ? lane : 0];
        own = load_values<T>(pass.values,
                             [&](const T* plane, std::size_t lane) { return plane + entries[lane] * piece_size<T>; });
        tags_ = Physics<T>::to_real(2 * reinterpreted<typename Physics<T>::bits>(entries));
        const auto in_use =
            reinterpreted<Batch<T>>(lane_numbers<T, lanes<T>>()) < Batch<T>(static_cast<T>(members_.size()));
        const Batch<T> end(static_cast<T>(2 * pass.born));
        end_tags_ = select(in_use && tags_ < end, end, Batch<T>(0));
        for (std::size_t axis = 0; axis < 3; ++axis) {
            wraps_[axis] =
                xsimd::any(own[axis] < Batch<T>(pass.inner_low[axis]) || own[axis] > Batch<T>(pass.inner_high[axis]));
        }
    }

    Values<T> own;

    /// The index in the system of a lane's own particle, and of its neighbour.
    std::uint32_t index(std::size_t lane) const { return pass_.block.table[members_[lane]]; }
    std::uint32_t index(std::size_t lane, const Neighbours<T>& other) const {
        return pass_.block.table[other.entry(lane)];
    }

    /// A unit vector that is as good as random, and opposite for the other. It has nothing along `flat_axis`.
    Vector<Batch<T>> any_direction(const Neighbours<T>& other, int flat_axis = -1) const {
        std::array<std::array<T, lanes<T>>, 3> axes{};
        for (std::size_t lane = 0; lane < lanes<T> && lane < members_.size(); ++lane) {
            const std::uint64_t mine = index(lane);
            const std::uint64_t theirs = index(lane, other);
            const std::uint64_t dice = mix_bits(mine < theirs ? mine << 32U | theirs : theirs << 32U | mine);
            for (std::size_t k = 0; k < 3; ++k)
                axes[k][lane] = (static_cast<T>(dice >> 16 * k & 0xffffU) - T(32767.5)) * (mine < theirs ? 1 : -1);
        }
        if (flat_axis >= 0) axes[flat_axis] = {};
        const auto direction = reinterpreted<Vector<Batch<T>>>(axes);
        return direction * Physics<T>().guarded_ratio(1, length(direction));
    }

    /// Calls visit(const Neighbours<T>&) for each row. Some are beyond the reach that was asked for.
    template <class Visit>
    void for_each_neighbour(const Visit& visit) const {
        const Planes<const T> planes = pass_.values;
        const bool is_shared = packet_.is_shared;
        const bool all_born = pass_.born == pass_.block.table.size();
        const std::uint16_t* words = pass_.block.words + packet_.first;
        std::uint32_t bits = 0;
        std::size_t next_word = 0;
        const auto shared_row = [&]() -> Neighbours<T> {
            while (bits == 0) bits = words[next_word++];
            const std::size_t entry = 16 * (next_word - 1) + std::countr_zero(bits);
            bits &= bits - 1;
            const auto value = [&](std::size_t k) {
                return planes[k / piece_size<T>][entry * piece_size<T> + k % piece_size<T>];
            };
            return {make_values<T>(value), exists(Batch<T>(static_cast<T>(2 * entry))), {}, nullptr, entry};
        };
        const auto own_row = [&]() -> Neighbours<T> {
            const std::uint16_t* row = std::exchange(words, words + lanes<T>);
            const auto place = [&](const T* plane, std::size_t lane) {
                return plane + row[lane] * (piece_size<T> / 2);
            };
            const Batch<T> tags = tags_in(row);
            return {load_values<T>(planes, place), all_born ? tags != tags_ : exists(tags), {}, row, 0};
        };
        // One loop for both kinds of row, since two copies of a formula might round differently.
        for (std::uint32_t left = packet_.rows; left > 0; --left) {
            Neighbours<T> other = is_shared ? shared_row() : own_row();
            other.d = other.vector(0) - own.vector(0);
            if (wraps_[0]) other.d.x = periods_[0].shortest(other.d.x);
            if (wraps_[1]) other.d.y = periods_[1].shortest(other.d.y);
            if (wraps_[2]) other.d.z = periods_[2].shortest(other.d.z);
            visit(other);
        }
    }

private:
    static Batch<T> tags_in(const std::uint16_t* row) {
#ifdef __AVX512F__
        // GCC would widen it in halves.
        if constexpr (std::is_same_v<T, float>)
            return _mm512_cvtepi32_ps(_mm512_cvtepu16_epi32(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(row))));
#endif
        Lanes<std::uint16_t, lanes<T>> narrow;
        std::memcpy(&narrow, row, sizeof narrow);
        return Physics<T>::to_real(__builtin_convertvector(narrow, typename Physics<T>::bits));
    }
    xsimd::batch_bool<T> exists(const Batch<T>& tags) const { return tags != tags_ && tags < end_tags_; }

    const PairPass<T>& pass_;
    Packet packet_;
    std::span<const std::uint32_t> members_;
    std::array<Period<T>, 3> periods_;
    std::array<bool, 3> wraps_;
    Batch<T> tags_;      ///< Twice their entries.
    Batch<T> end_tags_;  ///< Of those that each lane can meet.
};

/// What a group gives back: a vector, and one more value.
template <class T>
struct Sums {
    Vector<Batch<T>> vector;
    Batch<T> fourth = 0;
};

/// Stores sum(const Group<T>&), which returns Sums<T>, for each packet of the block.
template <class T, class Sum>
void sum_groups(const PairPass<T>& pass, const Sum& sum) {
    for (std::size_t packet = 0; packet < pass.block.packets.size(); ++packet) {
        const Sums<T> sums = sum(Group<T>(pass, packet));
        const auto values = reinterpreted<std::array<Transposed<T>, most_sums / piece_size<T>>>(sums);
        for (std::size_t plane = 0; plane < values.size(); ++plane)
            store_pieces(pass.sums[plane] + (pass.block.first_slot + packet * lanes<T>)*piece_size<T>, values[plane]);
    }
}

/// Adds up Quantity::surroundings.
template <class T>
class Surroundings {
public:
    using Mask = xsimd::batch_bool<T>;

    /// Spreads masses over a `radius`. Each particle counts its own too.
    void add_mass(const Mask& exists, const Batch<T>& mass, const Vector<Batch<T>>& d, const Batch<T>& radius) {
        density_ += select(exists, Physics<T>().spread_density(mass, d, radius), Batch<T>(0));
    }
    /// `virial` is the distance times the force that pushes them apart.
    void add_neighbour(const Mask& counts, const Batch<T>& virial) {
        virial_ += select(counts, virial, Batch<T>(0));
        count_ += select(counts, Batch<T>(1), Batch<T>(0));
    }
    Sums<T> sums(const Batch<T>& mass, const Batch<T>& radius) const {
        Physics<T> physics;
        const Batch<T> density = density_ + physics.spread_density(mass, Vector<Batch<T>>(0), radius);
        return {{density, physics.virial_pressure(virial_, density, mass), count_}};
    }

private:
    Batch<T> density_ = 0;
    Batch<T> virial_ = 0;
    Batch<T> count_ = 0;
};

}  // namespace motes::MOTES_ISA
