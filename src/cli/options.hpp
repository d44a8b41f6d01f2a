#pragma once

#include "motes/export.hpp"
#include "motes/run.hpp"
#include "motes/viewer.hpp"

namespace motes::cli {

/// The command line, parsed.
struct Options {
    std::string command;  ///< Empty for the viewer.
    std::string scene;
    Assignments scene_overrides;
    Assignments view_overrides;
    std::optional<std::string> integrator;
    double scale = 1;

    std::optional<double> until;
    std::optional<std::int64_t> steps;
    std::int64_t every = 0;
    std::string out;
    ExportOptions exporting;
    std::optional<double> frame_rate;
    bool stats = false;

    BackendChoice backend = BackendChoice::automatic;
    std::string device;
    int threads = 0;
    std::optional<std::array<int, 2>> size;
    bool paused = false;
    bool no_panel = false;
    bool plots = false;
    std::string state_file;
    Race race;

    bool json = false;
    std::string csv;
    std::string plot;
    bool toml = false;
    bool reference = false;
    bool devices = false;

    /// Applies the overrides.
    void adjust(Scene& scene) const;
};

/// Empty once it has printed help or the version. Throws InputError.
std::optional<Options> parse(Texts arguments);

}  // namespace motes::cli
