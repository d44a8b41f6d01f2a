#pragma once

#include <bit>

#include "cpu/kernels/lanes.hpp"
#include "simd/neighbours.hpp"

/// Moving values between lanes.
namespace motes::MOTES_ISA {

template <class T, std::size_t count>
using Lanes = typename Packed<T, count>::Type;

template <class To, class From>
To reinterpreted(const From& from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    std::memcpy(static_cast<void*>(&to), &from, sizeof to);
    return to;
}

/// A batch for each value in a piece.
template <class T>
using Transposed = std::array<Batch<T>, piece_size<T>>;

/// Within each piece, interleaves runs of `run` values from the low or the high halves of the two.
template <class T, std::size_t run, bool high>
Batch<T> interleave(const Batch<T>& a, const Batch<T>& b) {
    using Whole = Lanes<T, lanes<T>>;
    return [&]<std::size_t... i>(std::index_sequence<i...>) {
        constexpr std::size_t size = piece_size<T>;
        return reinterpreted<Batch<T>>(
            __builtin_shufflevector(reinterpreted<Whole>(a), reinterpreted<Whole>(b),
                                    (i / size * size + (high ? size / 2 : 0) + i % size / (2 * run) * run + i % run +
                                     i / run % 2 * lanes<T>)...));
    }
    (std::make_index_sequence<lanes<T>>());
}

template <class T>
Transposed<T> transpose(const Transposed<T>& in) {
    if constexpr (piece_size<T> == 2) {
        return {interleave<T, 1, false>(in[0], in[1]), interleave<T, 1, true>(in[0], in[1])};
    } else {
        const Transposed<T> half{interleave<T, 1, false>(in[0], in[1]), interleave<T, 1, false>(in[2], in[3]),
                                 interleave<T, 1, true>(in[0], in[1]), interleave<T, 1, true>(in[2], in[3])};
        return {interleave<T, 2, false>(half[0], half[1]), interleave<T, 2, true>(half[0], half[1]),
                interleave<T, 2, false>(half[2], half[3]), interleave<T, 2, true>(half[2], half[3])};
    }
}

/// The pieces at place(first), place(first + piece_size), and so on, end to end.
template <class T, class Place>
Batch<T> join_pieces(const Place& place, std::size_t first) {
    [[maybe_unused]] const auto piece = [&](std::size_t k) { return place(first + k * piece_size<T>); };
#if defined(__AVX2__)
    const auto at = [&](std::size_t k) { return _mm_loadu_ps(reinterpret_cast<const float*>(piece(k))); };
    const auto two = [&](std::size_t k) { return _mm256_insertf128_ps(_mm256_castps128_ps256(at(k)), at(k + 1), 1); };
#ifdef __AVX512F__
    return reinterpreted<Batch<T>>(_mm512_insertf32x8(_mm512_castps256_ps512(two(0)), two(2), 1));
#else
    return reinterpreted<Batch<T>>(two(0));
#endif
#else
    static_assert(lanes<T> == piece_size<T>);
    return load(place(first), 0);
#endif
}

/// place(lane) is the address of that lane's piece.
template <class T, class Place>
Transposed<T> load_pieces(const Place& place) {
    Transposed<T> joined;
#pragma GCC unroll 4
    for (std::size_t first = 0; first < piece_size<T>; ++first) joined[first] = join_pieces<T>(place, first);
    return transpose<T>(joined);
}

/// Stores the lanes' pieces one after another.
template <class T>
void store_pieces(T* to, const Transposed<T>& values) {
    const Transposed<T> joined = transpose<T>(values);
#pragma GCC unroll 16
    for (std::size_t lane = 0; lane < lanes<T>; ++lane) {
        const auto* pieces = reinterpret_cast<const char*>(&joined[lane % piece_size<T>]);
        std::memcpy(to + lane * piece_size<T>, pieces + 16 * (lane / piece_size<T>), 16);
    }
}

#if defined(__AVX2__) && !defined(__AVX512F__)
/// For each set of lanes, the 32-bit word that each word comes from when they are moved to the front, or back again.
template <class T, bool back>
inline constexpr auto word_moves = [] {
    constexpr std::size_t words = sizeof(T) / 4;
    std::array<std::array<std::uint8_t, 8>, 1U << lanes<T>> moves{};
    for (std::size_t bits = 0; bits < moves.size(); ++bits) {
        for (std::uint8_t word = 0, front = 0; word < 8; ++word) {
            if ((bits >> word / words & 1U) == 0) continue;
            back ? moves[bits][word] = front : moves[bits][front] = word;
            ++front;
        }
    }
    return moves;
}();
#endif

/// Moves the lanes whose bits are set to the front, or `back` from there. The others are left with any value.
template <bool back, class T>
Batch<T> move_lanes(const Batch<T>& batch, std::uint32_t bits) {
#ifdef __AVX512F__
    if constexpr (std::is_same_v<T, float>) {
        const auto keep = static_cast<__mmask16>(bits);
        return back ? _mm512_mask_expand_ps(batch, keep, batch) : _mm512_mask_compress_ps(batch, keep, batch);
    } else {
        const auto keep = static_cast<__mmask8>(bits);
        return back ? _mm512_mask_expand_pd(batch, keep, batch) : _mm512_mask_compress_pd(batch, keep, batch);
    }
#elif defined(__AVX2__)
    const __m256i from = _mm256_cvtepu8_epi32(_mm_loadu_si64(word_moves<T, back>[bits].data()));
    return reinterpreted<Batch<T>>(_mm256_permutevar8x32_ps(reinterpreted<__m256>(batch), from));
#else
    const auto in = reinterpreted<std::array<T, lanes<T>>>(batch);
    std::array<T, lanes<T>> out = in;
    for (std::size_t lane = 0, front = 0; lane < lanes<T>; front += bits >> lane++ & 1U)
        back ? out[lane] = in[front] : out[front] = in[lane];
    return reinterpreted<Batch<T>>(out);
#endif
}

template <class T>
Batch<T> compress(const Batch<T>& batch, std::uint32_t bits) {
    return move_lanes<false>(batch, bits);
}

template <class T>
Batch<T> expand(const Batch<T>& batch, std::uint32_t bits) {
    return move_lanes<true>(batch, bits);
}

/// 0, 1, 2, ...
template <class Element, std::size_t count>
Lanes<Element, count> lane_numbers() {
    Lanes<Element, count> numbers;
#pragma GCC unroll 16
    for (std::size_t lane = 0; lane < count; ++lane) numbers[lane] = static_cast<Element>(lane);
    return numbers;
}

/// Finds the nearest image along one axis of a periodic box. A side of 0 does not wrap.
template <class T>
struct Period {
    Batch<T> side;
    Batch<T> per_side;

    Period(T length) : side(length), per_side(length > 0 ? 1 / length : 0) {}
    Batch<T> turns(const Batch<T>& gap) const { return xsimd::nearbyint(gap * per_side); }
    Batch<T> shortest(const Batch<T>& gap) const { return xsimd::fnma(turns(gap), side, gap); }
};

}  // namespace motes::MOTES_ISA
