#pragma once

#include <concepts>
#include <typeinfo>

#include "motes/new_particles.hpp"
#include "motes/shared_keys.hpp"

namespace motes {

/// What load_points() made of a file.
struct PointSource {
    Settings as_read;  ///< The generator's keys at the time, with the file's own lists.
    Texts summary;     ///< Sentences on the columns used and ignored, and the rows left out.
};

/// The flat square that is drawn under a generator.
struct Ground {
    Vec3 center;
    double half_side;
};

class Generator;
struct BuiltInGenerator;

/// A subclass of Generator with an emit() of its own.
template <class Own>
concept OwnGenerator = std::derived_from<Own, Generator> && !std::derived_from<Own, BuiltInGenerator> &&
                       !std::same_as<decltype(&Own::emit), NewParticles (Generator::*)(double, double)>;

/// Makes particles: at random within a shape, all at once as a body such as a cloth, or by a subclass's emit().
///
///     struct Spiral : motes::Generator {
///         motes::NewParticles emit(double t, double h) override { return {.positions = {{cos(t), t, sin(t)}}}; }
///     };
///
/// It is a value: one that is made from a subclass holds a whole copy of it.
class Generator : public Settings {
public:
    /// A built-in type, by its name in scene files.
    explicit Generator(std::string_view type, const Assignments& values = {});
    template <OwnGenerator Own>
    Generator(const Own& own) : Generator(own, typeid(Own), copy_as<Own>) {}
    template <OwnGenerator Own>
    Generator& operator=(const Own& own) {
        return *this = Generator(own);
    }
    Generator(const Generator&) = default;
    Generator(Generator&&) noexcept = default;
    Generator& operator=(const Generator&) = default;
    Generator& operator=(Generator&&) noexcept = default;
    virtual ~Generator() = default;

    static const Schemas& types();

    /// The births of the step from `t` to `t + h`. A run calls it on a copy, once for each step and in order, so
    /// members may hold state, such as a random engine.
    virtual NewParticles emit(double t, double h);
    /// Whether its particles come from emit().
    bool is_own() const { return is_own_; }
    /// A copy to call emit() on, with the state that `running` has reached if both were made from the same object.
    /// Throws InputError if the subclass was lost by a copy through a `Generator&`.
    Generator instance(const Generator* running = nullptr) const;
    /// The subclass that it holds, as emit() has left it. Null for a built-in type.
    const Generator* own() const { return running_ ? running_.get() : own_.get(); }
    /// Goes on from the state of the subclass in `other`. Throws InputError unless both hold one of the same class.
    void carry_on_from(const Generator& other);
    /// For a subclass that is made anew for each edit: whether it is `other` again, so that a run keeps its state.
    virtual bool starts_like(const Generator& /*other*/) const { return false; }

    /// Whether it lays its particles out one by one (points, chain, cloth, jelly) instead of drawing them at random.
    bool is_body() const;
    /// How many it makes at the start; 0 if it emits over time.
    std::size_t initial_count() const;
    /// Births a second; 0 if it makes them all at the start.
    double rate() const;
    /// Whether it emits by the rule and random stream of the MIT 6.837 program.
    bool follows_course() const;
    /// Whether its `file` or `columns` has been set or changed since load_points() last saw it. A simulation refuses
    /// it until then.
    bool needs_loading() const;

    std::shared_ptr<const PointSource> source;  ///< Null unless its points came from a file.

    bool operator==(const Generator& other) const { return Settings::operator==(other) && own_ == other.own_; }

protected:
    /// For a subclass with an emit(). To its own keys are added `velocity`, `mass`, `size`, `lifespan` and those of
    /// appearance, which serve where emit() leaves a list empty.
    explicit Generator(Schema schema, const Assignments& values = {});
    Generator();

private:
    using Copier = std::shared_ptr<Generator> (*)(const Generator&);
    template <class Own>
    static std::shared_ptr<Generator> copy_as(const Generator& own) {
        return std::make_shared<Own>(static_cast<const Own&>(own));
    }
    Generator(const Generator& own, const std::type_info& known_class, Copier copy);

    bool is_own_ = false;
    Copier copy_ = nullptr;
    std::shared_ptr<const Generator> own_;  ///< The subclass as it was given.
    std::shared_ptr<Generator> running_;    ///< As emit() has left it. Copies share it until one of them emits.
};

/// A list that takes a subclass whole. Those of a plain vector's functions that take a `Generator&` would slice it.
struct Generators : std::vector<Generator> {
    using vector::insert, vector::push_back, vector::vector;
    Generators(std::vector<Generator> generators) : vector(std::move(generators)) {}

    template <class Own>
    requires OwnGenerator<std::remove_cvref_t<Own>>
    void push_back(Own&& own) { emplace_back(own); }
    template <class Own>
    requires OwnGenerator<std::remove_cvref_t<Own>> iterator insert(const_iterator place, Own&& own) {
        return emplace(place, own);
    }
};

/// The base of HoseGenerator and its like. Their subclasses may preset keys, but the engine never asks them to emit().
struct BuiltInGenerator : Generator {
    BuiltInGenerator(std::string_view type, const Assignments& values) : Generator(type, values) {}
    NewParticles emit(double t, double h) final { return Generator::emit(t, h); }
};

}  // namespace motes

#include "motes/parts.hpp"
