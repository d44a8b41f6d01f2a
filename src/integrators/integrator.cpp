#include "motes/integrator.hpp"

#include <fmt/format.h>

#include "integrators/butcher.hpp"
#include "integrators/implicit_euler.hpp"
#include "integrators/order.hpp"
#include "integrators/roster.hpp"
#include "integrators/tracing.hpp"

namespace motes {
namespace {

Step step_of(const Integrator& integrator) { return std::bind_front(&Integrator::step, &integrator); }

[[noreturn]] void refuse_to_slice(const std::string& why_as_written) {
    throw InputError(fmt::format("this integrator must run as written, so it must be copied whole: pass "
                                 "motes::Integrator(own) where only its base class is seen, and let its class be "
                                 "copied. It is no tableau, because {}",
                                 why_as_written),
                     "integrator");
}

}  // namespace

Integrator::Integrator(const IntegratorFields& fields) : IntegratorFields(fields) { fill_in(); }

Integrator::Integrator(std::string own_name, std::string own_help, Vec3 classic, Vec3 safe, int own_order,
                       int with_velocity, Tableau own_tableau, Method own_method)
    : Integrator(IntegratorFields{std::move(own_name), std::move(own_help), classic, safe, own_order, with_velocity,
                                  std::move(own_tableau), own_method}) {}

// NOLINTNEXTLINE(bugprone-copy-constructor-init): Completeness is of this object, not of the other.
Integrator::Integrator(const Integrator& other) : Completeness(true), IntegratorFields(other) {
    take(other, is_whole_object, {});
}

Integrator& Integrator::operator=(const Integrator& other) {
    if (this != &other) take(other, typeid(*this) == typeid(Integrator), {});
    return *this;
}

void Integrator::take(const Integrator& source, bool with_step, const Copier& copy) {
    const bool is_plain_value = typeid(source) == typeid(Integrator) || typeid(source) == *source.traced_class_;
    if (with_step && !is_plain_value) return take_step(source, copy);
    IntegratorFields::operator=(source);
    written_ = source.written_;
    why_as_written_ = source.why_as_written_;
    evaluations_ = source.evaluations_;
    traced_class_ = source.traced_class_;
    if (with_step) fill_in();
}

void Integrator::take_step(const Integrator& source, const Copier& copy) {
    // A step may keep state, so the copy that is tried is not the copy that runs.
    const std::shared_ptr<const Integrator> scratch = copy ? copy() : nullptr;
    const Step written = step_of(scratch ? *scratch : source);
    Integrator taken;
    taken.take(source, false, {});
    // A subclass that only fills in the fields has no step of its own.
    if (source.tableau.stages.empty() || !mismatch(written, source.tableau).empty()) {
        const Traced traced = trace_and_replay(written);
        taken.tableau = traced.tableau;
        taken.why_as_written_ = traced.mismatch;
        taken.method = traced.mismatch.empty() ? Method::fixed_step : Method::as_written;
        taken.order = taken.order_with_velocity = unknown_order;
        taken.aliases.clear();
        if (taken.method == Method::as_written && !copy) refuse_to_slice(traced.mismatch);
    }
    taken.written_ = scratch;  // for measuring
    taken.fill_in();
    taken.written_ = taken.method == Method::as_written ? copy() : nullptr;
    take(taken, false, {});
}

/// Works out what the maker of an integrator need not say.
void Integrator::fill_in() {
    if (order != unknown_order && order_with_velocity != unknown_order) return;
    if (tableau.stages.empty() && !written_) return;
    const Measured measured = measure([this](auto&&... arguments) { return Integrator::step(arguments...); });
    if (order == unknown_order) order = measured.order;
    if (order_with_velocity == unknown_order) order_with_velocity = std::min(order, measured.order_with_velocity);
    evaluations_ = measured.evaluations;
    if (name.empty()) name = default_name;
    if (safe_color == IntegratorFields().safe_color) safe_color = color;
    give_free_colors(*this, all());
}

State Integrator::step(State s, double t, double h, const Acceleration& a) const {
    if (method == Method::implicit) return ImplicitEulerIntegrator().step(std::move(s), t, h, a);
    if (method == Method::as_written && written_) return written_->step(std::move(s), t, h, a);
    if (tableau.stages.empty())
        throw InputError("an integrator needs a tableau, or a `State step(...) const override`", "integrator");
    return tableau.step(s, t, h, a);
}

Tableau Integrator::traced_tableau(const Step& embedded) const {
    Tableau traced = trace(step_of(*this));
    if (!embedded) return traced;
    Butcher butcher = Butcher::of(traced);
    butcher.embedded = trace(embedded).result.velocity;
    return butcher.tableau();
}

void Integrator::check() const {
    if (method == Method::implicit || (method == Method::as_written && written_)) return;
    if (method == Method::as_written)
        throw InputError("an integrator that runs as written needs a subclass with a step", "integrator");
    tableau.check();
    if (method == Method::adaptive && tableau.error.velocity.empty())
        throw InputError("an adaptive integrator needs the weights of an embedded method", "integrator");
}

bool Integrator::operator==(const Integrator& other) const {
    return IntegratorFields::operator==(other) && written_ == other.written_;
}

}  // namespace motes
