#pragma once

#include "generators/appearance.hpp"
#include "motes/particles.hpp"

namespace motes {

/// How the particles of a system look: a row for each generator, and a last one for every index past those.
struct AppearanceTable {
    std::vector<Appearance> rows;

    explicit AppearanceTable(const System& system) {
        for (std::size_t i = 0; i <= system.generators.size(); ++i) rows.push_back(appearance_of(system, i));
    }
    glm::vec3 color_of(std::uint32_t style, double age, double lifespan) const {
        return rows[std::min<std::size_t>(generator_of(style), rows.size() - 1)].color_of(style, age, lifespan);
    }
};

}  // namespace motes
