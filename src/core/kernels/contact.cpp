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

    template <class Index>
    Flight<T> gather(const Index& index) const {
        const auto column = [&](const T* values) {
            std::array<T, lanes<T>> gathered;
            for (std::size_t lane = 0; lane < lanes<T>; ++lane) gathered[lane] = values[index(lane)];
            return load(gathered.data(), 0);
        };
        const auto vector = [&](Vectors<const T> v) { return Vector<Batch<T>>(column(v.x), column(v.y), column(v.z)); };
        return {vector(before.x), vector(before.v), vector(after.x), vector(after.v), column(h), column(size)};
    }
};

template <class T>
MOTES_KERNEL void collide(std::size_t count, const State<const T>& before, const State<T>& after, const T* h,
                          const T* size, const double* birth, T* lifespan, double end,
                          std::span<const double> colliders) {
    const Flights<T> flights{before, after, h, size};
    Physics<T> physics{colliders.data()};
    const int collider_count = static_cast<int>(colliders.size() / collider_numbers);

    std::array<xsimd::batch_bool<T>, max_tile_size / lanes<T>> near;
    for (int c = 0; c < collider_count; ++c) {
        auto collider = physics.collider_at(c * COLLIDER_NUMBERS);
        const auto test = [&](int kind) {
            collider.shape.kind = kind;
            for (std::size_t i = 0; i < count; i += lanes<T>) {
                const auto touches = physics.may_touch(flights.at(i), collider);
                near[i / lanes<T>] = c == 0 ? touches : near[i / lanes<T>] || touches;
            }
        };
        // A constant kind gives the commonest collider a loop of its own.
        collider.shape.kind == Solid::plane ? test(Solid::plane) : test(collider.shape.kind);
    }

    // The few particles that are near anything are gathered into full batches.
    std::array<std::uint16_t, max_tile_size + 1> suspects;
    std::size_t suspect_count = 0;
    for (std::size_t i = 0; i < count; i += lanes<T>) {
        if (!xsimd::any(near[i / lanes<T>])) continue;
        std::array<T, lanes<T>> flags;
        store(flags.data(), 0, xsimd::select(near[i / lanes<T>], Batch<T>(1), Batch<T>(0)));
        for (std::size_t lane = 0; lane < lanes<T>; ++lane) {
            suspects[suspect_count] = static_cast<std::uint16_t>(i + lane);
            suspect_count += flags[lane] > 0 ? 1 : 0;
        }
    }

    for (std::size_t first = 0; first < suspect_count; first += lanes<T>) {
        const std::size_t length = std::min(lanes<T>, suspect_count - first);
        const auto index = [&](std::size_t lane) { return suspects[first + std::min(lane, length - 1)]; };
        const std::size_t start = suspects[first];
        const bool in_a_row = length == lanes<T> && index(length - 1) == start + length - 1;
        const auto path = physics.collide(in_a_row ? flights.at(start) : flights.gather(index), 0, collider_count);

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
