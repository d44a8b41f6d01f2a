#pragma once

#include <tuple>

#include "cpu/kernels/lanes.hpp"
#include "parts/lists.hpp"

namespace motes::MOTES_ISA {

/// The files of shaders/physics and the parts' formulas as member functions, over SIMD batches or dual numbers.
template <class T, class Real = Batch<T>, int SHAPE_KINDS = 0b1111>
struct Physics {
    using scalar = T;
    using real = Real;
    using vec3 = Vector<Real>;
    using mask = xsimd::batch_bool<T>;
    using uint = std::uint32_t;
    using bits = typename Packed<std::uint32_t, lanes<T>>::Type;
    using Integers = typename Packed<std::int32_t, lanes<T>>::Type;
    using Reals = typename Packed<T, lanes<T>>::Type;

    static constexpr T EPSILON = std::numeric_limits<T>::epsilon();
    static constexpr T SMALLEST = std::numeric_limits<T>::min();
    static constexpr T INFINITE = std::numeric_limits<T>::infinity();
    /// About the largest number to the power 2/3.
    static constexpr T ZOOM = static_cast<T>(std::is_same_v<T, float> ? 0x1p80 : 0x1p664);

    /// Of contact, in one step of one particle. A step that needs more halts its system.
    static constexpr int MOST_PASSES = 1'000'000;

    const double* numbers = nullptr;
    scalar number(int at) const { return static_cast<T>(numbers[at]); }

    static bool any_lane(const mask& lanes_set) { return xsimd::any(lanes_set); }
    static real clamp(const real& x, const real& low, const real& high) { return min(max(x, low), high); }
    static real nearest_integer(const real& x) { return nearbyint(x); }
    static real power_of_two_below(const real& x) { return x & real(INFINITE); }
    /// These two convert whole numbers below 2^31.
    static real to_real(bits whole) {
        const Reals converted = __builtin_convertvector(reinterpret_cast<Integers>(whole), Reals);
        return load(reinterpret_cast<const T*>(&converted), 0);
    }
    static bits to_bits(const real& whole) {
        Reals stored;
        store(reinterpret_cast<T*>(&stored), 0, whole);
        return reinterpret_cast<bits>(__builtin_convertvector(stored, Integers));
    }

#define UNROLL _Pragma("GCC unroll 16")
#define INOUT(Type) Type&
#define RARE [[gnu::noinline, gnu::flatten]]
// clang-format off
#include "physics/particle.glsl"
#include "physics/scramble.glsl"
#include "physics/random.glsl"
#include "physics/noise.glsl"
#include "physics/parabola.glsl"
#include "physics/shapes.glsl"
#include "physics/pairs.glsl"
#include "physics/colliders.glsl"
#include "physics/reactions.glsl"
#include "physics/legs.glsl"
#include "physics/burial.glsl"
#include "physics/contact.glsl"
#include "physics/rebounds.glsl"
#include "physics/births.glsl"
#include "parts/formulas.glsl"
    // clang-format on

    /// The compiler drops the loads that a formula does not use.
    Particle particle(const Tile<T>& tile, std::size_t i, std::uint32_t salt = 0) {
        const auto vector = [&](const Vectors<const T>& columns) {
            return vec3(load(columns.x, i), load(columns.y, i), load(columns.z, i));
        };
        typename Packed<std::uint64_t, lanes<T>>::Type whole_id;
        std::memcpy(&whole_id, tile.id + i, sizeof whole_id);
        const bits id = __builtin_convertvector(whole_id, bits);
        return {vector(tile.position), vector(tile.velocity), vector(tile.rest),  load(tile.mass, i),
                load(tile.size, i),    load(tile.age, i),     load(tile.time, i), id,
                scramble(id) ^ salt};
    }

    /// Reads a formula's arguments, all but the first `skip`, from `numbers`.
    template <std::size_t skip, class Result, class... Arguments>
    auto arguments(Result (Physics::* /*formula*/)(Arguments...)) {
        int at = 0;
        return [&]<std::size_t... index>(std::index_sequence<index...>) {
            return std::tuple{read<std::tuple_element_t<skip + index, std::tuple<Arguments...>>>(at)...};
        }
        (std::make_index_sequence<sizeof...(Arguments) - skip>());
    }

private:
    template <class Argument>
    Argument read(int& at) {
        if constexpr (std::is_same_v<Argument, vec3>) {
            return vector_at(std::exchange(at, at + 3));
        } else if constexpr (std::is_same_v<Argument, Shape>) {
            return shape_at(std::exchange(at, at + SHAPE_NUMBERS));
        } else {
            return number(at++);
        }
    }
};

/// `formula` with its arguments read once from `numbers`, leaving the first `skip` to the caller.
template <std::size_t skip, auto formula, class P>
auto bound(P physics) {
    return [physics, arguments = physics.template arguments<skip>(formula)](const auto&... leading) mutable {
        return std::apply([&](const auto&... rest) { return (physics.*formula)(leading..., rest...); }, arguments);
    };
}

}  // namespace motes::MOTES_ISA
