#include "cpu/kernels/physics.hpp"

namespace motes::MOTES_ISA {
namespace {

template <class T, Quantity quantity, bool damped, bool wraps>
void sum_springs_in(const Query<T>& query, const SpringBands<T>& springs, std::size_t first, std::size_t count) {
    using Vec = Vector<Batch<T>>;
    Physics<T> physics;
    const Tile<T> tile = query.tile;
    const Vectors<const T> dx = query.dx;
    const Vectors<const T> dv = query.dv;
    const auto as_batch = [](const Vec3& v) {
        return Vec(static_cast<T>(v.x), static_cast<T>(v.y), static_cast<T>(v.z));
    };
    answer(query, first, first + count, [&](std::size_t i) {
        const std::size_t packet = i / packet_size<T>;
        const T* strengths = springs.strengths.data() + i % packet_size<T>;
        const T* lengths = springs.lengths.data() + i % packet_size<T>;
        Vec sum(0);
        for (std::uint32_t b = springs.first_band[packet]; b < springs.first_band[packet + 1]; ++b) {
            const auto band = springs.bands[b];
            const auto across = [&](Vectors<const T> columns) {
                const Vectors<const T> other{columns.x + band.offset, columns.y + band.offset, columns.z + band.offset};
                return load(other, i) - load(columns, i);
            };
            const Batch<T> stiffness = load(strengths, band.strengths);
            const Batch<T> rest = load(lengths, band.lengths);
            const Batch<T> damping = damped ? load(strengths, band.strengths + packet_size<T>) : Batch<T>(0);
            Vec d = across(tile.position);
            if constexpr (wraps) {
                const Batch<T> sizes = load(springs.sizes(), i) + load(springs.sizes() + band.offset, i);
                d = physics.nearest_image(d, as_batch(springs.box.sides) + as_batch(springs.box.use_size) * sizes);
            }
            if constexpr (quantity == Quantity::acceleration) {
                sum +=
                    physics.spring_force(d, damped ? across(tile.velocity) : Vec(0), stiffness, rest, damping, damped);
            } else if constexpr (quantity == Quantity::derivative) {
                sum += physics.spring_derivative(d, across(dx), damped ? across(dv) : Vec(0), stiffness, rest, damping,
                                                 damped);
            } else if constexpr (quantity == Quantity::own_derivative) {
                sum -= physics.spring_derivative(d, load(dx, i), load(dv, i), stiffness, rest, damping, damped);
            } else {
                sum.x += physics.spring_potential(d, stiffness, rest);
            }
        }
        // No spring holds a test particle.
        return sum * physics.guarded_ratio(1, load(tile.mass, i));
    });
}

template <class T, Quantity quantity, bool damped>
void sum_springs(const Query<T>& query, const SpringBands<T>& springs, std::size_t first, std::size_t count) {
    const Vec3 sides = springs.box.sides;
    sides.x + sides.y + sides.z > 0 ? sum_springs_in<T, quantity, damped, true>(query, springs, first, count)
                                    : sum_springs_in<T, quantity, damped, false>(query, springs, first, count);
}

template <class T>
MOTES_KERNEL void springs(const Query<T>& query, const SpringBands<T>& bands, std::size_t first, std::size_t count) {
    using enum Quantity;
    switch (query.quantity) {
        case acceleration:
            return bands.damped ? sum_springs<T, acceleration, true>(query, bands, first, count)
                                : sum_springs<T, acceleration, false>(query, bands, first, count);
        case derivative:
            return bands.damped ? sum_springs<T, derivative, true>(query, bands, first, count)
                                : sum_springs<T, derivative, false>(query, bands, first, count);
        case own_derivative:
            return sum_springs<T, own_derivative, true>(query, bands, first, count);
        default:
            return sum_springs<T, potential, false>(query, bands, first, count);
    }
}

/// pull(i, j) is the effect on particle i of unit masses at the batch j; times `reaction`, it is the effect back.
template <class T, class Pull>
void sum_pairs(std::size_t count, const T* gm, std::size_t packet, Vectors<T> sum, T reaction, const Pull& pull) {
    using Vec = Vector<Batch<T>>;
    // Several rows at once share each load and store of the far end.
    constexpr std::size_t rows = 4;
    const std::size_t first = packet * packet_size<T>;
    const std::size_t later = first + packet_size<T>;
    for (std::size_t i = first; i < later; i += rows) {
        std::array<Vec, rows> totals;
        totals.fill(Vec(0));
        for (std::size_t j = first; j < count; j += lanes<T>) {
            const Batch<T> far_mass = load(gm, j);
            Vec back = load(sum, j);
#pragma GCC unroll 4
            for (std::size_t row = 0; row < rows; ++row) {
                const Vec effect = pull(i + row, j);
                totals[row] += effect * far_mass;
                back += effect * Batch<T>(reaction * gm[i + row]);
            }
            if (j >= later) store(sum, j, back);
        }
        for (std::size_t row = 0; row < rows; ++row) {
            sum.x[i + row] += sum_lanes(totals[row].x);
            sum.y[i + row] += sum_lanes(totals[row].y);
            sum.z[i + row] += sum_lanes(totals[row].z);
        }
    }
}

template <class T>
MOTES_KERNEL void mutual_gravity(const Query<T>& query, const T* gm, T softening, std::size_t packet, Vectors<T> sum) {
    using Vec = Vector<Batch<T>>;
    const Vectors<const T> x = query.tile.position;
    const auto across = [](Vectors<const T> columns, std::size_t i, std::size_t j) {
        return load(columns, j) - Vec(columns.x[i], columns.y[i], columns.z[i]);
    };
    const auto sum_with = [&](T reaction, const auto& pull) {
        sum_pairs(query.tile.count, gm, packet, sum, reaction, pull);
    };
    if (query.quantity == Quantity::acceleration) {
        sum_with(-1,
                 [=](std::size_t i, std::size_t j) { return Physics<T>().mutual_force(across(x, i, j), softening); });
    } else if (query.quantity == Quantity::derivative) {
        sum_with(-1, [&](std::size_t i, std::size_t j) {
            return slope_of(
                Physics<T, Dual<T>>().mutual_force(make_dual(across(x, i, j), across(query.dx, i, j)), softening));
        });
    } else {
        sum_with(1, [=](std::size_t i, std::size_t j) {
            return Vec(Physics<T>().mutual_potential(across(x, i, j), softening), 0, 0);
        });
    }
}

template <class T>
void install(Kernels<T>& kernels) {
    kernels.springs = springs<T>;
    kernels.mutual_gravity = mutual_gravity<T>;
}

}  // namespace

MOTES_KERNEL void install_pairs(KernelSet& set) {
    install(set.in_float);
    install(set.in_double);
}

}  // namespace motes::MOTES_ISA
