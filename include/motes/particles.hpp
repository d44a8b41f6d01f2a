#pragma once

#include <algorithm>
#include <array>
#include <new>
#include <span>
#include <string_view>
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

/// What a particle has, as a member of some type for each column. A new column is a member here and a row in
/// list_columns(); storage, graphics memory, files, checkpoints and Python's arrays follow from those.
template <class Vector, class Real, class Time, class Id, class Bits>
struct Columns {
    Vector position = {};
    Vector velocity = {};
    Real mass = {};
    Time birth = {};  ///< Age is the time less this, so that it gathers no rounding error.
    Real size = {};   ///< Radius.
    Real lifespan = {};
    Id id = {};
    Bits style = {};
    Vector rest = {};          ///< The place of birth.
    Vector previous = {};      ///< The position one step ago.
    Real energy = {};          ///< Per unit mass, for `conserve_energy`.
    Vector acceleration = {};  ///< In the last substep, where the next uses it to predict velocities.
    Real density = {};
    Real pressure = {};
    Real neighbours = {};  ///< How many.

    bool operator==(const Columns&) const = default;
};

/// One value for each column, such as a flag.
template <class Value>
using PerColumn = Columns<Value, Value, Value, Value, Value>;

/// Which of the optional columns a system has.
using OptionalColumns = PerColumn<bool>;

struct ColumnInfo {
    enum class Start {
        given,  ///< By its generator; 0 for a particle that is older than the column.
        zero,
        position,  ///< Where the particle is.
        unknown,   ///< NaN, until a step measures it.
    };
    enum class Files { none, binary, all };  ///< PLY and VTU are binary; `all` adds CSV.

    std::string_view name;        ///< In shaders it is in capitals.
    std::string_view array = {};  ///< Its name in Python, which sees no column without one.
    Files files = Files::none;
    std::string_view label = name;  ///< Its name in files.
    std::string_view prefix = {};   ///< Before x, y and z, where a file names each component of a vector.
    bool optional = false;          ///< Only the systems that ask for it pay for it.
    Start start = Start::given;

    bool is_present(bool asked_for) const { return asked_for || !optional; }
};

/// Calls row(ColumnInfo, that member of each of `sets`) for every column, in the order that files have them.
template <class Row, class... Sets>
void list_columns(Row row, Sets&... sets) {
    using enum ColumnInfo::Files;
    using Start = ColumnInfo::Start;
    row(ColumnInfo{.name = "position", .array = "positions", .files = all}, sets.position...);
    row(ColumnInfo{.name = "velocity", .array = "velocities", .files = all, .prefix = "v"}, sets.velocity...);
    row(ColumnInfo{.name = "mass", .array = "masses", .files = all}, sets.mass...);
    row(ColumnInfo{.name = "birth", .array = "ages", .files = all, .label = "age"}, sets.birth...);
    row(ColumnInfo{.name = "size", .array = "sizes", .files = binary, .label = "radius"}, sets.size...);
    row(ColumnInfo{.name = "lifespan"}, sets.lifespan...);
    row(ColumnInfo{.name = "id"}, sets.id...);
    row(ColumnInfo{.name = "style"}, sets.style...);
    row(ColumnInfo{.name = "rest", .optional = true, .start = Start::position}, sets.rest...);
    row(ColumnInfo{.name = "previous", .optional = true, .start = Start::position}, sets.previous...);
    row(ColumnInfo{.name = "energy", .optional = true, .start = Start::unknown}, sets.energy...);
    row(ColumnInfo{.name = "acceleration", .optional = true, .start = Start::unknown}, sets.acceleration...);
    const auto measured = [](std::string_view name, std::string_view array) {
        return ColumnInfo{.name = name, .array = array, .files = all, .optional = true, .start = Start::zero};
    };
    row(measured("density", "densities"), sets.density...);
    row(measured("pressure", "pressures"), sets.pressure...);
    row(measured("neighbours", "neighbours"), sets.neighbours...);
}

/// The three arrays of a vector, or the one of any other column.
template <class Member>
auto axes_of(Member& member) {
    if constexpr (requires { member.capacity(); }) {
        return std::span<Member, 1>(&member, 1);
    } else {
        return std::span<std::remove_reference_t<decltype(member[0])>, 3>(&member[0], 3);
    }
}

/// A particle's `style`: three random bytes that tint its colour, the index of its generator, and a pin.
inline constexpr std::uint32_t style_generator_shift = 24;
inline constexpr std::uint32_t style_pinned = 1U << 31;
constexpr std::uint32_t generator_of(std::uint32_t style) { return (style & ~style_pinned) >> style_generator_shift; }

/// The particles of one system in order of id: 56 bytes each in float. Columns are longer than `count`, for SIMD.
template <class T>
struct Particles : Columns<VectorColumns<T>, Column<T>, Column<double>, Column<std::uint64_t>, Column<std::uint32_t>> {
    std::size_t count = 0;
    OptionalColumns optional;

    /// The index of the particle with this id, or `count`.
    std::size_t find(std::uint64_t wanted) const {
        if (count == 0) return 0;
        const std::uint64_t* ids = this->id.data();
        if (const std::uint64_t guess = wanted - ids[0]; guess < count && ids[guess] == wanted) return guess;
        const std::size_t index = std::lower_bound(ids, ids + count, wanted) - ids;
        return index < count && ids[index] == wanted ? index : count;
    }

    /// Calls visit(array, the same array of each of `others`) for every axis of every column in use.
    template <class Visit, class... Others>
    void for_each_column(Visit visit, Others&... others) {
        list_columns(
            [&](const ColumnInfo& info, bool asked_for, auto& own, auto&... theirs) {
                if (!info.is_present(asked_for)) return;
                for (std::size_t axis = 0; axis < axes_of(own).size(); ++axis)
                    visit(axes_of(own)[axis], axes_of(theirs)[axis]...);
            },
            optional, *this, others...);
    }
};

/// At least as many as the arrays that for_each_column() visits.
inline constexpr std::size_t most_arrays = 3 * sizeof(PerColumn<char>);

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
