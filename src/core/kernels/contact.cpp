#include <bit>
#include <numeric>

#include "core/kernels/physics.hpp"
#include "core/packing.hpp"

namespace motes::MOTES_ISA {
namespace {

static_assert(collider_numbers == COLLIDER_NUMBERS);

template <class P>
struct Flights {
    using T = typename P::scalar;
    using Flight = typename P::Flight;

    State<const T> before;
    State<T> after;
    const T* h;
    const T* size;

    explicit Flights(const Collisions<T>& step) : before(step.before), after(step.after), h(step.h), size(step.size) {}

    Flight at(std::size_t i) const {
        return {load(before.x, i), load(before.v, i), load(after.x, i), load(after.v, i), load(h, i), load(size, i)};
    }

    /// Spare lanes repeat the first. Blending in one particle at a time is quicker than a gather when there are few.
    Flight gather(std::span<const std::uint16_t> indices) const {
        std::array<T, lanes<T>> numbers;
        std::iota(numbers.begin(), numbers.end(), T(0));
        const auto one = [&](std::size_t i) {
            const auto vector = [&](Vectors<const T> v) { return Vector<Batch<T>>(v.x[i], v.y[i], v.z[i]); };
            return Flight{vector(before.x), vector(before.v), vector(after.x), vector(after.v), h[i], size[i]};
        };
        Flight all = one(indices[0]);
        for (std::size_t lane = 1; lane < indices.size(); ++lane) {
            const auto here = load(numbers.data(), 0) == Batch<T>(static_cast<T>(lane));
            const Flight next = one(indices[lane]);
            all = {select(here, next.x0, all.x0), select(here, next.v0, all.v0), select(here, next.x1, all.x1),
                   select(here, next.v1, all.v1), select(here, next.h, all.h),   select(here, next.size, all.size)};
        }
        return all;
    }
};

/// A bit for each particle of a tile.
template <class T>
using Marks = std::array<std::uint32_t, max_tile_size / lanes<T>>;

/// The batches that have any mark. Looking through all of them, again and again, would be a chain of wrong guesses for
/// the processor.
template <class T>
struct MarkedBatches {
    std::array<std::uint16_t, max_tile_size / lanes<T> + 1> indices;
    std::size_t count = 0;

