#include "motes/race.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "analysis/hardness.hpp"
#include "integrators/roster.hpp"
#include "motes/limits.hpp"

namespace motes {

Scene Race::applied_to(Scene scene) const {
    if (integrators.empty()) {
        Roster roster(scene);
        for (System& system : scene.systems) system.integrator = roster.add(system.integrator);
        return scene;
    }
    const std::vector<Integrator> entrants = integrators.in(scene);
    const std::vector<System> originals = std::exchange(scene.systems, {});
    for (const Integrator& integrator : entrants) {
        for (std::size_t i = 0; i < originals.size(); ++i) {
            System& system = scene.systems.emplace_back(originals[i]);
            system.integrator = integrator;
            if (!system.keys().stream) system.set("stream", i);
        }
    }
    for (std::size_t i = 0; i < originals.size() && equal_work; ++i) {
        // An adaptive or implicit method decides its own work.
        std::vector<System*> fixed;
        std::size_t work = 1;
        for (std::size_t runner = i; runner < scene.systems.size(); runner += originals.size()) {
            const Integrator::Method method = scene.systems[runner].integrator.method;
            if (method == Integrator::Method::adaptive || method == Integrator::Method::implicit) continue;
            fixed.push_back(&scene.systems[runner]);
            work = std::lcm(work, fixed.back()->evaluations_per_step());
        }
        // Unless a number is given, the most demanding runner sets the work for all.
        std::size_t multiple = 1;
        const std::size_t for_hardness = substeps_for_full_hardness(originals[i], scene.keys().dt);
        for (const System* system : fixed) {
            const std::size_t needed = system->substeps(scene);
            const auto multiple_for = [&](std::size_t substeps) {
                return std::min((substeps * system->evaluations_per_step() + work - 1) / work, limits::substeps / work);
            };
            const bool given = system->keys().substeps.get_if<double>() != nullptr;
            multiple = std::max({multiple, given ? needed : multiple_for(needed), multiple_for(for_hardness)});
        }
        for (System* system : fixed) system->set("substeps", multiple * work / system->evaluations_per_step());
    }
    scene.view.set("color_by", "integrator");
    return scene;
}

}  // namespace motes
