#include <bit>
#include <numeric>

#include "contact/solid.hpp"
#include "cpu/kernels/physics.hpp"
#include "platform/abandonment.hpp"

namespace motes::MOTES_ISA {
namespace {

static_assert(collider_numbers == COLLIDER_NUMBERS);

template <class P>
struct Flights {
    using T = typename P::scalar;
    using Flight = typename P::Flight;

    StateColumns<const T> before;
    StateColumns<T> after;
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

/// The particles in the lanes of one batch.
struct Group {
    std::uint32_t lanes;           ///< A bit for each that is in use.
    std::size_t start;             ///< Of a batch that stays in its place.
    const std::uint16_t* indices;  ///< Of one that is gathered, or null.

    std::size_t index(int lane) const { return indices != nullptr ? indices[lane] : start + lane; }
};

/// Calls use(group, flights) for the marked particles, until it returns false. A batch with at least `dense` of them
/// stays in its place; the others are gathered into full batches.
template <class P, class T, class Use>
void for_each_group(const Flights<P>& flights, const Marks<T>& marks, const MarkedBatches<T>& batches, int dense,
                    const Use& use) {
    std::array<std::uint16_t, max_tile_size / lanes<T>> in_place;
    std::array<std::uint16_t, max_tile_size> scattered;
    std::size_t in_place_count = 0;
    std::size_t scattered_count = 0;
    for (const std::uint16_t batch : batches) {
        if (std::popcount(marks[batch]) >= dense) {
            in_place[in_place_count++] = batch;
            continue;
        }
        for (std::uint32_t rest = marks[batch]; rest != 0; rest &= rest - 1)
            scattered[scattered_count++] = static_cast<std::uint16_t>(batch * lanes<T> + std::countr_zero(rest));
    }
    // One loop for both, since two copies of the physics might round differently.
    for (std::size_t placed = 0, first = 0; placed < in_place_count || first < scattered_count;) {
        const std::size_t length = std::min(lanes<T>, scattered_count - first);
        const bool stays = placed < in_place_count;
        const Group group = stays ? Group{marks[in_place[placed]], in_place[placed] * lanes<T>, nullptr}
                                  : Group{(1U << length) - 1, 0, &scattered[first]};
        stays ? ++placed : first += length;
        if (!use(group, stays ? flights.at(group.start) : flights.gather({group.indices, length}))) return;
    }
}

/// Makes the end of a path that of the step, in some of the group's lanes.
template <class T, class Path>
void finish_step(const StateColumns<T>& after, const Group& group, std::uint32_t finished, const Path& path) {
    const std::array columns{after.x.x, after.x.y, after.x.z, after.v.x, after.v.y, after.v.z};
    const std::array values{path.x.x, path.x.y, path.x.z, path.v.x, path.v.y, path.v.z};
    if (group.indices == nullptr) {
        for (std::size_t k = 0; k < 6; ++k)
            store(columns[k], group.start, select(mask_of<T>(finished), values[k], load(columns[k], group.start)));
        return;
    }
    std::array<std::array<T, lanes<T>>, 6> stored;
    for (std::size_t k = 0; k < 6; ++k) store(stored[k].data(), 0, values[k]);
    for (; finished != 0; finished &= finished - 1) {
        const int lane = std::countr_zero(finished);
        for (std::size_t k = 0; k < 6; ++k) columns[k][group.indices[lane]] = stored[k][lane];
    }
}

/// Finishes the step of those `gliders` that do glide on this collider, and takes them out of `near`.
template <class P, class T>
[[gnu::noinline]] MOTES_KERNEL void glide_on(const Collisions<T>& step, const double* numbers, const Marks<T>& gliders,
                                             const MarkedBatches<T>& batches, Marks<T>& near) {
    const Flights<P> flights(step);
    // A copy, so that the compiler knows that no store changes it.
    std::array<double, collider_numbers> collider;
    std::copy_n(numbers, collider_numbers, collider.begin());
    P physics{collider.data()};
    for (const std::size_t batch : batches) near[batch] &= ~gliders[batch];
    // Gathering a particle costs about as much as its glide.
    for_each_group(flights, gliders, batches, lanes<T> / 2, [&](const Group& group, const auto& flight) {
        const auto path = physics.glide(flight, 0);
        const std::uint32_t done = group.lanes & bits_of(path.left == Batch<T>(0));
        finish_step(flights.after, group, done, path);
        for (std::uint32_t rest = group.lanes & ~done; rest != 0; rest &= rest - 1) {
            const std::size_t i = group.index(std::countr_zero(rest));
            near[i / lanes<T>] |= 1U << i % lanes<T>;
        }
        return true;
    });
}

template <class T, int shape_kinds>
[[gnu::noinline]] MOTES_KERNEL std::optional<std::size_t> collide_marked(const Collisions<T>& step,
                                                                         const Marks<T>& near,
                                                                         const MarkedBatches<T>& batches) {
    using P = Physics<T, Batch<T>, shape_kinds>;
    const Flights<P> flights(step);
    P physics{step.colliders.data()};
    std::optional<std::size_t> unfinished;
    for_each_group(flights, near, batches, lanes<T>, [&](const Group& group, const auto& flight) {
        // Thousands of bounces in a step make even one tile slow.
        stop_if_abandoned();
        const auto path = physics.collide(flight, 0, static_cast<int>(step.colliders.size() / collider_numbers));
        if (const std::uint32_t left = bits_of(path.left > Batch<T>(0)); left != 0) {
            unfinished = group.index(std::countr_zero(left));
            return false;
        }
        finish_step(flights.after, group, group.lanes, path);
        for (std::uint32_t dead = group.lanes & bits_of(path.dead_for >= Batch<T>(0)); dead != 0; dead &= dead - 1) {
            const std::size_t i = group.index(std::countr_zero(dead));
            const double age = step.end - path.dead_for.get(std::countr_zero(dead)) - step.birth[i];
            step.lifespan[i] = std::min(step.lifespan[i], static_cast<T>(age));
        }
        return true;
    });
    return unfinished;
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
        if (any != 0) glide_on<P>(step, numbers, gliders, with_any_alone, near);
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
