#include "motes/scene_keys.hpp"

#include "model/registry.hpp"

namespace motes {

constexpr Range seed_range{0, 4294967295.0};

void SceneKeys::describe(Table& table) {
    table.add(title, "title", "", "Shown in the panel.");
    table.add(description, "description", "", "What it shows, and what to try.");
    table.add(dt, "dt", "s", "The step.", positive);
    table.add(duration, "duration", "s", "Where `run`, `render` and `compare` stop unless told.", not_negative);
    table.add(seed, "seed", "", "Chooses the random values.", seed_range);
    table.choice(precision, "precision", {"double", "float"}, "Float is twice as fast, and the GPU needs it.");
}

void ViewKeys::describe(Table& table) {
    table.choice(look, "look", {"rich", "plain"}, "Glowing and lit, or the course's squares and lines.");
    table.add(camera, "camera", "m", "Where the camera is. Unset: it frames the particles.");
    table.add(target, "target", "m", "What it looks at.");
    table.direction(up, "up", "The top of the picture.");
    table.add(field_of_view, "field_of_view", "degrees", "From top to bottom.", {1, 150});
    table.add(height, "height", "m", "Set for a flat, orthographic view this tall.", positive);
    table.color(background, "background", "Of the rich look.");
    table.add(exposure, "exposure", "", "Multiplies all light before tone mapping.", positive);
    table.add(bloom, "bloom", "", "How much bright light glows.", {0, 4});
    table.add(grid, "grid", "", "Draw a grid on the ground.");
    table.add(axes, "axes", "", "Draw x in red, y in green and z in blue.");
    table.add(guides, "guides", "", "Draw regions and attractors.");
    table.choice(color_by, "color_by", {"particle", "integrator", "speed", "age", "density", "pressure", "neighbours"},
                 "What colour shows. The last three need a force between neighbours.");
    table.choice(color_map, "color_map", {"viridis", "inferno"}, "For colours that show a number.");
    table.choice(palette, "palette", {"classic", "safe"}, "Integrator colours. \"safe\" suits colour-blind viewers.");
    table.add(vectors, "vectors", "s^2", "Draw velocity times dt, and acceleration times this.", not_negative);
    table.add(motion_blur, "motion_blur", "", "Draw each particle as a line from its last position.");
    table.add(speed, "speed", "", "Simulated seconds in a real second.", positive);
    table.add(refresh, "refresh", "s", "Real time between steps, in place of `speed`.", {0, 3600});
}

void ViewKeys::check() const {
    if (camera && *camera == target) throw InputError("'camera' must not be at 'target'", "camera");
}

void SystemKeys::describe(Table& table) {
    table.add(name, "name", "", "Shown in the panel.");
    table.choice(substeps, "substeps", {"auto"},
                 "Parts of each step. \"auto\" takes as many as stability needs. Unset: 1, or as many as a chain, "
                 "cloth or jelly needs.",
                 {1, limits::substeps});
    table.add(tolerance, "tolerance", "", "The error of an rk45 step, or the relative residual of implicit_euler.",
              {1e-15, 0.5});
    table.add(conserve_energy, "conserve_energy", "", "Rescale speeds after each step to keep the starting energy.");
    table.add(stream, "stream", "", "Systems on one stream draw the same particles. Unset: the system's index.",
              seed_range);
    table.group("drawing", {.folded = true});
    table.choice(shape, "shape", {"soft", "sphere", "sprite", "none"}, "How the rich look draws a particle.");
    table.choice(blend, "blend", {"additive", "alpha"}, "Particles add their light, or cover what is behind.");
    table.add(brightness, "brightness", "", "Multiplies the light of each particle.", not_negative);
    table.add(drawn_size, "drawn_size", "", "Multiplies the size at which particles are drawn.", not_negative);
    table.add(trail, "trail", "s", "How long a trail lasts; inf keeps the whole path.", {0, forever});
    table.add(streak, "streak", "s", "Stretch each particle over its path in this time.", not_negative);
    table.path(sprite, "sprite", "A PNG sprite sheet. Unset: snowflakes.");
    table.add(sprite_grid, "sprite_grid", "", "The sheet's columns and rows.", {1, 256});
    table.add(spin, "spin", "rad/m", "A sprite turns by this as it travels.");
    table.add(sway, "sway", "", "A sprite swings sideways by this many radii as it turns.");
    table.choice(body, "body", {"auto", "springs", "surface", "none"},
                 "Draw springs by strain, or cloth and jelly as surfaces. \"auto\" prefers a surface.");
}

static const Schemas& sections() {
    static const Schemas types = types_of<Scene, View, System>();
    return types;
}

Section::Section(std::string_view name, const Assignments& values)
    : Settings(find_schema(sections(), "section", name), values) {}

}  // namespace motes
