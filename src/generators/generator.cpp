#include "motes/generator.hpp"

#include <utility>

#include "generators/bodies.hpp"
#include "model/registry.hpp"

namespace motes {
namespace {

constexpr double default_rate = 100;

bool is_body_type(const PartType& type) { return type.lattice || type.particle_count; }

/// All unset, unless it draws its particles at random.
EmissionKeys emission_of(const Generator& generator) {
    return generator.is_own() || generator.is_body() ? EmissionKeys() : generator.keys<EmissionKeys>();
}

}  // namespace

const Schemas& Generator::types() {
    static const Schemas types = types_of<MOTES_GENERATOR_CLASSES>([](const Settings& generator) {
        if (is_body_type(generator.part_type())) check_body(generator);
    });
    return types;
}

Generator::Generator(std::string_view type, const Assignments& values)
    : Settings(find_schema(types(), "generator", type), values) {}

Generator::Generator(Schema schema, const Assignments& values)
    : Settings(own_type(std::move(schema), Table::rows_of(OwnBirthKeys()), types()), values), is_own_(true) {}

Generator::Generator() : Generator(Schema{"custom", "A generator defined in code.", {}}) {}

Generator::Generator(const Generator& own, const std::type_info& known_class, Copier copy) : Generator(own) {
    // A copy constructor written by hand passes the whole subclass to its base, and so comes back here.
    thread_local const Generator* being_copied = nullptr;
    if (being_copied == &own) return;
    if (!is_own_)
        throw InputError("a generator with an emit() of its own cannot also be the built-in '" + type() + "'");
    own_ = nullptr;
    if (typeid(own) != known_class) return;
    const Generator* outer = std::exchange(being_copied, &own);
    const std::shared_ptr<void> restore(nullptr, [&](void*) { being_copied = outer; });
    own_ = copy(own);
    copy_ = copy;
}

Generator Generator::instance(const Generator* running) const {
    if (is_own_ && !own_) {
        throw InputError("the generator '" + type() +
                         "' has no emit(): define one, and add the generator as its own class, not through a "
                         "reference to a base class");
    }
    Generator copy = *this;
    if (running == nullptr || !own_ || !running->own_) return copy;
    if (running->own_ == own_ || own_->starts_like(*running->own_)) copy.running_ = running->running_;
    return copy;
}

void Generator::carry_on_from(const Generator& other) {
    const Generator* mine = own();
    const Generator* theirs = other.own();
    if (mine == nullptr || theirs == nullptr || typeid(*mine) != typeid(*theirs))
        throw InputError("the generator '" + type() + "' cannot go on from one of another class");
    running_ = copy_(*theirs);
}

NewParticles Generator::emit(double t, double h) {
    if (!own_) throw InputError("the generator '" + type() + "' has no emit()");
    if (running_.use_count() != 1) running_ = copy_(running_ ? *running_ : *own_);
    static_cast<Settings&>(*running_) = *this;
    return running_->emit(t, h);
}

bool Generator::is_body() const { return is_body_type(part_type()); }

std::size_t Generator::initial_count() const {
    return is_body() ? body_size(*this) : std::size_t{emission_of(*this).count.value_or(0)};
}

double Generator::rate() const {
    const EmissionKeys emission = emission_of(*this);
    if (is_own_ || is_body() || emission.count || emission.desired_num_particles) return 0;
    return emission.rate.value_or(default_rate);
}

bool Generator::follows_course() const { return emission_of(*this).desired_num_particles.has_value(); }

bool Generator::needs_loading() const {
    if (!part_type().about.lists_points) return false;
    const auto points = keys<PointsKeys>();
    if (points.file.empty()) return false;
    if (!source) return points.positions.rows() == 0;
    const auto as_read = source->as_read.keys<PointsKeys>();
    return points.file != as_read.file || points.columns != as_read.columns;
}

}  // namespace motes
