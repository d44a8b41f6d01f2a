#include "cpu/kernels/lanes.hpp"

namespace motes::MOTES_ISA {
namespace {

template <class T, std::size_t terms, bool with_velocity, bool simpson, class Length>
void combine_terms(const Weights<T>& weights, std::size_t first, std::size_t count, const StateColumns<const T>& from,
                   Length length, const StateColumns<T>& to) {
    const Batch<T> time(weights.time);
    std::array<Batch<T>, terms> position;
    std::array<Batch<T>, terms> velocity;
    for (std::size_t j = 0; j < terms; ++j) {
        position[j] = Batch<T>(weights.position[j]);
        velocity[j] = Batch<T>(weights.velocity[j]);
    }
    // One axis at a time, so that the pointers fit in registers.
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
        std::array<const T*, terms> a;
        for (std::size_t j = 0; j < terms; ++j) a[j] = weights.acceleration[j].axis(axis);
        const T* x = from.x.axis(axis);
        const T* v = from.v.axis(axis);
        T* new_x = to.x.axis(axis);
        T* new_v = to.v.axis(axis);
        for (std::size_t i = first; i < first + count; i += lanes<T>) {
            const Batch<T> h = length(i);
            const Batch<T> old_v = load(v, i);
            if constexpr (simpson) {
                // Adding first leaves a third of the multiplications, which are what limits this loop.
                const Batch<T> middle = load(a[1], i) + load(a[2], i);
                const Batch<T> early = load(a[0], i) + middle;
                store(new_x, i, xsimd::fma(h, xsimd::fma(h * position[0], early, old_v), load(x, i)));
                store(new_v, i, xsimd::fma(h * velocity[0], early + (middle + load(a[3], i)), old_v));
                continue;
            }
            Batch<T> pull(0);
            Batch<T> kick(0);
            if constexpr (terms > 0) {
                pull = position[0] * load(a[0], i);
                kick = velocity[0] * load(a[0], i);
                for (std::size_t j = 1; j < terms; ++j) {
                    pull = xsimd::fma(position[j], load(a[j], i), pull);
                    kick = xsimd::fma(velocity[j], load(a[j], i), kick);
                }
            }
            const Batch<T> drift = terms > 0 ? xsimd::fma(h, pull, time * old_v) : time * old_v;
            store(new_x, i, xsimd::fma(h, drift, load(x, i)));
            if constexpr (with_velocity) store(new_v, i, xsimd::fma(h, kick, old_v));
        }
    }
}

template <class T, std::size_t terms, bool with_velocity, bool simpson = false>
[[gnu::noinline]] MOTES_KERNEL void combine_some(const Weights<T>& weights, std::size_t first, std::size_t count,
                                                 const StateColumns<const T>& from, const StepLength<T>& h,
                                                 const StateColumns<T>& to) {
    with_length(h, [&](auto length) {
        combine_terms<T, terms, with_velocity, simpson>(weights, first, count, from, length, to);
    });
}

template <class T>
MOTES_KERNEL void combine(const Weights<T>& weights, std::size_t first, std::size_t count,
                          const StateColumns<const T>& from, const StepLength<T>& h, const StateColumns<T>& to) {
    static constexpr auto table = []<std::size_t... index>(std::index_sequence<index...>) {
        return std::array{combine_some<T, index / 2, index % 2 == 1>...};
    }
    (std::make_index_sequence<2 * (limits::stages + 1)>());
    if (weights.simpson) return combine_some<T, 4, true, true>(weights, first, count, from, h, to);
    table[2 * weights.terms + (weights.with_velocity ? 1 : 0)](weights, first, count, from, h, to);
}

template <class T>
MOTES_KERNEL void divide_time(std::size_t count, const double* __restrict birth, const Substep& substep,
                              T* __restrict h, T* __restrict time, T* __restrict age) {
    const auto [start, end, whole, slack, salt] = substep;
    for (std::size_t i = 0; i < padded<T>(count); ++i) {
        const double lived = end - birth[i];
        const bool old = birth[i] - start <= slack;
        const double share = lived > slack ? lived : 0;
        h[i] = static_cast<T>(old ? whole : share);
        if (time == nullptr) continue;
        time[i] = static_cast<T>(old ? start : birth[i]);
        age[i] = static_cast<T>(start > birth[i] ? start - birth[i] : 0);
    }
}

template <class T>
MOTES_KERNEL void scale_add(std::size_t count, T* out, const T* base, T factor, const T* each, const T* in) {
    for (std::size_t i = 0; i < count; i += lanes<T>) {
        const Batch<T> scale = each != nullptr ? factor * load(each, i) : Batch<T>(factor);
        store(out, i, xsimd::fma(scale, load(in, i), base != nullptr ? load(base, i) : Batch<T>(0)));
    }
}

template <class T>
MOTES_KERNEL double dot_product(std::size_t count, Vectors<const T> a, Vectors<const T> b, const T* weight) {
    Batch<T> sum(0);
    for (std::size_t i = 0; i < count; i += lanes<T>) sum += dot(load(a, i), load(b, i)) * load(weight, i);
    return sum_lanes(sum);
}

template <class T>
MOTES_KERNEL void invert(std::size_t count, const Matrices<T>& matrices) {
    for (std::size_t i = 0; i < count; i += lanes<T>) {
        const auto a = load(matrices[0], i);
        const auto b = load(matrices[1], i);
        const auto c = load(matrices[2], i);
        const Batch<T> scale = Batch<T>(1) / dot(a, cross(b, c));
        const std::array rows{cross(b, c) * scale, cross(c, a) * scale, cross(a, b) * scale};
        store(matrices[0], i, {rows[0].x, rows[1].x, rows[2].x});
        store(matrices[1], i, {rows[0].y, rows[1].y, rows[2].y});
        store(matrices[2], i, {rows[0].z, rows[1].z, rows[2].z});
    }
}

template <class T>
MOTES_KERNEL void multiply(std::size_t count, const Matrices<T>& matrices, Vectors<const T> in, Vectors<T> out) {
    const Matrices<T> matrix = matrices;
    for (std::size_t i = 0; i < count; i += lanes<T>) {
        const auto v = load(in, i);
        store(out, i, load(matrix[0], i) * v.x + load(matrix[1], i) * v.y + load(matrix[2], i) * v.z);
    }
}

template <class T>
MOTES_KERNEL double largest(std::size_t count, Vectors<const T> columns) {
    Batch<T> most(0);
    for (std::size_t i = 0; i < count; i += lanes<T>) {
        const auto v = load(columns, i);
        most = max(max(most, abs(v.x)), max(abs(v.y), abs(v.z)));
    }
    std::array<T, lanes<T>> values;
    store(values.data(), 0, most);
    T result = 0;
    for (const T value : values) result = value > result ? value : result;
    return result;
}

/// Every scale comes from the particle's own motion, so the steps are the same in any units and at any origin.
template <class T>
MOTES_KERNEL void measure_error(const Attempt<T>& attempt, T* error, T* allowed) {
    const Attempt<T> a = attempt;
    const auto size = [](const Vector<Batch<T>>& v) { return abs(v.x) + abs(v.y) + abs(v.z); };
    for (std::size_t i = 0; i < a.count; i += lanes<T>) {
        const Batch<T> h = load(a.h, i);
        const Batch<T> pull = size(load(a.first_acceleration, i));
        const Batch<T> change = size(load(a.last_acceleration, i) - load(a.first_acceleration, i));
        const Batch<T> speed = max(size(load(a.before.v, i)), size(load(a.after.v, i))) + pull * h;
        const Batch<T> per_speed = T(1) / (speed + std::numeric_limits<T>::min());
        // An error of place counts by the time in which the pull changes the velocity.
        store(error, i, size(load(a.error.v, i)) + size(load(a.error.x, i)) * (pull * per_speed));
        // A force that switches on meets a resting particle, whose speed gives no scale yet.
        const Batch<T> switched_on = max(change - pull, Batch<T>(0)) * a.whole_step;
        // No step can place a change of the force more finely than the position is rounded.
        const Batch<T> blur = min(h, 4 * std::numeric_limits<T>::epsilon() * size(load(a.after.x, i)) * per_speed);
        store(allowed, i, a.tolerance * (speed + switched_on) + T(0.1) * change * blur);
    }
}

template <class T>
MOTES_KERNEL bool all_finite(std::size_t count, const StateColumns<const T>& state) {
    // Zero times anything finite is zero, and times anything else is NaN.
    const Batch<T> zero(0);
    Vector<Batch<T>> of_x(zero);
    Vector<Batch<T>> of_v(zero);
    for (std::size_t i = 0; i < count; i += lanes<T>) {
        of_x += load(state.x, i) * zero;
        of_v += load(state.v, i) * zero;
    }
    return xsimd::all(dot(of_x, of_v) == zero);
}

template <class T>
MOTES_KERNEL void copy(std::size_t count, Vectors<const T> in, Vectors<T> out) {
    for (std::size_t i = 0; i < count; i += lanes<T>) store(out, i, load(in, i));
}

template <class T>
void install(Kernels<T>& kernels) {
    kernels.combine = combine<T>;
    kernels.divide_time = divide_time<T>;
    kernels.scale_add = scale_add<T>;
    kernels.dot = dot_product<T>;
    kernels.invert = invert<T>;
    kernels.multiply = multiply<T>;
    kernels.largest = largest<T>;
    kernels.measure_error = measure_error<T>;
    kernels.all_finite = all_finite<T>;
    kernels.copy = copy<T>;
}

}  // namespace

MOTES_KERNEL void install_stepping(KernelSet& set) {
    install(set.in_float);
    install(set.in_double);
}

}  // namespace motes::MOTES_ISA
