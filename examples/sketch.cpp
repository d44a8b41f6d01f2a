// A sketch: sparks pour from the pointer, under controls of your own.
#include <imgui.h>

#include <motes/motes.hpp>
#include <motes/viewer.hpp>
#include <random>

using motes::Vec3;

int main() {
    motes::Scene scene({.title = "Sparks", .description = "Move the pointer over the picture."});
    scene.view = motes::View({.height = 10});
    scene.systems.emplace_back().forces.emplace_back(motes::GravityForceField());
    motes::Simulation simulation(scene);

    int count = 30;
    float gravity = 9.81F;
    float color[3] = {1, 0.55F, 0.2F};
    std::mt19937 random;
    std::normal_distribution<double> gauss;

    const auto on_frame = [&](motes::Simulation& now) {
        motes::NewParticles sparks{.sizes = {0.03}, .lifespans = {2}, .colors = {{color[0], color[1], color[2]}}};
        for (int i = 0; i < count; ++i) {
            sparks.positions.push_back(now.pointer().value_or(Vec3(0)));
            sparks.velocities.emplace_back(gauss(random), 5 + gauss(random), 0);
        }
        now.emit(sparks);
    };
    const auto on_controls = [&](motes::Simulation& now) {
        ImGui::SliderInt("sparks", &count, 1, 300);
        ImGui::ColorEdit3("colour", color);
        if (ImGui::SliderFloat("gravity", &gravity, -20, 20)) {
            auto edited = std::make_shared<motes::Scene>(now.scene());
            edited->systems[0].forces[0]->set("acceleration", {0, -gravity, 0});
            now.apply(motes::command::Edit{edited});
        }
    };
    motes::show(simulation, {.on_frame = on_frame, .on_controls = on_controls});
}
