#pragma once

#include <future>

#include "motes/race.hpp"
#include "viewer/document.hpp"
#include "viewer/host_thread.hpp"

namespace motes {

/// How the run of a checkpoint goes on; empty for any other scene.
Resume resume_of(const LoadedScene& loaded);

/// A scene on its way to the window. It is read and then started on other threads, while the old one runs on.
struct Opening {
    using Start = std::function<std::unique_ptr<HostThread>(const Scene&, Resume)>;

    Opening(const std::string& path_or_name, bool is_reload, std::function<void(Scene&)> options, Race race);

    /// Goes on as far as it can without waiting, and returns whether the scene has started. Throws if it cannot.
    bool advance(const Start& start);

    std::string name;
    bool is_reload;
    Race race;
    Texts notes;
    std::optional<Document> document;
    std::unique_ptr<HostThread> host_thread;

private:
    std::function<void(Scene&)> options_;
    Document::Stamp stamp_;
    std::future<LoadedScene> reading_;
};

}  // namespace motes
