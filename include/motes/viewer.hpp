#pragma once

#include "motes/backend_choice.hpp"
#include "motes/compare.hpp"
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
    BackendChoice backend = BackendChoice::automatic;  ///< For a Simulation, `automatic` means as it was made.
    int threads = 0;
    std::optional<std::int64_t> pause_at_step = {};

    /// Called after each frame's steps, and so never while paused, nor while a rewound run replays what it did. It may
    /// emit, kill, set and edit, and Simulation::pointer() is where the mouse is in the scene.
    ///
    /// This and on_controls run on the caller's thread and never during a step, so they may share variables with each
    /// other and with forces. An exception from either pauses the run, and the window shows it.
    std::function<void(Simulation&)> on_frame = {};
    /// Draws Dear ImGui widgets in the panel, also while paused. It may change the simulation too.
    std::function<void(Simulation&)> on_controls = {};

    /// Applied to the first scene, and again whenever its file is read anew.
    std::function<void(Scene&)> adjust = {};
    /// Called several times a second, also during a step. It may throw to close the window.
    std::function<void()> on_tick = {};
    /// Called as the window closes, with the seconds spent stepping.
    std::function<void(const Simulation&, double)> on_close = {};
    /// The window's state is kept in this file as JSON, for scripts and tests.
    std::filesystem::path state_file = {};
    std::string device = {};  ///< As for gpu_backend(). Empty leaves the choice to the desktop.
};

/// Opens a window, and returns when it is closed. Throws RunError if there is no display.
void show(const LoadedScene& scene, const ViewerOptions& options = {});
inline void show(const Scene& scene, const ViewerOptions& options = {}) { show(LoadedScene{scene, {}, {}}, options); }
/// Goes on from where the simulation is. The callbacks get this very object, and however the window closes, it is left
/// as the window had it.
void show(Simulation& simulation, const ViewerOptions& options = {});

/// Each list has a row for each point, or one for all, or none.
struct PointStyle {
    std::vector<Vec3> colors = {};    ///< Red, green and blue from 0 to 1.
    std::vector<double> values = {};  ///< In place of `colors`: any quantity, to colour by.
    std::vector<double> sizes = {};   ///< Radii. With none, they suit the points' spacing.
};

/// A scene in which these points stand still. Where float could not tell them apart, they are moved and scaled, and the
/// scene's description says how. Throws InputError.
Scene scene_of_points(std::span<const Vec3> points, const PointStyle& style = {});
void show(std::span<const Vec3> points, const PointStyle& style = {}, const ViewerOptions& options = {});

struct RenderOptions {
    int width = 1280;
    int height = 720;
    Race race = {};                                    ///< Not for a Simulation, since a race starts at time 0.
    BackendChoice backend = BackendChoice::automatic;  ///< For a Simulation, `automatic` means as it was made.
    int threads = 0;
    RunOptions run = {};  ///< Where to stop, and which steps to draw.
    /// Frames in a second of film. Of this and `run.every`, one that is unset is chosen to keep the viewer's pace.
    std::optional<double> fps = {};
    /// Called at the end, with the seconds spent stepping.
    std::function<void(const Simulation&, double)> on_end = {};
    /// Called before the first step.
    std::function<void(const Simulation&)> on_start = {};
    const std::atomic<bool>* abandoned = nullptr;  ///< See SimulationOptions.
    std::string device = {};                       ///< As for gpu_backend().
    OnFallback on_fallback = {};
    /// Files that no picture may replace, besides the scene's own and those that it names.
    std::vector<std::filesystem::path> inputs = {};
    /// If this is set, an exception that stops the run keeps the film so far, and this is told where.
    std::function<void(const std::string&)> on_cut_short = {};
};

using OnPicture = std::function<void(const Image&)>;

/// Runs a scene with its trails, and draws its frames. Needs no display. If a system halts, the others are drawn to the
/// end, and then this throws RunError.
void render(const LoadedScene& scene, const RenderOptions& options, const OnPicture& on_picture);
inline void render(const Scene& scene, const RenderOptions& options, const OnPicture& on_picture) {
    render(LoadedScene{scene, {}, {}}, options, on_picture);
}
/// Goes on from where the simulation is, as run() does.
void render(Simulation& simulation, const RenderOptions& options, const OnPicture& on_picture);

/// The same, to a .png of the end, numbered ones such as "frame_%04d.png", an .mp4 or a .gif. An empty path writes
/// nothing. Returns the last picture.
Image render(const LoadedScene& scene, const std::filesystem::path& path, const RenderOptions& options = {});
inline Image render(const Scene& scene, const std::filesystem::path& path, const RenderOptions& options = {}) {
    return render(LoadedScene{scene, {}, {}}, path, options);
}
Image render(Simulation& simulation, const std::filesystem::path& path, const RenderOptions& options = {});

/// The simulation as it is now, in its scene's view. For trails, a copy replays the run, unless that was a long one.
Image render(const Simulation& simulation, int width = 1280, int height = 720, const std::string& device = {},
             const OnFallback& on_fallback = {});

/// A comparison's errors against step and against work, in the view's palette.
Image plot(const std::vector<Comparison>& rows, const View& view = View());

}  // namespace motes
