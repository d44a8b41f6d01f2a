#include "core/mutual_gravity.hpp"

#include "core/kernels/kernels.hpp"
#include "core/lengths.hpp"
#include "core/parallel.hpp"

namespace motes {
namespace {

/// The pairs are dealt into parts that each have their own sums. The number of parts depends only on the number of
/// particles, so the order of the additions, and with it the bits, does not depend on the threads.
template <class T>
void sum_all_pairs(const Query<T>& query, double g, double softening) {
    const Kernels<T>& kernel = kernels<T>();
    const std::size_t count = query.tile.count;
    const std::size_t length = padded<T>(count);
    const std::size_t stride = length + 3 * block_size<T>;
    const std::size_t parts = std::clamp<std::size_t>(2 * (count / 512), 1, 32);
    thread_local Column<T> scratch;
    scratch.resize(std::max(scratch.size(), (7 + 3 * parts) * stride));
    T* gm = scratch.data();
    const auto vectors = [&](std::size_t index) {
        T* x = gm + (1 + 3 * index) * stride;
        return Vectors<T>{x, x + stride, x + 2 * stride};
    };
    const auto sums = [&](std::size_t part) { return vectors(2 + part); };

    // The sums are taken in units in which the system is `extent` across and its heaviest body pulls with 1 at that
    // distance. Float then holds the cube of any distance above 1e-18 of the system's. The units are powers of two, so
    // they change no digit.
    constexpr double extent = 0x1p20;
    const T* mass = query.tile.mass;
    const double least = extent * std::numeric_limits<T>::min();
    const double size = unit_near(std::max({kernel.largest(count, query.tile.position), softening, least}));
    const double heaviest = unit_near(kernel.largest(count, {mass, mass, mass}));
    const double rounded_g = static_cast<T>(g);
    const double g_unit = unit_near(std::abs(rounded_g));
    for (std::size_t i = 0; i < length; ++i)
        gm[i] = i < count ? static_cast<T>(rounded_g / g_unit * (extent * extent) * (mass[i] * (1 / heaviest))) : 0;
    const auto zoom = [&](Vectors<const T> from, Vectors<T> to) {
        for (int axis = 0; axis < 3; ++axis)
            kernel.scale_add(length, to.axis(axis), nullptr, static_cast<T>(extent / size), nullptr, from.axis(axis));
        return to;
    };
    Tile<T> tile = query.tile;
    tile.position = zoom(tile.position, vectors(0));
    Query<T> zoomed{tile, {}, false, query.quantity};
    if (query.quantity == Quantity::derivative) zoomed.dx = zoom(query.dx, vectors(1));
    const double whole_unit = g_unit * (heaviest / size) / (query.quantity == Quantity::potential ? extent : size);
    // It stays finite, since the sums are 0 for bodies that are all at one place.
    const auto unit = static_cast<T>(std::min<double>(whole_unit, std::numeric_limits<T>::max()));

    parallel_for(parts, query.threads, [&](std::size_t part) {
        std::fill_n(sums(part).x, 3 * stride, 0);
        for (std::size_t block = part; block < length / block_size<T>; block += parts) {
            kernel.mutual_gravity(zoomed, gm, static_cast<T>(softening / size * extent), block, sums(part));
        }
    });
    parallel_for(3, parts > 1 ? query.threads : 1, [&](std::size_t index) {
        const int axis = static_cast<int>(index);
        T* result = query.result.axis(axis);
        for (std::size_t part = 0; part < parts; ++part) {
            kernel.scale_add(length, result, part > 0 || query.add ? result : nullptr, unit, nullptr,
                             sums(part).axis(axis));
        }
    });
}

}  // namespace

void MutualGravityForceField::evaluate(const Query<float>& query) const {
    sum_all_pairs(query, real("g"), real("softening"));
}
void MutualGravityForceField::evaluate(const Query<double>& query) const {
    sum_all_pairs(query, real("g"), real("softening"));
}

}  // namespace motes
