#pragma once

#include <cstring>
#include <xsimd/xsimd.hpp>

#include "simd/kernels.hpp"

/// A kernel inlines all that it calls. Otherwise the linker could share one copy of an inline function between
/// instruction sets, and a processor would meet instructions that it lacks.
#define MOTES_KERNEL [[gnu::flatten]]

/// The number types that stand for GLSL's `float` and `vec3`.
namespace motes::MOTES_ISA {

template <class T>
using Batch = xsimd::batch<T>;

template <class T>
inline constexpr std::size_t lanes = Batch<T>::size;

/// The compiler's own vectors, since xsimd has no batch of 32-bit integers as narrow as a batch of doubles.
template <class Element, std::size_t count>
struct Packed {
    // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from a dependent alias.
    typedef Element Type __attribute__((vector_size(sizeof(Element) * count)));
};

template <class T>
Batch<T> load(const T* column, std::size_t i) {
    return Batch<T>::load_unaligned(column + i);
}

template <class T>
void store(T* column, std::size_t i, const Batch<T>& value) {
    value.store_unaligned(column + i);
}

template <class T>
T sum_lanes(const Batch<T>& batch) {
    std::array<T, lanes<T>> values;
    store(values.data(), 0, batch);
    for (std::size_t half = lanes<T> / 2; half > 0; half /= 2) {
        for (std::size_t i = 0; i < half; ++i) values[i] += values[i + half];
    }
    return values[0];
}

/// A bit for each lane.
template <class T>
std::uint32_t bits_of(const xsimd::batch_bool<T>& mask) {
#ifdef __AVX512F__
    return mask.data;
#elif defined(__AVX2__)
    if constexpr (std::is_same_v<T, float>) {
        return static_cast<std::uint32_t>(_mm256_movemask_ps(mask.data));
    } else {
        return static_cast<std::uint32_t>(_mm256_movemask_pd(mask.data));
    }
#else
    if (!xsimd::any(mask)) return 0;
    std::array<T, lanes<T>> powers;
    for (std::size_t lane = 0; lane < lanes<T>; ++lane) powers[lane] = static_cast<T>(1U << lane);
    return static_cast<std::uint32_t>(sum_lanes(xsimd::select(mask, load(powers.data(), 0), Batch<T>(0))));
#endif
}

/// The reverse of bits_of().
template <class T>
xsimd::batch_bool<T> mask_of(std::uint32_t bits) {
#ifdef __AVX512F__
    return static_cast<typename xsimd::batch_bool<T>::register_type>(bits);
#else
    std::array<T, lanes<T>> values;
    for (std::size_t lane = 0; lane < lanes<T>; ++lane) values[lane] = static_cast<T>(bits >> lane & 1U);
    return load(values.data(), 0) != Batch<T>(0);
#endif
}

/// A value and its derivative. Running a formula on these differentiates it.
template <class T>
struct Dual {
    using Mask = xsimd::batch_bool<T>;
    Batch<T> value;
    Batch<T> slope;

    Dual() = default;
    Dual(double constant) : value(static_cast<T>(constant)), slope(0) {}
    Dual(const Batch<T>& x, const Batch<T>& dx = Batch<T>(0)) : value(x), slope(dx) {}

