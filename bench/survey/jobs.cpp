// The survey's jobs through the public C++ headers: motes_jobs JOB SCENE [ARGUMENT]. Prints one line of JSON.
#include <fmt/format.h>

#include "motes/motes.hpp"
#include "motes/viewer.hpp"
#include "platform/pace.hpp"

namespace motes {
namespace {

struct Outcome {
    double seconds;
    std::uint64_t hash = 0;
};

Outcome start(const std::string& path, const std::string& /*argument*/) {
    const Stopwatch stopwatch;
    const Simulation simulation(load_scene(path).scene);
    return {stopwatch.seconds(), simulation.hash()};
}

Outcome step(const std::string& path, const std::string& steps) {
    Simulation simulation(load_scene(path).scene);
    const Stopwatch stopwatch;
    simulation.step(std::stoi(steps));
    return {stopwatch.seconds(), simulation.hash()};
}

Outcome write(const std::string& path, const std::string& out) {
    const Simulation simulation(load_scene(path).scene);
    const Stopwatch stopwatch;
    const auto exporter = open_exporter(out);
    exporter->add(simulation);
    exporter->finish();
    return {stopwatch.seconds()};
}

Outcome step_back(const std::string& path, const std::string& steps) {
    Timeline timeline(load_scene(path).scene);
    timeline.step(std::stoi(steps));
    const Stopwatch stopwatch;
    timeline.seek(timeline.end() - 1);
    return {stopwatch.seconds(), timeline.simulation().hash()};
}

/// The first picture compiles the shaders, and is not counted.
Outcome draw(const std::string& path, const std::string& frames) {
    std::optional<Stopwatch> stopwatch;
    double seconds = 0;
    render(load_scene(path).scene, {.run = {.steps = std::stoi(frames), .every = 1}}, [&](const Image&) {
        if (!stopwatch) stopwatch.emplace();
        seconds = stopwatch->seconds();
    });
    return {seconds};
}

}  // namespace
}  // namespace motes

int main(int argc, char** argv) {
    using namespace motes;
    try {
        const std::map<std::string, Outcome (*)(const std::string&, const std::string&)> jobs{
            {"start", start}, {"step", step}, {"write", write}, {"step_back", step_back}, {"draw", draw}};
        if (argc != 4) throw InputError("usage: motes_jobs JOB SCENE ARGUMENT");
        const Outcome outcome = jobs.at(argv[1])(argv[2], argv[3]);
        fmt::print("{{\"seconds\": {:.9f}, \"hash\": \"{:016x}\"}}\n", outcome.seconds, outcome.hash);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
