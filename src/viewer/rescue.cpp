#include "viewer/rescue.hpp"

#include <fmt/format.h>

#include "forces/force_types.hpp"
#include "io/files.hpp"

namespace motes {
namespace {

namespace fs = std::filesystem;

UiState* at_risk = nullptr;

/// After a hang-up there may be no terminal to write to, which must not stop the rescue.
void say(const std::string& text) { std::fprintf(stderr, "motes: %s\n", text.c_str()); }

void save_edits(const Document& document, const std::string& name) {
    Scene scene = document.own_scene();
    std::size_t left_out = 0;
    const auto is_code = [](const Integrator& integrator) {
        return integrator.method == Integrator::Method::as_written;
    };
    left_out += std::erase_if(scene.integrators, is_code);
    for (System& system : scene.systems) {
        left_out += std::erase_if(system.forces, [](const Force& force) { return !is_built_in(*force); });
        left_out += std::erase_if(system.generators, [](const Generator& generator) { return generator.is_own(); });
        if (!is_code(system.integrator)) continue;
        system.integrator = System().integrator;
        ++left_out;
    }
    std::error_code ignored;
    for (const fs::path& folder : {document.path().parent_path(), fs::path(), fs::temp_directory_path(ignored)}) {
        try {
            const fs::path path = fs::absolute(unused_path(folder / name, ".toml"));
            save_scene(scene, path);
            return say(fmt::format("the unsaved edits are in {}{}", path.string(),
                                   left_out > 0 ? ", less the parts that are code" : ""));
        } catch (const std::exception& error) {
            say(error.what());
        }
    }
}

void keep_work() {
    UiState* ui = std::exchange(at_risk, nullptr);
    if (ui == nullptr) return;
    const Document& document = ui->application.document;
    if (!ui->quit && document.has_unsaved_edits())
        save_edits(document,
                   (document.path().empty() ? ui->file_stem("") : document.path().stem().string()) + "-rescued");
    if (ui->recorder.is_recording())
        say(ui->recorder.finish() ? "the recording is in " + ui->recorder.path().string() : ui->application.error);
}

}  // namespace

Rescue::Rescue(UiState& ui) {
    [[maybe_unused]] static const int registered = std::atexit(keep_work);
    at_risk = &ui;
}

Rescue::~Rescue() { keep_work(); }

}  // namespace motes
