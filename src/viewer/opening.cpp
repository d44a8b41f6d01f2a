#include "viewer/opening.hpp"

namespace motes {

Resume resume_of(const LoadedScene& loaded) {
    if (!loaded.run) return {};
    return [loaded](const Scene& scene, const SimulationOptions& options) { return loaded.start(scene, options); };
}

Opening::Opening(const std::string& path_or_name, bool is_reload, std::function<void(Scene&)> options, Race race)
    : name(std::filesystem::path(path_or_name).filename()),
      is_reload(is_reload),
      race(std::move(race)),
      options_(std::move(options)),
      stamp_(Document::stamp_of(path_or_name)) {
    // Reading cannot be cut short, and shares nothing with the window, so nothing waits for its thread.
    std::packaged_task<LoadedScene()> read([path_or_name] { return load_scene(path_or_name); });
    reading_ = read.get_future();
    std::thread(std::move(read)).detach();
}

bool Opening::advance(const Start& start) {
    if (!host_thread) {
        if (reading_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
        const LoadedScene loaded = reading_.get();
        notes = loaded.notes;
        document.emplace(loaded, options_, stamp_);
        host_thread = start(race.applied_to(document->scene()), race.integrators.empty() ? resume_of(loaded) : nullptr);
    }
    host_thread->collect();
    return host_thread->has_started();
}

}  // namespace motes
