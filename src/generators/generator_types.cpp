#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "generators/bodies.hpp"
#include "model/tables.hpp"
#include "motes/generator.hpp"
#include "motes/limits.hpp"
#include "motes/shape.hpp"

namespace motes {
namespace {

constexpr double default_rate = 100;
constexpr Range particle_range{0, limits::particles};

Parameter velocity() { return {"velocity", Kind::vector, {0, 0, 0}, "m/s", "At birth."}; }
Parameter lifespan() {
    return {"lifespan", Kind::real, forever, "s", "How long a particle lives.", {0, forever, true}};
}
Parameter size(double initial = 0.05) {
    return {"size", Kind::real, initial, "m", "A particle's radius.", not_negative};
}

Parameters appearance() {
    return grouped("appearance",
                   {{"color", Kind::color, {1, 1, 1}, "", "At birth: red, green and blue from 0 to 1.", fraction},
                    {"color_randomness", Kind::real, 0, "", "Plus or minus, on each channel.", not_negative},
                    {"dead_color", Kind::color, {}, "", "At death. Unset: the colour does not change.", fraction},
                    {"dead_color_randomness", Kind::real, 0, "", "Plus or minus, on each channel.", not_negative},
                    {"opacity", Kind::real, 1, "", "At birth.", fraction},
                    {"dead_opacity", Kind::real, {}, "", "At death. Unset: the opacity does not change.", fraction},
                    {"fade_in", Kind::real, 0, "", "The share of its life over which a particle appears.", fraction},
                    {"dead_size", Kind::real, 1, "", "Multiplies the drawn size at death.", not_negative}});
}

void check_at_most_one(const Settings& generator, const Texts& keys) {
    const std::string* first = nullptr;
    for (const std::string& key : keys) {
        if (!generator.has(key)) continue;
        if (first != nullptr) throw InputError(fmt::format("give '{}' or '{}', not both", *first, key), key);
        first = &key;
    }
}

/// A key for all the points may overrule a file's column, but not a list.
void check_points(const Settings& points) {
    check_at_most_one(points, {"mass", "total_mass"});
    if (points.text("file").empty()) refuse_overruled(points, Texts{"masses", "sizes"});
}

std::shared_ptr<const Schema> random_type(Schema schema) {
    // In the order of the arguments of newborn() in shaders/physics/births.glsl.
    const Parameters birth{
        velocity(),
        {"velocity_randomness", Kind::real, 0, "m/s", "Plus or minus, on each axis.", not_negative},
        {"radial_speed", Kind::real, 0, "m/s", "Added away from the generator's centre."},
        {"orbit_speed", Kind::real, 0, "m/s", "Added around its normal, or around y."},
        {"mass", Kind::real, 1, "kg", "Of a particle. 0 makes a test particle.", not_negative},
        {"mass_randomness", Kind::real, 0, "", "Plus or minus, as a share of the mass.", fraction},
        lifespan(),
        {"lifespan_randomness", Kind::real, 0, "", "Plus or minus, as a share of the lifespan.", not_negative},
        size(),
        {"size_randomness", Kind::real, 0, "", "Plus or minus, as a share of the size.", fraction},
        {"size_power", Kind::real, 1, "", "Above 1, small sizes are more common than large.", {0, 100, true}},
        {"min_size", Kind::real, 0, "m", "Smaller sizes are raised to this.", not_negative}};
    const Parameters emission{
        {"rate", Kind::real, {}, "1/s", "Births a second. 100 if nothing else is set.", not_negative},
        {"count", Kind::integer, {}, "", "Make this many at time 0 instead.", particle_range},
        {"desired_num_particles",
         Kind::integer,
         {},
         "",
         "Emit by the course's rule and random stream instead.",
         particle_range}};
    schema = extended(extended(std::move(schema), grouped("emission", emission)), grouped("birth", birth));
    return shared(extended(std::move(schema), appearance(), [](const Settings& generator) {
        check_at_most_one(generator, {"rate", "count", "desired_num_particles"});
    }));
}

std::shared_ptr<const Schema> body_type(Schema schema) {
    // Cloth and jelly are drawn as surfaces, which their own particles would hide.
    const bool has_surface = schema.find("origin") != nullptr;
    const Parameters birth{
        {"pinned", Kind::integers, List(), "", "Indices of particles that stay put.", particle_range},
        velocity(),
        lifespan(),
        has_surface ? size(0) : size()};
    return shared(extended(extended(std::move(schema), grouped("birth", birth)), appearance(), check_body));
}

std::shared_ptr<const Schema> own_type(Schema schema) {
    if (std::ranges::count(Generator::types(), schema.name, &Schema::name) > 0) schema.name.insert(0, "custom ");
    const Parameters birth{
        velocity(), {"mass", Kind::real, 1, "kg", "Of a particle.", not_negative}, size(), lifespan()};
    return shared(extended(extended(std::move(schema), grouped("birth", birth)), appearance()));
}

Schema shape_type(std::string_view name, std::string help, const Parameters& more) {
    Schema schema = *find_schema(Shape::types(), "shape", name);
    std::erase_if(schema.parameters, [](const Parameter& parameter) { return parameter.name == "hollow"; });
    // The type's own parameters come first, as its formula's arguments.
    schema.parameters.insert(schema.parameters.end() - 1, more.begin(), more.end());
    schema.help = std::move(help);
    return schema;
}

}  // namespace

const Schemas& Generator::types() {
    static const Schemas types = [] {
        const Parameter position{"position", Kind::vector, {0, 0, 0}, "m", "Its middle."};
        const Parameter total_mass{"total_mass", Kind::real, 1, "kg", "Shared equally.", positive};
        const Parameter damping{"damping", Kind::real, 0, "N s/m", "Along each spring.", not_negative, "springs"};
        const Parameter stiffnesses = rows_of(1,
                                              {"stiffness",
                                               Kind::reals,
                                               {1000, 500, 100},
                                               "N/m",
                                               "Of the structural, shear and bend springs.",
                                               not_negative,
                                               "springs"},
                                              3);
        const Range side{2, limits::particles};
        const auto falloff = [](double most) {
            return Parameter{"falloff",   Kind::real, 0, "", "Density falls as distance to this power. 0 is even.",
                             {-100, most}};
        };
        return Schemas{
            random_type({"hose",
                         "Emits from a point.",
                         {position,
                          {"position_randomness", Kind::real, 0, "m", "Plus or minus, on each axis.", not_negative}}}),
            random_type(
                {"ring",
                 "Emits from a flat circle that can grow, and draws the ground under it.",
                 {position,
                  {"radius", Kind::real, 1, "m", "At time 0.", not_negative},
                  {"growth", Kind::real, 0, "m/s", "Of the radius."},
                  {"position_randomness", Kind::real, 0, "m", "The width of the horizontal scatter.", not_negative},
                  {"ground", Kind::real, 10, "m", "Half the side of the ground; 0 for none.", not_negative,
                   "ground"}}}),
            random_type(shape_type("plane", "Emits evenly from a square.",
                                   {{"extent", Kind::real, 1, "m", "Half the side of the square.", not_negative}})),
            random_type(shape_type("sphere", "Emits evenly within a ball.", {falloff(2.9)})),
            random_type(shape_type("box", "Emits evenly within a box.", {})),
            random_type(shape_type("disc", "Emits evenly within a disc.", {falloff(1.9)})),
            body_type(
                {"points",
                 "Particles that you list, or that a CSV or PLY file does.",
                 {rows_of(3, {"positions", Kind::reals, List(), "m", "One for each particle."}),
                  rows_of(3, {"velocities", Kind::reals, {}, "m/s", "One for each particle, added to `velocity`."}),
                  {"mass", Kind::real, {}, "kg", "Of each particle. 1 if nothing else is set.", not_negative},
                  {"masses", Kind::reals, {}, "kg", "One for each particle.", not_negative},
                  {"total_mass", Kind::real, {}, "kg", "Shared equally.", not_negative},
                  rows_of(3, {"colors", Kind::reals, {}, "", "One for each particle, in place of `color`.", fraction}),
                  {"sizes", Kind::reals, {}, "m", "A radius for each particle.", not_negative},
                  {"file", Kind::path, "", "", "A table of text or a .ply file that gives these lists."},
                  {"columns", Kind::texts, "", "",
                   "Names for the file's columns, in order; \"\" skips one. Unset: its own names."}},
                 check_points}),
            body_type({"chain",
                       "A line of particles joined by springs.",
                       {{"start", Kind::vector, {0, 0, 0}, "m", "The first particle."},
                        {"end", Kind::vector, {1, 0, 0}, "m", "The last particle."},
                        {"resolution", Kind::integer, 10, "", "The number of particles.", side},
                        total_mass,
                        {"stiffness", Kind::real, 1000, "N/m", "Of each spring.", not_negative, "springs"},
                        damping}}),
            body_type(
                {"cloth",
                 "A sheet of springs. The particle at (i, j) has index j * nu + i.",
                 {{"origin", Kind::vector, {0, 0, 0}, "m", "The first corner."},
                  {"u", Kind::vector, {1, 0, 0}, "m", "The edge along i."},
                  {"v", Kind::vector, {0, 0, 1}, "m", "The edge along j."},
                  rows_of(1, {"resolution", Kind::integers, List({16, 16}), "", "Particles along u and v.", side}, 2),
                  total_mass,
                  stiffnesses,
                  damping}}),
            body_type(
                {"jelly",
                 "A block of springs. The particle at (i, j, k) has index (k * nv + j) * nu + i.",
                 {{"origin", Kind::vector, {0, 0, 0}, "m", "The first corner."},
                  {"u", Kind::vector, {1, 0, 0}, "m", "The edge along i."},
                  {"v", Kind::vector, {0, 1, 0}, "m", "The edge along j."},
                  {"w", Kind::vector, {0, 0, 1}, "m", "The edge along k."},
                  rows_of(1, {"resolution", Kind::integers, {5, 5, 5}, "", "Particles along u, v and w.", side}, 3),
                  total_mass,
                  stiffnesses,
                  damping}}),
        };
    }();
    return types;
}

Generator::Generator(std::string_view type, const Assignments& values)
    : Settings(find_schema(types(), "generator", type), values) {}

Generator::Generator(Schema schema, const Assignments& values)
    : Settings(own_type(std::move(schema)), values), is_own_(true) {}

Generator::Generator() : Generator(Schema{"custom", "A generator defined in code.", {}}) {}

Generator::Generator(const Generator& own, const std::type_info& known_class, Copier copy) : Generator(own) {
    // A copy constructor written by hand passes the whole subclass to its base, and so comes back here.
    thread_local const Generator* being_copied = nullptr;
    if (being_copied == &own) return;
    if (!is_own_)
        throw InputError("a generator with an emit() of its own cannot also be the built-in '" + type() + "'");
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
    if (running != nullptr && running->own_ == own_) copy.running_ = running->running_;
    return copy;
}

NewParticles Generator::emit(double t, double h) {
    if (!own_) throw InputError("the generator '" + type() + "' has no emit()");
    if (running_.use_count() != 1) running_ = copy_(running_ ? *running_ : *own_);
    static_cast<Settings&>(*running_) = *this;
    return running_->emit(t, h);
}

bool Generator::is_body() const { return !is_own_ && schema().find("rate") == nullptr; }

std::size_t Generator::initial_count() const {
    if (is_body()) return body_size(*this);
    return !is_own_ && has("count") ? integer("count") : 0;
}

double Generator::rate() const {
    if (is_own_ || is_body() || has("count") || follows_course()) return 0;
    return has("rate") ? real("rate") : default_rate;
}

bool Generator::follows_course() const { return !is_own_ && !is_body() && has("desired_num_particles"); }

bool Generator::needs_loading() const {
    if (type() != "points" || text("file").empty()) return false;
    if (!source) return list("positions").rows() == 0;
    const Settings& then = source->as_read;
    return get("file") != then.get("file") || get("columns") != then.get("columns");
}

}  // namespace motes
