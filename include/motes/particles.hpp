#pragma once

#include <algorithm>
#include <array>
#include <new>
#include <variant>
#include <vector>

#include "motes/tile.hpp"

namespace motes {

/// Aligns for SIMD, and leaves new elements untouched so that unused capacity costs no memory.
template <class T>
struct ColumnAllocator {
    using value_type = T;
    ColumnAllocator() = default;
    template <class U>
    ColumnAllocator(const ColumnAllocator<U>& /*other*/) {}

    T* allocate(std::size_t n) {
        return static_cast<T*>(::operator new (n * sizeof(T), std::align_val_t{column_alignment}));
    }
    void deallocate(T* p, std::size_t /*n*/) { ::operator delete (p, std::align_val_t{column_alignment}); }
    void construct(T* /*p*/) {}
    void construct(T* p, const T& value) { *p = value; }
    bool operator==(const ColumnAllocator&) const = default;
};

template <class T>
using Column = std::vector<T, ColumnAllocator<T>>;

template <class T>
struct VectorColumns : std::array<Column<T>, 3> {
    Vectors<T> data() { return {(*this)[0].data(), (*this)[1].data(), (*this)[2].data()}; }
    Vectors<const T> data() const { return {(*this)[0].data(), (*this)[1].data(), (*this)[2].data()}; }
};

/// Columns that only some systems pay for.
struct OptionalColumns {
    bool rest = false;
    bool previous = false;
    bool energy = false;
    bool operator==(const OptionalColumns&) const = default;
};

/// A particle's `style`: three random bytes that tint its colour, the index of its generator, and a pin.
inline constexpr std::uint32_t style_generator_shift = 24;
inline constexpr std::uint32_t style_pinned = 1U << 31;
constexpr std::uint32_t generator_of(std::uint32_t style) { return (style & ~style_pinned) >> style_generator_shift; }

/// The particles of one system in order of id: 56 bytes each in float. Columns are longer than `count`, for SIMD.
template <class T>
struct Particles {
    std::size_t count = 0;
    OptionalColumns optional;

    VectorColumns<T> position;
    VectorColumns<T> velocity;
    Column<T> mass;
    Column<T> size;  ///< Radius.
    Column<T> lifespan;
    Column<double> birth;  ///< Age is the time less this, so that it gathers no rounding error.
    Column<std::uint64_t> id;
    Column<std::uint32_t> style;
    VectorColumns<T> rest;      ///< The place of birth.
    VectorColumns<T> previous;  ///< The position one step ago.
    Column<T> energy;           ///< Per unit mass, for `conserve_energy`.

    /// The index of the particle with this id, or `count`.
    std::size_t find(std::uint64_t wanted) const {
        if (count == 0) return 0;
        if (const std::uint64_t guess = wanted - id[0]; guess < count && id[guess] == wanted) return guess;
        const std::size_t index = std::lower_bound(id.data(), id.data() + count, wanted) - id.data();
        return index < count && id[index] == wanted ? index : count;
    }

    /// Calls visit(column, the same column of each of `others`) for every column in use.
    template <class Visit, class... Others>
    void for_each_column(Visit visit, Others&... others) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            visit(position[axis], others.position[axis]...);
            visit(velocity[axis], others.velocity[axis]...);
            if (optional.rest) visit(rest[axis], others.rest[axis]...);
            if (optional.previous) visit(previous[axis], others.previous[axis]...);
        }
        visit(mass, others.mass...);
        visit(size, others.size...);
        visit(lifespan, others.lifespan...);
        visit(birth, others.birth...);
        visit(id, others.id...);
        visit(style, others.style...);
        if (optional.energy) visit(energy, others.energy...);
    }
};

struct Particle {
    std::uint64_t id = 0;
    Vec3 position{0};
    Vec3 velocity{0};
    double mass = 0;
    double size = 0;
    double age = 0;
    double lifespan = 0;
    std::uint32_t style = 0;
};

/// The living particles of a system, in either precision. Valid until the simulation next changes.
class ParticleView {
public:
    template <class T>
    ParticleView(const Particles<T>& particles, double time) : particles_(&particles), time_(time) {}

    /// Calls visit(const Particles<T>&): the fast way to read many particles.
    template <class Visit>
    decltype(auto) visit(Visit&& visit) const {
        return std::visit([&](auto* particles) -> decltype(auto) { return visit(*particles); }, particles_);
    }

    double time() const { return time_; }
    std::size_t size() const;
    Particle operator[](std::size_t index) const;
    /// The index of the particle with this id, or size().
    std::size_t find(std::uint64_t id) const;

private:
    std::variant<const Particles<float>*, const Particles<double>*> particles_;
    double time_;
};

}  // namespace motes
