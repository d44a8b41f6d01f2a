#include "motes/scene_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/checkpoint.hpp"
#include "motes/limits.hpp"
#include "platform/embedded.hpp"

namespace motes {
namespace {

namespace fs = std::filesystem;

LoadedScene parse(std::string_view text, const fs::path& path) {
    // From a pipe, whose first bytes nobody could look at before.
    if (text.starts_with(CheckpointHeader::our_magic)) return open_checkpoint(std::string(text), path);
    LoadedScene loaded;
    loaded.scene =
        extension_of(path) == ".toml" ? parse_toml(text, path, &loaded.notes) : parse_course(text, path, &loaded.notes);
    return loaded;
}

}  // namespace

Simulation LoadedScene::start(Scene wanted, const SimulationOptions& options) const {
    return run ? run->resume(std::move(wanted), options) : Simulation(std::move(wanted), options);
}

Texts built_in_scenes() {
    Texts names;
    for (const auto& file : embedded_scenes()) {
        const fs::path path = file.first;
        names.push_back(path.extension() == ".toml" ? path.stem() : path);
    }
    std::stable_partition(names.begin(), names.end(), [](const std::string& name) { return !name.ends_with(".txt"); });
    return names;
}

LoadedScene load_scene(const std::string& path_or_name) {
    const fs::path path = path_or_name;
    std::error_code ignored;
    if (!fs::exists(path, ignored) || fs::is_directory(path, ignored)) {
        const std::string file = path.has_extension() ? path_or_name : path_or_name + ".toml";
        const Texts names = built_in_scenes();
        if (std::ranges::count(names, path_or_name) > 0) return parse(embedded_scenes().at(file), file);
        if (!fs::exists(path, ignored) && !path.has_parent_path() && !path.has_extension()) {
            throw InputError(fmt::format("{}: no such file, and an {}", path_or_name,
                                         unknown_word("built-in scene", path_or_name, names).what()));
        }
    }
    LoadedScene loaded =
        is_checkpoint(path) ? open_checkpoint(path) : parse(read_file(path, limits::scene_file_bytes), path);
    loaded.path = path;
    return loaded;
}

void save_scene(const Scene& scene, const fs::path& path) {
    if (extension_of(path) != ".toml")
        throw InputError(fmt::format("{}: a scene is saved as a .toml file", path.string()));
    const std::string text = to_toml(scene, fs::absolute(path).parent_path());
    if (text.size() > limits::scene_file_bytes) {
        throw InputError(fmt::format(
            "{}: the scene would be over the limit of {} MiB, and not open again; keep its points in a file",
            path.string(), limits::scene_file_bytes >> 20U));
    }
    write_file(path, text);
}

}  // namespace motes
