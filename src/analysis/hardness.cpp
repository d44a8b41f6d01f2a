#include "analysis/hardness.hpp"

#include <algorithm>

#include "engine/outlook.hpp"
#include "engine/plan.hpp"

namespace motes {

bool particles_meet(const System& system) { return combined_traits(forces_of(system)).meets; }

std::size_t substeps_for_full_hardness(const System& system, double dt) {
    if (!particles_meet(system)) return 1;
    Outlook outlook = outlook_at_start(system, dt);
    const auto demands_at = [&](double substep) {
        outlook.substep = substep;
        return demands_of(system, outlook);
    };
    const std::vector<Demand> full = demands_at(0);
    const auto are_enough = [&](std::size_t substeps) {
        const auto hardness = [](const Demand& demand) { return demand.fastest.omega_squared; };
        return std::ranges::equal(demands_at(dt / static_cast<double>(substeps)), full, {}, hardness, hardness);
    };
    std::size_t low = 0;
    std::size_t high = limits::substeps;
    while (high - low > 1) (are_enough((low + high) / 2) ? high : low) = (low + high) / 2;
    return high;
}

bool is_softened(const System& system, double dt) {
    const Value given = system.keys().substeps;
    const auto* number = given.get_if<double>();
    return number != nullptr && *number < static_cast<double>(substeps_for_full_hardness(system, dt));
}

}  // namespace motes
