#pragma once

#include "motes/backend_choice.hpp"
#include "motes/image.hpp"
#include "motes/race.hpp"
#include "motes/run.hpp"
#include "motes/scene_file.hpp"

/// Windows and pictures. These need the target motes::viewer.
namespace motes {

struct ViewerOptions {
    int width = 1280;
    int height = 800;
    bool paused = false;
    bool panel = true;
    bool scene_list = false;  ///< Open the panel at the list of built-in scenes.
    bool plots = false;
    Race race = {};
    BackendChoice backend = BackendChoice::automatic;
    int threads = 0;
    std::optional<std::int64_t> pause_at_step = {};

    /// Applied to the first scene, and again whenever its file is read anew.
    std::function<void(Scene&)> adjust = {};
    /// Called several times a second. It may throw to close the window.
    std::function<void()> on_tick = {};
    /// Called as the window closes, with the seconds spent stepping.
    std::function<void(const Simulation&, double)> on_close = {};
    /// The window's state is kept in this file as JSON, for scripts and tests.
    std::filesystem::path state_file = {};
    std::string device = {};  ///< As in RenderOptions. Empty leaves the choice to the desktop.
};

/// Opens a window, and returns when it is closed. Throws RunError if there is no display.
void show(const LoadedScene& scene, const ViewerOptions& options = {});
inline void show(const Scene& scene, const ViewerOptions& options = {}) { show(LoadedScene{scene, {}, {}}, options); }

/// The simulation as it is now, in its scene's view. Needs no display.
Image render(const Simulation& simulation, int width = 1280, int height = 720);

struct RenderOptions {
    int width = 1280;
    int height = 720;
    Race race = {};
    BackendChoice backend = BackendChoice::automatic;
    int threads = 0;
    RunOptions run = {};  ///< Where to stop, and which steps to draw.
    /// Called at the end, with the seconds spent stepping.
    std::function<void(const Simulation&, double)> on_end = {};
    /// Called before the first step.
    std::function<void(const Simulation&)> on_start = {};
    const std::atomic<bool>* abandoned = nullptr;  ///< See SimulationOptions.
    /// A graphics device's number, or part of its name. Empty for the one in MOTES_DEVICE, or else the first card.
    std::string device = {};
    /// Called with the reason when the device fails at something, and the work goes on in another way.
    std::function<void(const std::string&)> on_fallback = {};
};

/// Runs a scene with its trails, and draws its frames. If a system halts, the others are drawn to the end, and then
/// this throws RunError.
void render(const Scene& scene, const RenderOptions& options, const std::function<void(const Image&)>& on_picture);

}  // namespace motes
