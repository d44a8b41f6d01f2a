#include <bit>
#include <numeric>

#include "core/kernels/physics.hpp"
#include "core/packing.hpp"

namespace motes::MOTES_ISA {
namespace {

static_assert(collider_numbers == COLLIDER_NUMBERS);

template <class T>
using Flight = typename Physics<T>::Flight;

template <class T>
struct Flights {
    State<const T> before;
    State<T> after;
    const T* h;
    const T* size;

    Flight<T> at(std::size_t i) const {
        return {load(before.x, i), load(before.v, i), load(after.x, i), load(after.v, i), load(h, i), load(size, i)};
    }

    /// Spare lanes repeat the first. Blending in one particle at a time is quicker than a gather when there are few.
    Flight<T> gather(std::span<const std::uint16_t> indices) const {
        std::array<T, lanes<T>> numbers;
        std::iota(numbers.begin(), numbers.end(), T(0));
        const auto one = [&](std::size_t i) {
            const auto vector = [&](Vectors<const T> v) { return Vector<Batch<T>>(v.x[i], v.y[i], v.z[i]); };
            return Flight<T>{vector(before.x), vector(before.v), vector(after.x), vector(after.v), h[i], size[i]};
        };
        Flight<T> all = one(indices[0]);
        for (std::size_t lane = 1; lane < indices.size(); ++lane) {
            const auto here = load(numbers.data(), 0) == Batch<T>(static_cast<T>(lane));
            const Flight<T> next = one(indices[lane]);
            all = {select(here, next.x0, all.x0), select(here, next.v0, all.v0), select(here, next.x1, all.x1),
                   select(here, next.v1, all.v1), select(here, next.h, all.h),   select(here, next.size, all.size)};
        }
        return all;
    }
};

template <class T>
MOTES_KERNEL void collide(std::size_t count, const State<const T>& before, const State<T>& after, const T* h,
                          const T* size, const double* birth, T* lifespan, double end,
                          std::span<const double> colliders) {
    const Flights<T> flights{before, after, h, size};
    Physics<T> physics{colliders.data()};
    const int collider_count = static_cast<int>(colliders.size() / collider_numbers);

    std::array<std::uint32_t, max_tile_size / lanes<T>> near{};
    std::uint32_t any_near = 0;
    for (int c = 0; c < collider_count; ++c) {
        const auto collider = physics.collider_at(c * COLLIDER_NUMBERS);
        const auto test = [&](const auto& is_near) {
            for (std::size_t i = 0; i < count; i += lanes<T>) any_near |= near[i / lanes<T>] |= bits_of(is_near(i));
        };
        const double* normal = &colliders[c * collider_numbers + 4];
        const auto axis =
            static_cast<int>(std::find_if(normal, normal + 3, [](double n) { return n * n == 1; }) - normal);
        if (collider.shape.kind != Solid::plane || axis == 3) {
            test([&](std::size_t i) { return physics.may_touch(flights.at(i), collider); });
            continue;
        }
        // A floor or wall along the axes needs only one coordinate.
        const auto side = static_cast<T>(normal[axis]);
        const auto level = static_cast<T>(normal[axis] * colliders[c * collider_numbers + 1 + axis]);
        const std::array<const T*, 4> columns{before.x.axis(axis), after.x.axis(axis), before.v.axis(axis),
                                              after.v.axis(axis)};
        test([&](std::size_t i) {
            const Batch<T> surface = collider.use_size != 0 ? level + load(size, i) : Batch<T>(level);
            return physics.may_reach(side * load(columns[0], i) - surface, side * load(columns[1], i) - surface,
                                     load(columns[3], i) - load(columns[2], i), load(h, i));
        });
    }
    if (any_near == 0) return;

    // The few particles that are near anything are gathered into full batches.
    std::array<std::uint16_t, max_tile_size> suspects;
    std::size_t suspect_count = 0;
    for (std::size_t i = 0; i < count; i += lanes<T>) {
        if (std::popcount(near[i / lanes<T>]) == lanes<T>) {
            std::iota(&suspects[suspect_count], &suspects[suspect_count] + lanes<T>, static_cast<std::uint16_t>(i));
            suspect_count += lanes<T>;
            continue;
        }
        for (std::uint32_t rest = near[i / lanes<T>]; rest != 0; rest &= rest - 1) {
            suspects[suspect_count++] = static_cast<std::uint16_t>(i + std::countr_zero(rest));
        }
    }

    for (std::size_t first = 0; first < suspect_count; first += lanes<T>) {
        const std::size_t length = std::min(lanes<T>, suspect_count - first);
        const auto index = [&](std::size_t lane) { return suspects[first + lane]; };
        const std::size_t start = suspects[first];
        const bool in_a_row = length == lanes<T> && index(length - 1) == start + length - 1;
        const auto path = physics.collide(in_a_row ? flights.at(start) : flights.gather({&suspects[first], length}), 0,
                                          collider_count);

        std::array<T, lanes<T>> values;
        const auto scatter = [&](T* column, const Batch<T>& batch) {
            if (in_a_row) return store(column, start, batch);
            store(values.data(), 0, batch);
            for (std::size_t lane = 0; lane < length; ++lane) column[index(lane)] = values[lane];
        };
        for (const auto& [columns, vector] : {std::pair{after.x, path.x}, std::pair{after.v, path.v}}) {
            scatter(columns.x, vector.x);
            scatter(columns.y, vector.y);
            scatter(columns.z, vector.z);
        }
        if (!xsimd::any(path.dead_for >= Batch<T>(0))) continue;
        store(values.data(), 0, path.dead_for);
        for (std::size_t lane = 0; lane < length; ++lane) {
            const std::size_t i = index(lane);
            if (values[lane] >= 0) lifespan[i] = std::min(lifespan[i], static_cast<T>(end - values[lane] - birth[i]));
        }
    }
}

template <class T, auto formula>
MOTES_KERNEL void constrain(const Tile<T>& tile, const State<T>& state, const T* h, std::uint32_t salt,
                            const double* arguments) {
    Physics<T> physics{arguments};
    auto rule = bound<1, formula>(physics);
    for (std::size_t i = 0; i < tile.count; i += lanes<T>) {
        const auto before = physics.particle(tile, i, salt);
        const auto after = rule(before);
        const auto moved = load(h, i) > Batch<T>(0);
        store(state.x, i, select(moved, after.x, before.x));
        store(state.v, i, select(moved, after.v, before.v));
    }
}

template <class T>
MOTES_KERNEL void rescale(std::size_t count, Vectors<T> velocity, const T* energy, const T* potential, const T* h) {
    Physics<T> physics;
    for (std::size_t i = 0; i < count; i += lanes<T>) {
        const auto v = load(velocity, i);
        store(
            velocity, i,
            select(load(h, i) > Batch<T>(0), physics.with_kinetic_energy(v, load(energy, i) - load(potential, i)), v));
    }
}

#define MOTES_CONSTRAINT(name) \
    { #name, constrain < T, &Physics < T> ::name##_constraint> }

template <class T>
constexpr typename decltype(Kernels<T>::constraints)::value_type constraints[]{
    MOTES_CONSTRAINT(speed_limit), MOTES_CONSTRAINT(wrap), MOTES_CONSTRAINT(respawn)};

template <class T>
void install(Kernels<T>& kernels) {
    kernels.constraints = constraints<T>;
    kernels.collide = collide<T>;
    kernels.rescale = rescale<T>;
}

}  // namespace

MOTES_KERNEL void install_contact(KernelSet& set) {
    install(set.in_float);
    install(set.in_double);
}

}  // namespace motes::MOTES_ISA
