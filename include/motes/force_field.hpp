#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <optional>
#include <typeinfo>

#include "motes/shape.hpp"
#include "motes/tile.hpp"

namespace motes {

class Interaction;
struct System;

/// What a force reads and obeys. The defaults are safe for any force that needs only one particle at a time.
struct ForceTraits {
    bool reads_position = true;
    bool reads_velocity = true;
    bool reads_time = true;  ///< Or age.
    bool reads_rest = false;
    bool coupled = false;        ///< Needs the whole system at once.
    bool has_potential = false;  ///< Answers Quantity::potential.
    bool dissipates = true;      ///< May change the total energy, potential or not.
    bool symmetric = false;      ///< Its derivatives are symmetric matrices, so conjugate gradients apply.
    bool internal = false;       ///< Acts between particles, equal and opposite.
    bool needs_mass = false;     ///< Divides by the mass, so it cannot act on a test particle.
    bool meets = false;          ///< Acts between neighbours, which then have a density and a pressure.
    bool solid = false;          ///< Particles take up room, so colliders meet them at their radius.
};

/// The same everywhere and always.
inline constexpr ForceTraits uniform_field{.reads_position = false,
                                           .reads_velocity = false,
                                           .reads_time = false,
                                           .has_potential = true,
                                           .dissipates = false,
                                           .symmetric = true};
/// The slope of a potential that depends on position alone.
inline constexpr ForceTraits conservative_field{
    .reads_velocity = false, .reads_time = false, .has_potential = true, .dissipates = false, .symmetric = true};

constexpr ForceTraits per_mass(ForceTraits traits) {
    traits.needs_mass = true;
    return traits;
}

constexpr ForceTraits between_particles(ForceTraits traits) {
    traits.coupled = traits.internal = true;
    return traits;
}

constexpr ForceTraits between_neighbours(ForceTraits traits) {
    traits.meets = true;
    return between_particles(traits);
}

/// Of springs that are at rest as the particles were born.
constexpr ForceTraits spring_traits(double damping) {
    ForceTraits traits = per_mass(conservative_field);
    traits.reads_rest = true;
    traits.reads_velocity = traits.dissipates = damping > 0;
    return traits;
}

/// A point of a force that the viewer marks, and that the mouse can drag.
struct Handle {
    Vec3 position;
    bool follows_pointer;
    Vec3 color;
};

/// Accelerates particles. The forces of a system add up.
class ForceField : public Settings {
public:
    /// `schema` needs only the force's own parameters: those that all forces share are appended. If it has the
    /// name of a built-in type, "custom " is put before that.
    explicit ForceField(Schema schema, const Assignments& values = {});
    ForceField(const ForceField&) = default;
    ForceField& operator=(const ForceField&) = default;
    virtual ~ForceField() = default;

    virtual std::unique_ptr<ForceField> clone() const = 0;
    virtual ForceTraits traits() const { return {}; }
    /// Whether evaluate() may be asked for this. Where it gives no derivative, the library takes differences.
    virtual bool answers(Quantity quantity) const;

    /// Called on the simulation's own copy before any evaluate(), and again after each edit.
    virtual void prepare() {}
    /// Called at the start of a run, with the particles of time 0, on a coupled force.
    virtual void start(const Tile<double>& /*tile*/) {}

    /// A local force is called from several threads at once.
    virtual void evaluate(const Query<float>& query) const = 0;
    virtual void evaluate(const Query<double>& query) const = 0;

    /// For the built-in forces between particles: what the simulation evaluates in this one's place. Otherwise null.
    virtual std::unique_ptr<Interaction> interaction(const System& system) const;

    /// Answers Quantity::derivative by central differences of the acceleration.
    void differentiate_numerically(const Query<float>& query) const;
    void differentiate_numerically(const Query<double>& query) const;

    /// The built-in types.
    static const Schemas& types();

    std::optional<Shape> region;   ///< The force acts only in here.
    std::optional<Shape> exclude;  ///< The force does not act in here.

protected:
    ForceField(std::shared_ptr<const Schema> schema, const Assignments& values);
};

template <auto member>
struct MemberTag {};

template <auto member, auto other>
concept SameMember = std::same_as<MemberTag<member>, MemberTag<other>>;

// clang-format off
/// A subclass with an acceleration() or potential() that would never be called, since its base calls that of `Law`.
template <class Field, class Law = typename Field::Law>
concept HidesItsLaw =
    (requires { &Field::acceleration; } &&
     !requires { requires SameMember<&Field::acceleration, &Law::acceleration>; }) ||
    (requires { &Field::potential; } &&
     !requires { requires SameMember<&Field::potential, &Law::potential>; });
// clang-format on

/// Holds a force field of any class by value.
class Force {
public:
    /// A built-in type, by its name in scene files.
    explicit Force(std::string_view type, const Assignments& values = {});
    /// Throws InputError if `field` is of a subclass that neither its clone() nor `Field` knows of.
    template <std::derived_from<ForceField> Field>
    Force(const Field& field) : copy_(copy_as<Field>), field_(copy_(field)) {}
    /// Derive such a class from LocalForceField itself.
    template <std::derived_from<ForceField> Field>
    requires HidesItsLaw<Field> Force(const Field& field)
    = delete;
    Force(const Force& other) : copy_(other.copy_), field_(copy_(*other)) {}
    Force(Force&&) noexcept = default;
    Force& operator=(Force other) noexcept {
        copy_ = other.copy_;
        field_ = std::move(other.field_);
        return *this;
    }
    ~Force() = default;

