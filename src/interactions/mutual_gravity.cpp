#include "interactions/interaction.hpp"
#include "interactions/nbody.hpp"
#include "model/lengths.hpp"
#include "platform/abandonment.hpp"
#include "platform/parallel.hpp"
#include "simd/kernels.hpp"

namespace motes {
namespace {

/// Units in which a system is `extent` across and its heaviest body pulls with 1 at that distance. Float then holds the
/// cube of any distance above 1e-18 of the system's. They are powers of two, so they change no digit.
template <class T>
struct OwnUnits {
    static constexpr double extent = 0x1p20;
    T zoom;    ///< Multiplies a length.
    T result;  ///< Multiplies the sums.

    OwnUnits(const Query<T>& query, T g, double softening) {
        const Tile<T>& tile = query.tile;
        const double least = extent * std::numeric_limits<T>::min();
        const double size = unit_near(std::max({kernels<T>().largest(tile.count, tile.position), softening, least}));
        const double heaviest = unit_near(kernels<T>().largest(tile.count, {tile.mass, tile.mass, tile.mass}));
        const double g_unit = unit_near(std::abs(g));
        const double whole = g_unit * (heaviest / size) / (query.quantity == Quantity::potential ? extent : size);
        zoom = static_cast<T>(extent / size);
        // It stays finite, since the sums are 0 for bodies that are all at one place.
        result = static_cast<T>(std::min<double>(whole, std::numeric_limits<T>::max()));
        g_ = g / g_unit * (extent * extent);
        per_mass_ = 1 / heaviest;
    }

    T gm_of(T mass) const { return static_cast<T>(g_ * (mass * per_mass_)); }

private:
    double g_;
    double per_mass_;
};

/// The pairs are dealt into parts that each have their own sums. The number of parts depends only on the number of
/// particles, so the order of the additions, and with it the bits, does not depend on the threads.
template <class T>
void sum_all_pairs(const Query<T>& query, double g, double softening, Column<T>& scratch) {
    const Kernels<T>& kernel = kernels<T>();
    const std::size_t count = query.tile.count;
    const std::size_t length = padded<T>(count);
    const std::size_t stride = length + 3 * packet_size<T>;
    const std::size_t parts = std::clamp<std::size_t>(2 * (count / 512), 1, 32);
    scratch.resize(std::max(scratch.size(), (7 + 3 * parts) * stride));
    T* gm = scratch.data();
    const auto vectors = [&](std::size_t index) {
        T* x = gm + (1 + 3 * index) * stride;
        return Vectors<T>{x, x + stride, x + 2 * stride};
    };
    const auto sums = [&](std::size_t part) { return vectors(2 + part); };

    const OwnUnits units(query, static_cast<T>(g), softening);
    for (std::size_t i = 0; i < length; ++i) gm[i] = i < count ? units.gm_of(query.tile.mass[i]) : 0;
    const auto zoomed = [&](Vectors<const T> from, Vectors<T> to) {
        for (int axis = 0; axis < 3; ++axis)
            kernel.scale_add(length, to.axis(axis), nullptr, units.zoom, nullptr, from.axis(axis));
        return to;
    };
    Tile<T> tile = query.tile;
    tile.position = zoomed(tile.position, vectors(0));
    Query<T> in_units{tile, {}, false, query.quantity};
    if (query.quantity == Quantity::derivative) in_units.dx = zoomed(query.dx, vectors(1));

    parallel_for(parts, query.threads, [&](std::size_t part) {
        std::fill_n(sums(part).x, 3 * stride, 0);
        for (std::size_t packet = part; packet < length / packet_size<T>; packet += parts) {
            stop_if_abandoned();
            kernel.mutual_gravity(in_units, gm, static_cast<T>(softening * units.zoom), packet, sums(part));
        }
    });
    parallel_for(3, parts > 1 ? query.threads : 1, [&](std::size_t index) {
        const int axis = static_cast<int>(index);
        T* result = query.result.axis(axis);
        for (std::size_t part = 0; part < parts; ++part) {
            kernel.scale_add(length, result, part > 0 || query.add ? result : nullptr, units.result, nullptr,
                             sums(part).axis(axis));
        }
    });
}

class MutualGravity final : public Interaction {
public:
    MutualGravity(double g, double softening) : g_(g), softening_(softening) {}

    std::unique_ptr<Interaction> clone() const override { return std::make_unique<MutualGravity>(g_, softening_); }
    void evaluate(const Query<float>& query) override { sum_all_pairs(query, g_, softening_, in_float_); }
    void evaluate(const Query<double>& query) override { sum_all_pairs(query, g_, softening_, in_double_); }

private:
    double g_;
    double softening_;
    Column<float> in_float_;  ///< Scratch.
    Column<double> in_double_;
};

}  // namespace

std::unique_ptr<Interaction> NbodyKeys::interaction(const System& /*system*/) const {
    return std::make_unique<MutualGravity>(g, softening);
}

}  // namespace motes
