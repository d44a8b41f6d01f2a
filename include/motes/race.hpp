#pragma once

#include "motes/scene.hpp"

namespace motes {

/// The same particles under several integrators at once.
struct Race {
    IntegratorChoices integrators = {};  ///< None for no race.
    bool equal_work =
        false;  ///< Equal force evaluations, by more substeps for cheaper methods, instead of equal steps.
    bool side_by_side = false;  ///< A pane for each, instead of one picture.

    /// A copy of all the scene's systems for each integrator in turn, coloured by integrator. With or without a
    /// race, integrators that share a name or a colour are told apart.
    Scene applied_to(Scene scene) const;
    std::size_t runners() const { return integrators.empty() ? 1 : integrators.size(); }
    std::size_t panes() const { return side_by_side ? runners() : 1; }
    bool operator==(const Race&) const = default;
};

}  // namespace motes
