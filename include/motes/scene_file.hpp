#pragma once

#include <filesystem>

#include "motes/simulation.hpp"

/// Reading and writing scenes. Every InputError from here starts with "FILE:LINE: ". No scene can run code.
namespace motes {

/// Where the run in a checkpoint stands.
struct SavedRun {
    double time = 0;
    std::int64_t steps = 0;
    /// For LoadedScene::start(). Reads the particles from the file as it was opened.
    std::function<Simulation(Scene wanted, const SimulationOptions&)> resume;
};

struct LoadedScene {
    Scene scene;
    std::filesystem::path path;        ///< Empty for a built-in scene.
    Texts notes;                       ///< What a user should know, such as text left unread.
    std::optional<SavedRun> run = {};  ///< Of a checkpoint.

    /// A run of `wanted`, which is `scene` or a changed copy. It starts at time 0; or where a checkpoint stands, with
    /// the changes as an edit at that time.
    Simulation start(Scene wanted, const SimulationOptions& options = {}) const;
};

/// A `.toml` file, a file in the MIT 6.837 format, a checkpoint, or a built-in scene by name.
LoadedScene load_scene(const std::string& path_or_name);

/// `path` names the text in messages, and is what relative paths in it start from.
Scene parse_toml(std::string_view text, const std::filesystem::path& path = "scene.toml", Texts* notes = nullptr);
Scene parse_course(std::string_view text, const std::filesystem::path& path = "scene.txt", Texts* notes = nullptr);

/// Leaves out what has its default value. Paths are relative to `folder`, or absolute if that is empty.
std::string to_toml(const Scene& scene, const std::filesystem::path& folder = ".");
/// Replaces the file only once the new one is complete.
void save_scene(const Scene& scene, const std::filesystem::path& path);

/// Native scenes go by their bare names, and those in the course format end in ".txt".
Texts built_in_scenes();

/// Fills the lists of a `points` generator from its `file`, if it has one, and returns what a user should know. Lists
/// that were set by hand stay, unless `positions` is one of them and the file is new to it.
Texts load_points(Generator& points);
/// Sentences on what it takes from its file. Empty if it has none.
Texts describe_points(const Generator& points);

}  // namespace motes
