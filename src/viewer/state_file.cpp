#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "io/files.hpp"
#include "viewer/ui_state.hpp"

namespace motes {

void write_state_file(const UiState& ui, const std::filesystem::path& path) {
    using nlohmann::json;
    const Application& application = ui.application;
    const Reply& reply = application.reply();
    const auto triple = [](const Vec3& v) { return json{v.x, v.y, v.z}; };
    const auto box = [](const Rectangle& r) { return json{r.corner.x, r.corner.y, r.size.x, r.size.y}; };
    View view = application.view;
    application.camera.store(view);
    json state{{"title", application.document.scene().keys().title},
               {"frames", ui.frames},
               {"frame_seconds", ui.frame_seconds},
               {"stepping_seconds", reply.stepping_seconds},
               {"paused", application.paused},
               {"settled", application.is_settled()},
               {"step", reply.step},
               {"earliest", reply.earliest},
               {"end", reply.end},
               {"time", reply.frame.time},
               {"dt", reply.frame.dt},
               {"particles", reply.particles},
               {"systems", reply.frame.layers.size()},
               {"hash", fmt::format("{:016x}", reply.hash)},
               {"camera", triple(*view.keys().camera)},
               {"target", triple(view.keys().target)},
               {"picked", application.pick ? json{application.pick->system, application.pick->id} : json()},
               {"picked_position", reply.picked ? triple(reply.picked->position) : json()},
               {"pointer", reply.frame.pointer ? triple(*reply.frame.pointer) : json()},
               {"unsaved", application.document.has_unsaved_edits()},
               {"before_edits", application.is_before_edits()},
               {"opening", application.opening()},
               {"probes", application.probes()},
               {"error", application.error},
               {"notice", application.notice},
               {"question", application.question ? application.question->text : ""},
               {"halts", json::array()},
               {"points", json::array()},
               {"device", ui.device},
               {"backends", json::array()},
               {"picture", box(ui.picture)},
               {"widgets", json::object()}};
    for (const Halt& halt : reply.halts) state["halts"].push_back(halt.explanation);
    for (const SystemStatus& system : reply.systems) state["backends"].push_back(system.backend);
    for (const System& system : application.document.scene().systems) {
        for (const Generator& generator : system.generators) {
            for (const std::string& sentence : describe_points(generator)) state["points"].push_back(sentence);
        }
    }
    for (const auto& [name, place] : ui.widgets) state["widgets"][name] = box(place);
    write_file(path, state.dump(-1, ' ', false, json::error_handler_t::replace));
}

}  // namespace motes
