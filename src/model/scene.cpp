#include "motes/scene.hpp"

#include <cmath>

#include "model/tables.hpp"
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

}  // namespace

System::System(const Assignments& values) : Settings(system_schema(), values) {}
View::View(const Assignments& values) : Settings(view_schema(), values) {}
Scene::Scene(const Assignments& values) : Settings(scene_schema(), values) {}

void Scene::scale_particles(double factor) {
    for (System& system : systems) {
        bool scaled = false;
        for (Generator& generator : system.generators) {
            if (generator.is_body() || generator.is_own()) continue;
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
