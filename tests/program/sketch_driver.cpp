// A user's program for test_sketch.py: sketch_driver MODE --state-file FILE. It ends by writing JSON to standard error.
#include <imgui.h>

#include <chrono>
#include <iostream>
#include <motes/viewer.hpp>
#include <thread>

namespace {

using motes::Simulation;
using motes::Vec3;

// Shared by the force and the callbacks, with no lock.
bool is_stepping = false;
int faults = 0;

struct Slow : motes::LocalForceField<Slow> {
    Slow() : LocalForceField({"slow", "Takes its time.", {}}) {}
    Vec3 acceleration(Vec3 /*position*/, Vec3 /*velocity*/, double /*mass*/, double time) const {
        is_stepping = true;
        if (time > 0.1) std::this_thread::sleep_for(std::chrono::milliseconds(400));
        is_stepping = false;
        return Vec3(0);
    }
};

Simulation start(const std::string& mode) {
    motes::Scene scene({{"dt", 0.01}, {"precision", mode == "gpu" ? "float" : "double"}});
    scene.view.set("height", 10);
    scene.view.set("target", {100, 50, 0});
    motes::System& system = scene.systems.emplace_back();
    system.generators.push_back(motes::Generator("points", {{"positions", std::vector{Vec3(100, 50, 0)}}}));
    system.forces.emplace_back("gravity", motes::Assignments{{"acceleration", {0, -0.01, 0}}});
    if (mode == "slow") {
        system.integrator = motes::EulerIntegrator();
        system.forces.emplace_back(Slow());
    }
    Simulation simulation(scene, {.backend = mode == "gpu" ? gpu_backend(motes::BackendChoice::gpu) : nullptr});
    simulation.step(7);
    return simulation;
}

}  // namespace

int main(int /*count*/, char** words) {
    const std::string mode = words[1];
    Simulation simulation = start(mode);
    Simulation beside = start(mode == "gpu" ? mode : "");
    int frames = 0;
    int clicks = 0;
    const auto check = [&, caller = std::this_thread::get_id()](const Simulation& now) {
        const bool is_callers = mode == "scene" || &now == &simulation;
        if (is_stepping || std::this_thread::get_id() != caller || !is_callers) ++faults;
    };
    motes::ViewerOptions options{.width = 900, .height = 720, .paused = true, .state_file = words[3]};
    options.on_frame = [&](Simulation& now) {
        check(now);
        if (++frames == 2 && mode == "throw") throw std::runtime_error("no second frame");
        if (mode != "slow") now.emit({.positions = {Vec3(101, 51, 0)}});
        beside.step();
        if (mode == "gpu") render(beside, 32, 32);
    };
    options.on_controls = [&](Simulation& now) {
        check(now);
        if (!ImGui::Button("Push", {-1, 0})) return;
        ++clicks;
        if (mode == "throw") {
            ImGui::PushID("left open");
            ImGui::Begin("left open");
            throw std::runtime_error("no pushing");
        }
        auto edited = std::make_shared<motes::Scene>(now.scene());
        edited->set("title", "Pushed " + std::to_string(clicks));
        now.apply(motes::command::Edit{edited});
    };
    options.on_tick = [&] {
        if (std::filesystem::exists("stop")) throw std::runtime_error("stopped");
    };
    std::string error;
    try {
        mode == "scene" ? show(simulation.scene(), options) : show(simulation, options);
    } catch (const std::runtime_error& exception) {
        error = exception.what();
    }
    const std::int64_t steps = simulation.steps();
    const std::uint64_t hash = simulation.hash();
    simulation.step();
    std::cerr << R"({"frames": )" << frames << R"(, "clicks": )" << clicks << R"(, "faults": )" << faults
              << R"(, "step": )" << steps << R"(, "time": )" << simulation.time() << R"(, "y": )"
              << simulation.particles()[0].position.y - 50 << R"(, "beside": )" << beside.particles()[0].velocity.y
              << R"(, "error": ")" << error << R"(", "hash": ")" << std::hex << hash << "\"}\n";
}
