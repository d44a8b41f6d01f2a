#pragma once

#include "motes/table.hpp"

namespace motes {

struct SceneKeys {
    static constexpr About about{"scene", "The top of a scene file."};

    std::string title = {};
    std::string description = {};
    double dt = 0.01;
    double duration = 10;
    Whole seed = 0;
    std::string precision = "double";

    void describe(Table& table);
};

struct ViewKeys {
    static constexpr About about{"view", "How the scene is first shown."};

    std::string look = "rich";
    Optional<Vec3> camera = {};
    Vec3 target = {0, 0, 0};
    Vec3 up = {0, 1, 0};
    double field_of_view = 30;
    Optional<double> height = {};
    Vec3 background = {0.035, 0.04, 0.06};
    double exposure = 1;
    double bloom = 0.3;
    bool grid = false;
    bool axes = false;
    bool guides = true;
    std::string color_by = "particle";
    std::string color_map = "viridis";
    std::string palette = "classic";
    Optional<double> vectors = {};
    bool motion_blur = false;
    double speed = 1;
    Optional<double> refresh = {};

    void describe(Table& table);
    void check() const;
};

struct SystemKeys {
    static constexpr About about{"system", "Particles that share their forces and an integrator."};

    std::string name = {};
    WholeOrWord substeps = {};
    double tolerance = 1e-8;
    bool conserve_energy = false;
    Optional<Whole> stream = {};
    std::string shape = "soft";
    std::string blend = "additive";
    double brightness = 1;
    double drawn_size = 1;
    double trail = 0;
    double streak = 0;
    std::string sprite = {};
    std::array<Whole, 2> sprite_grid = {1, 1};
    double spin = 0;
    double sway = 0;
    std::string body = "auto";

    void describe(Table& table);
};

/// The keys of the scene itself, of its view or of a system.
struct Section : Settings {
    Section(std::string_view name, const Assignments& values);
};

}  // namespace motes
