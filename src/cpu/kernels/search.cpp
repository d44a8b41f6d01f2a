#include "cpu/kernels/shuffles.hpp"

namespace motes::MOTES_ISA {
namespace {

template <class T>
T least_lane(const Batch<T>& batch) {
    auto values = reinterpreted<std::array<T, lanes<T>>>(batch);
    for (std::size_t half = lanes<T> / 2; half > 0; half /= 2) {
        for (std::size_t i = 0; i < half; ++i) values[i] = values[i + half] < values[i] ? values[i + half] : values[i];
    }
    return values[0];
}

template <class T>
T greatest_lane(const Batch<T>& batch) {
    return -least_lane(-batch);
}

/// Bounds, for each lane.
template <class T>
struct Extremes {
    static constexpr T far = Bounds<T>::far;
    std::array<Batch<T>, 4> low{far, far, far, far};
    std::array<Batch<T>, 4> high{-far, -far, -far, -far};

    void include(const std::array<Batch<T>, 4>& values, const xsimd::batch_bool<T>& counts) {
#pragma GCC unroll 4
        for (std::size_t axis = 0; axis < 4; ++axis) {
            low[axis] = select(counts, min(low[axis], values[axis]), low[axis]);
            high[axis] = select(counts, max(high[axis], values[axis]), high[axis]);
        }
    }
    Bounds<T> bounds() const {
        Bounds<T> all;
#pragma GCC unroll 4
        for (std::size_t axis = 0; axis < 4; ++axis) {
            all.low[axis] = least_lane(low[axis]);
            all.high[axis] = greatest_lane(high[axis]);
        }
        return all;
    }
};

template <class T>
std::array<Period<T>, 3> periods_of(const std::array<T, 3>& sides) {
    return {sides[0], sides[1], sides[2]};
}

template <class T>
bool wraps(const std::array<T, 3>& sides) {
    return sides[0] + sides[1] + sides[2] > 0;
}

template <class T>
MOTES_KERNEL Surveyed<T> survey(const Survey<T>& given, std::size_t first, std::size_t count) {
    using Vec = Vector<Batch<T>>;
    const Survey<T> s = given;
    const auto periods = periods_of(s.sides);
    const Vec common(s.common_drift[0], s.common_drift[1], s.common_drift[2]);
    const auto lane = reinterpreted<Batch<T>>(lane_numbers<T, lanes<T>>());
    Extremes<T> extremes;
    Batch<T> worst(0);
    Vec sum(0);
    auto finite = xsimd::batch_bool<T>(true);
    for (std::size_t i = first; i < first + count; i += lanes<T>) {
        const auto exists = lane < Batch<T>(static_cast<T>(first + count - i));
        const Vec x = load(s.tile.position, i);
        const Batch<T> size = load(s.tile.size, i);
        const Batch<T> place = abs(x.x) + abs(x.y) + abs(x.z);
        finite = finite && (place < Batch<T>(Bounds<T>::far) || !exists);
        extremes.include({x.x, x.y, x.z, size}, exists);
        if (s.spheres == nullptr) continue;
        const auto& axes = s.spheres->axes;
        Vec drift = x - Vec(load(axes[0], i), load(axes[1], i), load(axes[2], i)) - common;
        drift = {periods[0].shortest(drift.x), periods[1].shortest(drift.y), periods[2].shortest(drift.z)};
        const Batch<T> room = load(axes[3], i) - (s.radius + s.per_size * size) - sphere_rounding<T> * place;
        const Vec share = drift * (T(1) / room);
        const Batch<T> used = select(room > Batch<T>(0), dot(share, share), Batch<T>(Bounds<T>::far));
        worst = select(exists, max(worst, used), worst);
        sum += select(exists && used < Batch<T>(1), drift, Vec(0));
        if (s.drifts != nullptr) store(s.drifts, i, sqrt(dot(drift, drift)));
    }
    return {extremes.bounds(), xsimd::all(finite), greatest_lane(worst),
            Vec3(sum_lanes(sum.x), sum_lanes(sum.y), sum_lanes(sum.z))};
}

template <class T, bool periodic, bool with_cuts>
void sift_in(const Region<T>& from, std::span<const Cut<T>> cuts, Region<T>& to) {
    using Index = std::conditional_t<std::is_same_v<T, float>, std::uint32_t, std::uint64_t>;
    const Spheres<T> in = from.spheres;
    const Spheres<T> out = to.spheres;
    const Bounds<T> box = to.bounds;
    const auto periods = periods_of(from.sides);
    // A box that is wider than the period holds an image of everything. The one nearest to 0 is the least rounded.
    std::array<T, 3> middle;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const T half = std::min(box.high[axis] / 2 - box.low[axis] / 2, from.sides[axis] / 2);
        middle[axis] = std::min(std::max(T(0), box.low[axis] + half), box.high[axis] - half);
    }
    Extremes<T> extremes;
    Batch<T> largest(0);
    std::size_t kept = 0;
    std::size_t members = 0;
    for (std::size_t i = 0; i < in.count; i += lanes<T>) {
        std::array<Batch<T>, 4> sphere;
        Batch<T> square(0);
#pragma GCC unroll 3
        for (std::size_t axis = 0; axis < 3; ++axis) {
            Batch<T>& x = sphere[axis] = load(in.axes[axis], i);
            if constexpr (periodic) x = fnma(periods[axis].turns(x - middle[axis]), periods[axis].side, x);
            const Batch<T> gap = x - min(max(x, Batch<T>(box.low[axis])), Batch<T>(box.high[axis]));
            square = fma(gap, gap, square);
        }
        sphere[3] = load(in.axes[3], i);
        const Batch<T> radius = abs(sphere[3]);
        auto is_near = square <= (radius + box.high[3]) * (radius + box.high[3]);
        if constexpr (with_cuts) {
            auto is_member = sphere[3] > Batch<T>(0);
            for (const Cut<T>& cut : cuts) {
                const Batch<T> x = load(in.axes[cut.axis], i);
                is_member = is_member && (cut.keeps_upper ? x >= Batch<T>(cut.at) : x < Batch<T>(cut.at));
            }
            is_near = is_near || is_member;
            sphere[3] = select(is_member, radius, -radius);
            extremes.include(sphere, is_member);
            largest = select(is_near, max(largest, radius), largest);
            members += std::popcount(bits_of(is_member));
        }
        const Batch<T> tags = !with_cuts || in.tags != nullptr
                                  ? load(in.tags, i)
                                  : reinterpreted<Batch<T>>(lane_numbers<Index, lanes<T>>() + static_cast<Index>(i));
        const std::uint32_t bits = bits_of(is_near);
#pragma GCC unroll 4
        for (std::size_t axis = 0; axis < 4; ++axis) store(out.axes[axis], kept, compress(sphere[axis], bits));
        store(out.tags, kept, compress(tags, bits));
        kept += std::popcount(bits);
    }
    store(out.axes[3], kept, Batch<T>(std::numeric_limits<T>::quiet_NaN()));
    to.spheres.count = kept;
    to.largest = with_cuts ? greatest_lane(largest) : from.largest;
    // Each sphere is now at its image nearest to the middle. Where no other can reach the box, that is final.
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const T span = box.high[axis] - box.low[axis] + 2 * (box.high[3] + to.largest);
        to.sides[axis] = span < from.sides[axis] ? 0 : from.sides[axis];
    }
    if constexpr (with_cuts) {
        to.members = members;
        to.bounds = extremes.bounds();
    }
}

