#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "io/files.hpp"
#include "viewer/desk.hpp"

namespace motes {

void write_state_file(const Desk& desk, const std::filesystem::path& path) {
    using nlohmann::json;
    const Workbench& bench = desk.bench;
    const Report& report = bench.report();
    const auto triple = [](const Vec3& v) { return json{v.x, v.y, v.z}; };
    const auto box = [](const Rectangle& r) { return json{r.corner.x, r.corner.y, r.size.x, r.size.y}; };
    View view = bench.view;
    bench.camera.store(view);
    json state{{"title", bench.document.scene().text("title")},
               {"frames", desk.frames},
               {"frame_seconds", desk.frame_seconds},
               {"stepping_seconds", report.stepping_seconds},
               {"paused", bench.paused},
               {"settled", bench.is_settled()},
               {"step", report.step},
               {"end", report.end},
               {"time", report.frame.time},
               {"dt", report.frame.dt},
               {"particles", report.particles},
               {"systems", report.frame.layers.size()},
               {"hash", fmt::format("{:016x}", report.hash)},
               {"camera", triple(view.vector("camera"))},
               {"target", triple(view.vector("target"))},
               {"picked", bench.pick ? json{bench.pick->system, bench.pick->id} : json()},
               {"picked_position", report.picked ? triple(report.picked->position) : json()},
               {"pointer", report.frame.pointer ? triple(*report.frame.pointer) : json()},
               {"unsaved", bench.document.has_unsaved_edits()},
               {"before_edits", bench.is_before_edits()},
               {"opening", bench.opening()},
               {"probes", bench.probes()},
               {"error", bench.error},
               {"notice", bench.notice},
               {"question", bench.question ? bench.question->text : ""},
               {"halts", json::array()},
               {"points", json::array()},
               {"device", desk.device},
               {"backends", json::array()},
               {"picture", box(desk.picture)},
               {"widgets", json::object()}};
    for (const Halt& halt : report.halts) state["halts"].push_back(halt.explanation);
    for (const SystemStatus& system : report.systems) state["backends"].push_back(system.backend);
    for (const System& system : bench.document.scene().systems) {
        for (const Generator& generator : system.generators) {
            for (const std::string& sentence : describe_points(generator)) state["points"].push_back(sentence);
        }
    }
    for (const auto& [name, place] : desk.widgets) state["widgets"][name] = box(place);
    write_file(path, state.dump(-1, ' ', false, json::error_handler_t::replace));
}

}  // namespace motes
