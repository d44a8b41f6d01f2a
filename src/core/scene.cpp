#include "motes/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "core/bodies.hpp"
#include "core/periodic_box.hpp"
#include "core/plan.hpp"
#include "core/stability.hpp"
#include "core/tables.hpp"
#include "motes/limits.hpp"

namespace motes {
namespace {

constexpr Range seed_range{0, 4294967295.0};

std::shared_ptr<const Schema> system_schema() {
    static const auto schema = shared(extended(
        {"system",
         "Particles that share their forces and an integrator.",
         {{"name", Kind::text, "", "", "Shown in the panel."},
          {"substeps",
           Kind::integer,
           {},
           "",
           "Parts of each step. \"auto\" takes as many as stability needs. Unset: 1, or as many as a chain, cloth or "
           "jelly needs.",
           {1, limits::substeps},
           "",
           {"auto"}},
          {"tolerance",
           Kind::real,
           1e-8,
           "",
           "The error of an rk45 step, or the relative residual of implicit_euler.",
           {1e-15, 0.5}},
          {"conserve_energy", Kind::flag, false, "", "Rescale speeds after each step to keep the starting energy."},
          {"stream",
           Kind::integer,
           {},
           "",
           "Systems on one stream draw the same particles. Unset: the system's index.",
           seed_range}}},
        grouped(
            "drawing",
            {choice("shape", {"soft", "sphere", "sprite", "none"}, "How the rich look draws a particle."),
             choice("blend", {"additive", "alpha"}, "Particles add their light, or cover what is behind."),
             {"brightness", Kind::real, 1, "", "Multiplies the light of each particle.", not_negative},
             {"drawn_size", Kind::real, 1, "", "Multiplies the size at which particles are drawn.", not_negative},
             {"trail", Kind::real, 0, "s", "How long a trail lasts; inf keeps the whole path.", {0, forever}},
             {"streak", Kind::real, 0, "s", "Stretch each particle over its path in this time.", not_negative},
             {"sprite", Kind::path, "", "", "A PNG sprite sheet. Unset: snowflakes."},
             rows_of(1, {"sprite_grid", Kind::integers, List({1, 1}), "", "The sheet's columns and rows.", {1, 256}},
                     2),
             {"spin", Kind::real, 0, "rad/m", "A sprite turns by this as it travels."},
             {"sway", Kind::real, 0, "", "A sprite swings sideways by this many radii as it turns."},
             choice("body", {"auto", "springs", "surface", "none"},
                    "Draw springs by strain, or cloth and jelly as surfaces. \"auto\" prefers a surface.")})));
    return schema;
}

std::shared_ptr<const Schema> view_schema() {
    static const auto schema = shared(
        {"view",
         "How the scene is first shown.",
         {choice("look", {"rich", "plain"}, "Glowing and lit, or the course's squares and lines."),
          {"camera", Kind::vector, {}, "m", "Where the camera is. Unset: it frames the particles."},
          {"target", Kind::vector, {0, 0, 0}, "m", "What it looks at."},
          {"up", Kind::direction, {0, 1, 0}, "", "The top of the picture."},
          {"field_of_view", Kind::real, 30, "degrees", "From top to bottom.", {1, 150}},
          {"height", Kind::real, {}, "m", "Set for a flat, orthographic view this tall.", positive},
          {"background", Kind::color, {0.035, 0.04, 0.06}, "", "Of the rich look.", fraction},
          {"exposure", Kind::real, 1, "", "Multiplies all light before tone mapping.", positive},
          {"bloom", Kind::real, 0.3, "", "How much bright light glows.", {0, 4}},
          {"grid", Kind::flag, false, "", "Draw a grid on the ground."},
          {"axes", Kind::flag, false, "", "Draw x in red, y in green and z in blue."},
          {"guides", Kind::flag, true, "", "Draw regions and attractors."},
          choice("color_by", {"particle", "integrator", "speed", "age"}, "What colour shows."),
          choice("color_map", {"viridis", "inferno"}, "For speed and age."),
          choice("palette", {"classic", "safe"}, "Integrator colours. \"safe\" suits colour-blind viewers."),
          {"vectors", Kind::real, {}, "s^2", "Draw velocity times dt, and acceleration times this.", not_negative},
          {"motion_blur", Kind::flag, false, "", "Draw each particle as a line from its last position."},
          {"speed", Kind::real, 1, "", "Simulated seconds in a real second.", positive},
          {"refresh", Kind::real, {}, "s", "Real time between steps, in place of `speed`.", {0, 3600}}},
         [](const Settings& view) {
             if (view.has("camera") && view.vector("camera") == view.vector("target")) {
                 throw InputError("'camera' must not be at 'target'", "camera");
             }
         }});
    return schema;
}

std::shared_ptr<const Schema> scene_schema() {
    static const auto schema = shared(
        {"scene",
         "The top of a scene file.",
         {{"title", Kind::text, "", "", "Shown in the panel."},
          {"description", Kind::text, "", "", "What it shows, and what to try."},
          {"dt", Kind::real, 0.01, "s", "The step.", positive},
          {"duration", Kind::real, 10, "s", "Where `run`, `render` and `compare` stop unless told.", not_negative},
          {"seed", Kind::integer, 0, "", "Chooses the random values.", seed_range},
          choice("precision", {"double", "float"}, "Float is twice as fast, and the GPU needs it.")}});
    return schema;
}

void check_generator(const Generator& generator) {
    if (generator.needs_loading())
        throw InputError("'file' has not been read with these keys: set 'file' again, or call load_points()", "file");
    if (generator.source) refuse_overruled(generator, lists_set_by_hand(generator));
    generator.check();
}

void check_spring_ends(const System& system) {
    std::size_t count = 0;
    for (const Generator& generator : system.generators) {
        if (generator.rate() > 0 || generator.follows_course()) return;
        count += generator.initial_count();
    }
    if (count > limits::particles) {
        throw InputError(fmt::format("the system has {} particles; the limit is {}", count, limits::particles));
    }
    for (const Force& force : system.forces) {
        if (force->type() != "springs") continue;
        for (const double id : force->list("pairs").numbers()) {
            if (id < static_cast<double>(count)) continue;
            throw InputError(fmt::format("'pairs' names id {}, but the system has {} particles", id, count), "pairs");
        }
    }
}

void check_test_particles(const System& system) {
    const auto needs_mass = std::ranges::find_if(system.forces, [](const Force& f) { return f->traits().needs_mass; });
    if (needs_mass == system.forces.end()) return;
    for (const Generator& generator : system.generators) {
        for (const char* key : {"mass", "masses", "total_mass"}) {
            if (generator.schema().find(key) == nullptr || key_overruling(generator, key) != nullptr) continue;
            const List* each = generator.get(key).get_if<List>();
            if (each != nullptr ? std::ranges::count(each->numbers(), 0.0) == 0 : generator.get(key) != Value(0))
                continue;
            throw InputError(fmt::format("'{}' makes a particle of mass 0, but the force '{}' divides by the mass", key,
                                         (*needs_mass)->type()),
                             key);
        }
    }
}

void check_conservable(const System& system) {
    for (const Force& force : forces_of(system)) {
        const ForceTraits traits = traits_of(*force);
        if (traits.has_potential && !traits.dissipates) continue;
        throw InputError(fmt::format("'conserve_energy' needs forces that keep energy, but '{}' {}", force->type(),
                                     traits.has_potential ? "is damped or moves" : "has no potential"),
                         "conserve_energy");
    }
}

}  // namespace

System::System(const Assignments& values) : Settings(system_schema(), values) {}
View::View(const Assignments& values) : Settings(view_schema(), values) {}
Scene::Scene(const Assignments& values) : Settings(scene_schema(), values) {}

void System::validate() const {
    if (generators.size() > limits::generators) {
        throw InputError(fmt::format("a system takes at most {} generators", limits::generators));
    }
    const std::size_t stages = integrator.tableau.stages.size();
    if (integrator.method != Integrator::Method::implicit && (stages == 0 || stages > Tableau::max_stages)) {
        throw InputError(fmt::format("an integrator needs 1 to {} stages", Tableau::max_stages), "integrator");
    }
    for (const Generator& generator : generators) check_generator(generator);
    for (const Collider& collider : colliders) collider.check();
    for (const Constraint& constraint : constraints) constraint.check();
    for (const Force& force : forces) {
        force->check();
        if (force->region) force->region->check();
        if (force->exclude) force->exclude->check();
    }
    if (std::ranges::any_of(generators, &Generator::follows_course) &&
        std::ranges::any_of(generators, [](const Generator& generator) { return generator.rate() > 0; })) {
        throw InputError("one system cannot mix 'rate' with 'desired_num_particles'", "desired_num_particles");
    }
    check_spring_ends(*this);
    check_test_particles(*this);
    check_wrapped_bodies(*this);
    if (flag("conserve_energy")) check_conservable(*this);
}

Texts System::notes() const {
    if (integrator.order_with_velocity == integrator.order) return {};
    Texts notes;
    for (const Force& force : forces_of(*this)) {
        if (!force->traits().reads_velocity) continue;
        if (is_built_in(*force)) {
            return {
                fmt::format("{} cannot keep order {} here, because a force depends on velocity: it falls to order {}",
                            integrator.name, integrator.order, integrator.order_with_velocity)};
        }
        // A user's force is only assumed to read velocity, until it says otherwise.
        notes = {fmt::format("{} keeps order {} only if the force '{}' does not depend on velocity", integrator.name,
                             integrator.order, force->type())};
    }
    return notes;
}

std::size_t System::evaluations_per_step() const {
    return std::max<std::size_t>(tableau_for(integrator, combined_traits(forces_of(*this))).stages.size(), 1);
}

std::size_t System::substeps(const Scene& scene) const {
    if (!has("substeps")) return default_substeps(scene, *this);
    return get("substeps") == Value("auto") ? automatic_substeps(*this, scene.real("dt")) : integer("substeps");
}

std::size_t System::substeps(double dt) const { return substeps(Scene({{"dt", dt}})); }

void Scene::validate() const {
    if (systems.size() > limits::systems)
        throw InputError(fmt::format("a scene takes at most {} systems", limits::systems));
    view.check();
    for (const System& system : systems) system.validate();
}

void Scene::scale_particles(double factor) {
    for (System& system : systems) {
        bool scaled = false;
        for (Generator& generator : system.generators) {
            if (generator.is_body()) continue;
            scaled = true;
            const char* key = generator.follows_course() ? "desired_num_particles"
                              : generator.has("count")   ? "count"
                                                         : "";
            if (*key == '\0') {
                generator.set("rate", generator.rate() * factor);
            } else {
                generator.set(key, std::ceil(generator.real(key) * factor));
            }
        }
        if (scaled && factor > 1) system.set("drawn_size", system.real("drawn_size") / std::sqrt(factor));
    }
}

}  // namespace motes
