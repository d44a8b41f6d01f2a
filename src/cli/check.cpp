#include <fmt/format.h>

#include "cli/commands.hpp"
#include "engine/float_fit.hpp"
#include "engine/outlook.hpp"
#include "engine/stability.hpp"

namespace motes::cli {
namespace {

std::string emission_of(const Generator& generator) {
    if (generator.follows_course()) {
        const std::size_t desired = *generator.keys<EmissionKeys>().desired_num_particles;
        return fmt::format("about {} at a time, by the course's rule", desired);
    }
    return generator.is_body() || generator.keys<EmissionKeys>().count
               ? fmt::format("{} at the start", generator.initial_count())
               : fmt::format("{} a second", generator.rate());
}

}  // namespace

void check(const Options& options) {
    const LoadedScene loaded = open_scene(options);
    const Scene& scene = loaded.scene;
    // The text may be sent to any folder, so its paths are absolute.
    if (options.toml) return fmt::print("{}", to_toml(scene, ""));
    check_float_fit(scene);
    const std::size_t saved_particles = loaded.run ? loaded.start(scene, {.keeps_past = false}).particle_count() : 0;
    fmt::print("{}: {} system{}, dt {}, {}\n", options.scene, scene.systems.size(),
               scene.systems.size() == 1 ? "" : "s", scene.keys().dt, scene.keys().precision);
    if (loaded.run) {
        fmt::print("a checkpoint at t = {}, step {}, with {} particles\n", loaded.run->time, loaded.run->steps,
                   saved_particles);
    }
    for (std::size_t i = 0; i < scene.systems.size(); ++i) {
        const System& system = scene.systems[i];
        const std::size_t substeps = system.substeps(scene);
        fmt::print("system {}: {}{}\n", i, system.integrator.name,
                   substeps > 1 ? fmt::format(", {} substeps", substeps) : "");
        for (const Generator& generator : system.generators) {
            fmt::print("  generator {}: {}\n", generator.type(), emission_of(generator));
            for (const std::string& sentence : describe_points(generator)) fmt::print("    {}\n", sentence);
        }
        for (const Force& force : system.forces) fmt::print("  force {}\n", force->type());
        for (const Collider& collider : system.colliders) fmt::print("  collider {}\n", collider.type());
        for (const Constraint& constraint : system.constraints) fmt::print("  constraint {}\n", constraint.type());
        for (const std::string& line : shown_of(demands_of(system, outlook_at_start(system, scene.keys().dt))))
            fmt::print("  {}\n", line);
        if (const std::string stability = describe_stability(scene, system, substeps); !stability.empty())
            fmt::print("  {}\n", stability);
    }
}

}  // namespace motes::cli
