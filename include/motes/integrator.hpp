#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

#include "motes/parameters.hpp"
#include "motes/state.hpp"
#include "motes/tableau.hpp"

namespace motes {

/// What an integrator says of itself.
struct IntegratorFields {
    enum class Method {
        fixed_step,  ///< Runs as its tableau.
        adaptive,    ///< The same, in steps as short as the tableau's error asks.
        implicit,    ///< Runs in the implicit solver.
        as_written   ///< Its `step` is no tableau, so the CPU calls it.
    };
    static constexpr int unknown_order = -1;  ///< Is measured when the integrator is stored.

    std::string name = {};
    std::string help = {};
    Vec3 color{1};
    Vec3 safe_color{1};                       ///< Stays apart from the others under colour blindness.
    int order = unknown_order;                ///< 0 if shorter steps do not lead to the true motion.
    int order_with_velocity = unknown_order;  ///< Where a force depends on velocity.
    Tableau tableau = {};
    Method method = Method::fixed_step;
    Texts aliases = {};  ///< Other usual names of exactly this method.

    bool operator==(const IntegratorFields&) const = default;
};

namespace detail {

/// Only the most derived class constructs a virtual base. So this tells a constructor whether it makes a whole object,
/// or the base of a subclass that copies itself.
struct Completeness {
    explicit Completeness(bool whole = false) : is_whole_object(whole) {}
    Completeness(const Completeness&) : Completeness() {}
    Completeness& operator=(const Completeness&) { return *this; }

    const bool is_whole_object;
};

}  // namespace detail

/// A way to advance particles by one step. For your own, derive from it and write `step`:
///
///     struct Heun : motes::Integrator {
///         State step(State s, double t, double h, const Acceleration& a) const override {
///             const State k1 = slope(s, t, a);
///             const State k2 = slope(s + h * k1, t + h, a);
///             return s + h / 2 * (k1 + k2);
///         }
///     };
///     system.integrator = Heun();
///
/// It is a value, and a subclass that is stored in one keeps its step: as a tableau, which runs on the tuned kernels
/// and the GPU, or else as written.
struct Integrator : IntegratorFields, protected virtual detail::Completeness {
    using State = motes::State;
    using Acceleration = motes::Acceleration;

    Integrator() = default;
    explicit Integrator(const std::convertible_to<std::string> auto& own_name) { name = own_name; }
    Integrator(const IntegratorFields& fields);
    Integrator(std::string own_name, std::string own_help, Vec3 classic, Vec3 safe, int own_order, int with_velocity,
               Tableau own_tableau, Method own_method = Method::fixed_step);
    virtual ~Integrator() = default;

    template <std::derived_from<Integrator> Own>
    Integrator(const Own& own) : Completeness(true) {
        take(own, is_whole_object, copier_of(own));
    }
    /// A subclass behind a reference to its base cannot be copied, so these throw InputError if it is no tableau.
    Integrator(const Integrator& other);
    Integrator& operator=(const Integrator& other);
    template <std::derived_from<Integrator> Own>
    Integrator& operator=(const Own& own) {
        take(own, typeid(*this) == typeid(Integrator), copier_of(own));
        return *this;
    }
    /// For `= {.name = ..., .tableau = ...}`. As a template it gives way where other braces fit both.
    template <class = void>
    Integrator& operator=(const IntegratorFields& fields) {
        *this = Integrator(fields);
        return *this;
    }

    /// The state at time t + h. It must depend on its arguments alone: it is also called on made-up data.
    virtual State step(State s, double t, double h, const Acceleration& a) const;

    /// Throws InputError if it cannot run.
    void check() const;
    /// Calls of `a` in one step, under a force that reads velocity. Of a trial step, if it runs as written.
    std::size_t evaluations() const { return method == Method::as_written ? evaluations_ : tableau.stages.size(); }
    /// The subclass whose step it calls, if it runs as written. Otherwise null.
    const Integrator* written() const { return written_.get(); }
    /// If it runs as written: what makes it no tableau, as a clause.
    const std::string& why_as_written() const { return why_as_written_; }

    /// The built-in ones.
    static const std::vector<Integrator>& all();
    /// By its own name or another usual one, such as "heun" or "leapfrog". Throws InputError if there is none.
    static const Integrator& named(std::string_view name);
    bool is_built_in() const;
    bool operator==(const Integrator& other) const;

protected:
    /// For the constructor of a built-in class: its step is traced once, and its copies are not traced again.
    template <class BuiltIn>
    void trace_once(const BuiltIn& self) {
        static const Tableau traced = self.traced_tableau();
        tableau = traced;
        traced_class_ = &typeid(BuiltIn);
    }
    /// The tableau of `step`; with the step of an embedded lower order, that of the difference too.
    Tableau traced_tableau(const std::function<State(State, double, double, const Acceleration&)>& embedded = {}) const;

private:
    /// Makes a fresh copy of a subclass, or nothing if its class is not known.
    using Copier = std::function<std::shared_ptr<const Integrator>()>;

    template <class Own>
    static Copier copier_of(const Own& own) {
        if constexpr (std::copy_constructible<Own>) {
            if (typeid(own) == typeid(Own)) return [&own] { return std::make_shared<const Own>(own); };
        }
        return {};
    }

    /// Becomes `source`. A subclass has a step of its own, and takes the fields alone.
    void take(const Integrator& source, bool with_step, const Copier& copy);
    void take_step(const Integrator& source, const Copier& copy);
    void fill_in();

    std::shared_ptr<const Integrator> written_;
    std::string why_as_written_;
    std::size_t evaluations_ = 0;
    const std::type_info* traced_class_ = &typeid(Integrator);
};

struct Scene;

/// The built-in integrators, then the scene's own, then those of its systems: each once, and told apart.
std::vector<Integrator> integrators_of(const Scene& scene);
/// One of those, by name. Throws InputError if there is none.
Integrator integrator_named(const Scene& scene, std::string_view name);

/// An integrator, or the name of one that is looked up in the scene.
class IntegratorChoice {
public:
    IntegratorChoice(const char* name) : name_(name) {}
    IntegratorChoice(std::string name) : name_(std::move(name)) {}
    template <std::derived_from<Integrator> Own>
    IntegratorChoice(const Own& integrator) : integrator_(integrator), name_(integrator_->name) {}

    const std::string& name() const { return name_; }
    /// Empty for a name.
    const std::optional<Integrator>& integrator() const { return integrator_; }
    operator const std::string&() const { return name_; }
    bool operator==(const IntegratorChoice&) const = default;
    bool operator==(const std::string& name) const { return name_ == name; }
    bool operator==(const char* name) const { return name_ == name; }

private:
    std::optional<Integrator> integrator_;
    std::string name_;
};

/// Such as `{"euler", "rk4", Heun()}`.
struct IntegratorChoices : std::vector<IntegratorChoice> {
    IntegratorChoices() = default;
    IntegratorChoices(std::initializer_list<IntegratorChoice> choices) : vector(choices) {}
    IntegratorChoices(const Texts& names) : vector(names.begin(), names.end()) {}
    IntegratorChoices(const std::vector<Integrator>& integrators) : vector(integrators.begin(), integrators.end()) {}

    /// Looked up, and told apart from each other and from the scene's. Throws InputError for an unknown name.
    std::vector<Integrator> in(const Scene& scene) const;
    operator Texts() const { return {begin(), end()}; }
};

}  // namespace motes

#include "motes/parts.hpp"