    friend Dual operator-(const Dual& a) { return {-a.value, -a.slope}; }
    friend Dual operator+(const Dual& a, const Dual& b) { return {a.value + b.value, a.slope + b.slope}; }
    friend Dual operator-(const Dual& a, const Dual& b) { return {a.value - b.value, a.slope - b.slope}; }
    friend Dual operator*(const Dual& a, const Dual& b) {
        return {a.value * b.value, a.slope * b.value + a.value * b.slope};
    }
    friend Dual operator/(const Dual& a, const Dual& b) {
        const Batch<T> ratio = a.value / b.value;
        return {ratio, (a.slope - ratio * b.slope) / b.value};
    }
    friend Mask operator>(const Dual& a, const Dual& b) { return a.value > b.value; }
    friend Mask operator>=(const Dual& a, const Dual& b) { return a.value >= b.value; }
    friend Mask operator<(const Dual& a, const Dual& b) { return b > a; }
    friend Mask operator<=(const Dual& a, const Dual& b) { return b >= a; }
    friend Mask operator==(const Dual& a, const Dual& b) { return a.value == b.value; }
    friend Dual select(const Mask& mask, const Dual& a, const Dual& b) {
        return {xsimd::select(mask, a.value, b.value), xsimd::select(mask, a.slope, b.slope)};
    }
    friend Dual min(const Dual& a, const Dual& b) { return select(a > b, b, a); }
    friend Dual max(const Dual& a, const Dual& b) { return select(a > b, a, b); }
    friend Dual abs(const Dual& a) { return max(a, -a); }
    friend Dual floor(const Dual& a) { return xsimd::floor(a.value); }
    friend Dual sqrt(const Dual& a) {
        const Batch<T> root = xsimd::sqrt(a.value);
        return {root, xsimd::select(root > Batch<T>(0), a.slope / (root + root), Batch<T>(0))};
    }
    friend Dual exp(const Dual& a) {
        const Batch<T> power = xsimd::exp(a.value);
        return {power, power * a.slope};
    }
    friend Dual log(const Dual& a) { return {xsimd::log(a.value), a.slope / a.value}; }
    friend Dual nearbyint(const Dual& a) { return xsimd::nearbyint(a.value); }
};

/// GLM's vec3 would need an overload for each mixture of scalars, batches and duals; hidden friends convert them all.
template <class R>
struct Vector {
    R x, y, z;

    Vector() = default;
    explicit Vector(const R& all) : x(all), y(all), z(all) {}
    Vector(const R& first, const R& second, const R& third) : x(first), y(second), z(third) {}

    friend Vector operator-(const Vector& a) { return {-a.x, -a.y, -a.z}; }
    friend Vector operator+(const Vector& a, const Vector& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Vector operator-(const Vector& a, const Vector& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend Vector operator*(const Vector& a, const Vector& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
    friend Vector operator*(const Vector& a, const R& s) { return {a.x * s, a.y * s, a.z * s}; }
    friend Vector operator/(const Vector& a, const R& s) { return a * (R(1.0) / s); }
    Vector& operator+=(const Vector& b) { return *this = *this + b; }
    Vector& operator-=(const Vector& b) { return *this = *this - b; }
    friend R dot(const Vector& a, const Vector& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
    friend R length(const Vector& a) { return sqrt(dot(a, a)); }
    friend Vector cross(const Vector& a, const Vector& b) {
        return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    }
    template <class Mask>
    friend Vector select(const Mask& mask, const Vector& a, const Vector& b) {
        return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)};
    }
};

template <class T>
Vector<Batch<std::remove_const_t<T>>> load(const Vectors<T>& columns, std::size_t i) {
    return {load(columns.x, i), load(columns.y, i), load(columns.z, i)};
}

template <class T>
Vector<Dual<T>> make_dual(const Vector<Batch<T>>& value, const Vector<Batch<T>>& slope) {
    return {{value.x, slope.x}, {value.y, slope.y}, {value.z, slope.z}};
}

template <class T>
Vector<Batch<T>> slope_of(const Vector<Dual<T>>& dual) {
    return {dual.x.slope, dual.y.slope, dual.z.slope};
}

template <class T>
void store(const Vectors<T>& columns, std::size_t i, const Vector<Batch<T>>& value) {
    store(columns.x, i, value.x);
    store(columns.y, i, value.y);
    store(columns.z, i, value.z);
}

/// Calls use(h), where h(i) is the length of the step for the batch at i.
template <class T, class Use>
void with_length(const StepLength<T>& length, const Use& use) {
    if (length.each != nullptr) return use([each = length.each](std::size_t i) { return load(each, i); });
    use([all = Batch<T>(length.all)](std::size_t) { return all; });
}

/// Answers a query with value(i) for each batch from `first` to `end`.
template <class T, class Value>
void answer(const Query<T>& query, std::size_t first, std::size_t end, const Value& value) {
    const Vectors<T> result = query.result;
    const bool add = query.add;
    for (std::size_t i = first; i < end; i += lanes<T>) {
        const Vector<Batch<T>> part = value(i);
        store(result, i, add ? load(result, i) + part : part);
    }
}

}  // namespace motes::MOTES_ISA