template <class T>
MOTES_KERNEL void sift(const Region<T>& from, std::span<const Cut<T>> cuts, Region<T>& to) {
    if (wraps(from.sides))
        return cuts.empty() ? sift_in<T, true, false>(from, cuts, to) : sift_in<T, true, true>(from, cuts, to);
    cuts.empty() ? sift_in<T, false, false>(from, cuts, to) : sift_in<T, false, true>(from, cuts, to);
}

template <class T>
using Members = std::span<const typename SearchKernels<T>::Member>;

template <class T, bool periodic>
std::size_t list_in(const Region<T>& region, Members<T> members, T* lines, std::size_t stride, T* lengths) {
    // Several members at once share each load.
    constexpr std::size_t together = sizeof(Batch<T>) == 64 ? 4 : 2;
    const Spheres<T> near = region.spheres;
    const auto periods = periods_of(region.sides);
    std::size_t longest = 0;
    for (std::size_t first = 0; first < members.size(); first += together) {
        std::array<std::array<Batch<T>, 5>, together> own;
        std::array<T*, together> ends;
#pragma GCC unroll 4
        for (std::size_t k = 0; k < together; ++k) {
            const auto& member = members[first + k < members.size() ? first + k : first];
            own[k] = {member[0], member[1], member[2], member[3], member[4]};
            ends[k] = lines + (first + k) * stride;
        }
        for (std::size_t i = 0; i < near.count; i += lanes<T>) {
            const std::array x{load(near.axes[0], i), load(near.axes[1], i), load(near.axes[2], i)};
            const Batch<T> radius = abs(load(near.axes[3], i));
            const Batch<T> tags = load(near.tags, i);
#pragma GCC unroll 4
            for (std::size_t k = 0; k < together; ++k) {
                const auto gap = [&](std::size_t axis) {
                    return periodic ? periods[axis].shortest(x[axis] - own[k][axis]) : x[axis] - own[k][axis];
                };
                const Vector<Batch<T>> d(gap(0), gap(1), gap(2));
                const Batch<T> reach = radius + own[k][3];
                const std::uint32_t bits = bits_of(dot(d, d) <= reach * reach && tags != own[k][4]);
                store(ends[k], 0, compress(tags, bits));
                ends[k] += std::popcount(bits);
            }
        }
#pragma GCC unroll 4
        for (std::size_t k = 0; k < together; ++k) {
            const auto length = static_cast<std::size_t>(ends[k] - (lines + (first + k) * stride));
            lengths[first + k] = static_cast<T>(length);
            longest = length > longest ? length : longest;
        }
    }
    for (std::size_t spare = members.size(); spare < lanes<T>; ++spare) lengths[spare] = 0;
    return longest;
}