    MarkedBatches(const Marks<T>& marks, std::size_t particles) {
        for (std::size_t batch = 0; batch * lanes<T> < particles; ++batch) {
            indices[count] = static_cast<std::uint16_t>(batch);
            count += marks[batch] != 0 ? 1 : 0;
        }
    }
    const std::uint16_t* begin() const { return indices.data(); }
    const std::uint16_t* end() const { return indices.data() + count; }
};

/// Calls use(P) with the physics that knows only one kind of shape, which is the quickest.
template <class T, class Use>
void with_kind(int kind, const Use& use) {
    if (kind == Solid::plane) return use(Physics<T, Batch<T>, 1 << Solid::plane>{});
    if (kind == Solid::sphere) return use(Physics<T, Batch<T>, 1 << Solid::sphere>{});
    if (kind == Solid::box) return use(Physics<T, Batch<T>, 1 << Solid::box>{});
    use(Physics<T, Batch<T>, 1 << Solid::disc>{});
}

/// Marks the particles that may touch a collider. Returns whether there are any.
template <class P, class T>
bool mark_near(const Collisions<T>& step, const double* numbers, Marks<T>& near) {
    const Flights<P> flights(step);
    P physics{numbers};
    const auto collider = physics.collider_at(0);
    std::uint32_t any_near = 0;
    const auto mark = [&, count = step.count](const auto& is_near) {
        for (std::size_t i = 0; i < count; i += lanes<T>) any_near |= near[i / lanes<T>] |= bits_of(is_near(i));
        return any_near != 0;
    };
    const std::array normal{collider.shape.first.x.get(0), collider.shape.first.y.get(0),
                            collider.shape.first.z.get(0)};
    if (!physics.is_kind(collider.shape, Solid::plane) || collider.seam_grain != 0 ||
        std::ranges::count(normal, 0) != 2)
        return mark([&](std::size_t i) { return physics.may_touch(flights.at(i), collider); });
    // A floor or wall along the axes needs only one coordinate, and that is not rounded.
    const int axis = normal[0] != 0 ? 0 : normal[1] != 0 ? 1 : 2;
    const T side = normal[axis];
    const Batch<T> level = collider.shape.high.x;
    const std::array<const T*, 4> columns{flights.before.x.axis(axis), flights.after.x.axis(axis),
                                          flights.before.v.axis(axis), flights.after.v.axis(axis)};
    return mark([&](std::size_t i) {
        const Batch<T> surface = collider.use_size != 0 ? level + load(flights.size, i) : level;
        return physics.may_reach(side * load(columns[0], i) - surface, side * load(columns[1], i) - surface,
                                 load(columns[3], i) - load(columns[2], i), load(flights.h, i));
    });
}

/// Calls use(batch, bits) with those particles of the `near` batches that touch this collider at the start or, if
/// `later`, could by the end.
template <class P, class T, class Use>
void for_each_close(const Collisions<T>& step, const double* numbers, const MarkedBatches<T>& near, bool later,
                    const Use& use) {
    const Flights<P> flights(step);
    P physics{numbers};
    const auto collider = physics.collider_at(0);
    for (const std::size_t batch : near) {
        const auto flight = flights.at(batch * lanes<T>);
        use(batch, bits_of(physics.starts_within(flight, collider, later ? physics.reach_of(flight) : 0)));
    }
}

/// Finishes the step of those `gliders` that do glide on this collider, and takes them out of `near`.
template <class P, class T>
[[gnu::noinline]] MOTES_KERNEL void glide_on(const Collisions<T>& step, const double* numbers, const Marks<T>& gliders,
                                             Marks<T>& near) {
    const Flights<P> flights(step);
    // A copy, so that the compiler knows that no store changes it.
    std::array<double, collider_numbers> collider;
    std::copy_n(numbers, collider_numbers, collider.begin());
    P physics{collider.data()};
    for (std::size_t i = 0, count = step.count; i < count; i += lanes<T>) {
        const std::uint32_t candidates = gliders[i / lanes<T>];
        if (candidates == 0) continue;
        const auto flight = flights.at(i);
        const auto path = physics.glide(flight, 0);
        const auto done = mask_of<T>(candidates) && path.left == Batch<T>(0);
        store(flights.after.x, i, select(done, path.x, flight.x1));
        store(flights.after.v, i, select(done, path.v, flight.v1));
        near[i / lanes<T>] &= ~bits_of(done);
    }
}

/// The marked particles are gathered into full batches.
template <class T, int shape_kinds>
[[gnu::noinline]] MOTES_KERNEL std::optional<std::size_t> collide_marked(const Collisions<T>& step,
                                                                         const Marks<T>& near,
                                                                         const MarkedBatches<T>& batches) {
    std::array<std::uint16_t, max_tile_size> suspects;
    std::size_t suspect_count = 0;
    for (const std::size_t batch : batches) {
        if (std::popcount(near[batch]) == lanes<T>) {
            std::iota(&suspects[suspect_count], &suspects[suspect_count] + lanes<T>,
                      static_cast<std::uint16_t>(batch * lanes<T>));
            suspect_count += lanes<T>;
            continue;
        }
        for (std::uint32_t rest = near[batch]; rest != 0; rest &= rest - 1)
            suspects[suspect_count++] = static_cast<std::uint16_t>(batch * lanes<T> + std::countr_zero(rest));
    }
    using P = Physics<T, Batch<T>, shape_kinds>;
    const Flights<P> flights(step);
    P physics{step.colliders.data()};
    for (std::size_t first = 0; first < suspect_count; first += lanes<T>) {
        const std::size_t length = std::min(lanes<T>, suspect_count - first);
        const auto index = [&](std::size_t lane) { return suspects[first + lane]; };
        const std::size_t start = suspects[first];
        const bool in_a_row = length == lanes<T> && index(length - 1) == start + length - 1;
        const auto path = physics.collide(in_a_row ? flights.at(start) : flights.gather({&suspects[first], length}), 0,
                                          static_cast<int>(step.colliders.size() / collider_numbers));
        if (xsimd::any(path.left > Batch<T>(0))) return index(std::countr_zero(bits_of(path.left > Batch<T>(0))));

        std::array<T, lanes<T>> values;
        const auto scatter = [&](T* column, const Batch<T>& batch) {
            if (in_a_row) return store(column, start, batch);
            store(values.data(), 0, batch);
            for (std::size_t lane = 0; lane < length; ++lane) column[index(lane)] = values[lane];
        };
        for (const auto& [columns, vector] : {std::pair{step.after.x, path.x}, std::pair{step.after.v, path.v}}) {
            scatter(columns.x, vector.x);
            scatter(columns.y, vector.y);
            scatter(columns.z, vector.z);
        }
        if (!xsimd::any(path.dead_for >= Batch<T>(0))) continue;
        store(values.data(), 0, path.dead_for);
        for (std::size_t lane = 0; lane < length; ++lane) {
            const std::size_t i = index(lane);
            if (values[lane] >= 0)
                step.lifespan[i] = std::min(step.lifespan[i], static_cast<T>(step.end - values[lane] - step.birth[i]));
        }
    }
    return {};
}

template <class T>
MOTES_KERNEL std::optional<std::size_t> collide(const Collisions<T>& step) {
    const auto each_collider = [&](const auto& use) {
        for (std::size_t at = 0; at < step.colliders.size(); at += collider_numbers)
            with_kind<T>(static_cast<int>(step.colliders[at]),
                         [&](auto physics) { use(physics, &step.colliders[at]); });
    };
    Marks<T> near{};
    bool any_near = false;
    each_collider([&]<class P>(P, const double* numbers) { any_near = mark_near<P>(step, numbers, near); });
    if (!any_near) return {};
    const MarkedBatches<T> batches(near, step.count);
    // Those that touch one collider, with no other in reach, may take the short cut.
    Marks<T> alone = near;
    if (step.colliders.size() > collider_numbers) {
        Marks<T> reached{};
        each_collider([&]<class P>(P, const double* numbers) {
            for_each_close<P>(step, numbers, batches, true, [&](std::size_t batch, std::uint32_t bits) {
                alone[batch] &= ~(reached[batch] & bits);
                reached[batch] |= bits;
            });
        });
    }
    const MarkedBatches<T> with_any_alone =
        step.colliders.size() > collider_numbers ? MarkedBatches<T>(alone, step.count) : batches;
    each_collider([&]<class P>(P, const double* numbers) {
        Marks<T> gliders{};
        std::uint32_t any = 0;
        for_each_close<P>(step, numbers, with_any_alone, false,
                          [&](std::size_t batch, std::uint32_t bits) { any |= gliders[batch] = bits & alone[batch]; });
        if (any != 0) glide_on<P>(step, numbers, gliders, near);
    });
    constexpr int planes = 1 << Solid::plane;
    return step.shape_kinds == planes ? collide_marked<T, planes>(step, near, batches)
                                      : collide_marked<T, 0b1111>(step, near, batches);
}

}  // namespace

MOTES_KERNEL void install_contact(KernelSet& set) {
    set.in_float.collide = collide<float>;
    set.in_double.collide = collide<double>;
}

}  // namespace motes::MOTES_ISA