    ForceField* operator->() { return field_.get(); }
    const ForceField* operator->() const { return field_.get(); }
    ForceField& operator*() { return *field_; }
    const ForceField& operator*() const { return *field_; }
    bool operator==(const Force& other) const;

private:
    template <class Field>
    static std::unique_ptr<ForceField> copy_as(const ForceField& field) {
        if (std::unique_ptr<ForceField> whole = whole_clone(field)) return whole;
        if constexpr (std::is_copy_constructible_v<Field>) {
            if (typeid(field) == typeid(Field)) return std::make_unique<Field>(dynamic_cast<const Field&>(field));
        }
        throw InputError("the force '" + field.type() +
                         "' would lose its subclass: add it as its own class, not through a reference to a base class, "
                         "or give it a clone()");
    }
    /// Null if clone() loses a subclass.
    static std::unique_ptr<ForceField> whole_clone(const ForceField& field);

    std::unique_ptr<ForceField> (*copy_)(const ForceField&);
    std::unique_ptr<ForceField> field_;
};

/// The base for a force of your own. `Derived` defines
///
///     Vec3 acceleration(Vec3 position, Vec3 velocity, double mass, double time) const;
///
/// and then works with every integrator. Read parameters into members in prepare(). A force that keeps energy may also
/// define its potential energy per unit mass:
///
///     double potential(Vec3 position, double mass) const;
template <class Derived>
class LocalForceField : public ForceField {
public:
    using Law = Derived;

    explicit LocalForceField(Schema schema = {"custom", "A force defined in C++.", {}})
        : ForceField(std::move(schema)) {}

    std::unique_ptr<ForceField> clone() const override { return std::make_unique<Derived>(self()); }
    ForceTraits traits() const override {
        return {.has_potential = defines_potential(), .dissipates = !defines_potential()};
    }
    bool answers(Quantity quantity) const override {
        return quantity == Quantity::potential ? defines_potential() : ForceField::answers(quantity);
    }
    void evaluate(const Query<float>& query) const override { answer(query); }
    void evaluate(const Query<double>& query) const override { answer(query); }

private:
    const Derived& self() const { return static_cast<const Derived&>(*this); }

    static constexpr bool defines_potential() {
        return requires(const Derived& force) { force.potential(Vec3(), 1.0); };
    }

    template <class T>
    void answer(const Query<T>& query) const {
        if (query.quantity == Quantity::derivative) return differentiate_numerically(query);
        if (query.quantity == Quantity::potential) return answer_potential(query);
        constexpr std::size_t packet = column_alignment / sizeof(T);
        std::size_t first = 0;
        for (; first + packet <= query.tile.count; first += packet) answer_packet<packet>(query, first);
        for (; first < query.tile.count; ++first) answer_packet<1>(query, first);
    }

    template <class T>
    void answer_potential(const Query<T>& query) const {
        if constexpr (defines_potential()) {
            for (std::size_t i = 0; i < query.tile.count; ++i)
                query.put(i, Vec3(self().potential(query.tile.position.at(i), query.tile.mass[i]), 0, 0));
        } else {
            throw InputError("the force '" + type() + "' defines no potential");
        }
    }

    /// Loops of a fixed length, through arrays that nothing else can point to, are ones that compilers vectorise.
    template <std::size_t length, class T>
    void answer_packet(const Query<T>& query, std::size_t first) const {
        const Tile<T> tile = query.tile.part(first, length);
        std::array<std::array<T, length>, 3> sums;
        const Vectors<T> columns{sums[0].data(), sums[1].data(), sums[2].data()};
        for (std::size_t i = 0; i < length; ++i)
            columns.set(i, self().acceleration(tile.position.at(i), tile.velocity.at(i), tile.mass[i], tile.time[i]));
        for (int axis = 0; axis < 3; ++axis) {
            T* result = query.result.axis(axis) + first;
            if (query.add) {
                for (std::size_t i = 0; i < length; ++i) sums[axis][i] += result[i];
            }
            std::copy_n(sums[axis].begin(), length, result);
        }
    }
};

struct CompiledFormulas;

/// A force of a type that scene files can name. Kernels and shaders know it by that type, so a subclass may preset keys
/// but not change its law.
class BuiltInForceField : public ForceField {
public:
    using Law = BuiltInForceField;

    explicit BuiltInForceField(std::string_view type, const Assignments& values = {});

    std::unique_ptr<ForceField> clone() const override;
    std::unique_ptr<Interaction> interaction(const System& system) const override;
    ForceTraits traits() const final;
    bool answers(Quantity quantity) const final;
    void prepare() final;
    void start(const Tile<double>& /*tile*/) final {}
    void evaluate(const Query<float>& query) const final;
    void evaluate(const Query<double>& query) const final;

private:
    template <class T>
    void run(const Query<T>& query) const;

    std::optional<std::size_t> kernel_;                 ///< Set if its type has a formula beside it.
    std::shared_ptr<const CompiledFormulas> formulas_;  ///< Set by prepare() if its formulas are typed.
};

}  // namespace motes

#include "motes/parts.hpp"