template <class T>
MOTES_KERNEL std::size_t list(const Region<T>& region, Members<T> members, T* lines, std::size_t stride, T* lengths) {
    return wraps(region.sides) ? list_in<T, true>(region, members, lines, stride, lengths)
                               : list_in<T, false>(region, members, lines, stride, lengths);
}

template <class T>
MOTES_KERNEL void make_rows(Members<T> members, const T* lines, std::size_t stride, const T* lengths, std::size_t rows,
                            std::uint16_t* words) {
    std::array<T, lanes<T>> own;
    for (std::size_t lane = 0; lane < lanes<T>; ++lane) own[lane] = members[lane < members.size() ? lane : 0][4];
    for (std::size_t row = 0; row < rows; row += piece_size<T>) {
        const Transposed<T> tags = load_pieces<T>([&](std::size_t lane) { return lines + lane * stride + row; });
#pragma GCC unroll 4
        for (std::size_t k = 0; k < piece_size<T>; ++k) {
            const Batch<T> tag =
                select(load(lengths, 0) > Batch<T>(static_cast<T>(row + k)), tags[k], load(own.data(), 0));
            const auto whole =
                __builtin_convertvector(reinterpreted<Lanes<T, lanes<T>>>(tag), Lanes<std::int32_t, lanes<T>>);
            const auto narrow = __builtin_convertvector(whole, Lanes<std::uint16_t, lanes<T>>);
            std::memcpy(words + (row + k) * lanes<T>, &narrow, sizeof narrow);
        }
    }
}

template <class T>
MOTES_KERNEL void to_pieces(std::span<const T* const> columns, std::size_t first, std::size_t count,
                            const Planes<T>& planes) {
    for (std::size_t value = 0; value < columns.size(); value += piece_size<T>) {
        std::array<const T*, piece_size<T>> sources;
        for (std::size_t k = 0; k < piece_size<T>; ++k)
            sources[k] = columns[value + k < columns.size() ? value + k : 0];
        T* plane = planes[value / piece_size<T>];
        for (std::size_t i = first; i < first + count; i += lanes<T>) {
            Transposed<T> values;
#pragma GCC unroll 4
            for (std::size_t k = 0; k < piece_size<T>; ++k) values[k] = load(sources[k], i);
            store_pieces(plane + i * piece_size<T>, values);
        }
    }
}

template <class T>
MOTES_KERNEL void copy_pieces(const T* from, std::span<const std::uint32_t> indices, T* to) {
    for (std::size_t i = 0; i < indices.size(); ++i)
        std::memcpy(to + i * piece_size<T>, from + std::size_t{indices[i]} * piece_size<T>, 16);
}

template <class T>
MOTES_KERNEL void from_pieces(const Planes<T>& planes, const std::uint32_t* slots, std::size_t first, std::size_t count,
                              std::span<T* const> columns, bool add) {
    for (std::size_t value = 0; value < columns.size(); value += piece_size<T>) {
        const T* plane = planes[value / piece_size<T>];
        for (std::size_t i = first; i < first + count; i += lanes<T>) {
            const Transposed<T> sums =
                load_pieces<T>([&](std::size_t lane) { return plane + std::size_t{slots[i + lane]} * piece_size<T>; });
#pragma GCC unroll 4
            for (std::size_t k = 0; k < piece_size<T>; ++k) {
                if (value + k >= columns.size() || columns[value + k] == nullptr) continue;
                // The fourth is no part of an acceleration.
                store(columns[value + k], i, add && value + k < 3 ? load(columns[value + k], i) + sums[k] : sums[k]);
            }
        }
    }
}

template <class T>
constexpr SearchKernels<T> search{lanes<T>,     survey<T>,    sift<T>,        list<T>,
                                  make_rows<T>, to_pieces<T>, copy_pieces<T>, from_pieces<T>};

}  // namespace

void install_search(KernelSet& set) {
    set.in_float.search = &search<float>;
    set.in_double.search = &search<double>;
}

}  // namespace motes::MOTES_ISA
