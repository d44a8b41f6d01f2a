// The library alone: throw a ball, and print where it is a second later.
#include <cstdio>
#include <motes/motes.hpp>

int main() {
    motes::Scene scene;
    motes::System& system = scene.systems.emplace_back();
    system.integrator = motes::MidpointIntegrator();
    system.generators.push_back(motes::HoseGenerator({.count = 1, .velocity = {3, 10, 0}}));
    system.forces.emplace_back(motes::GravityForceField({0, -9.81, 0}));

    motes::Simulation simulation(scene);
    simulation.run_until(1);
    const motes::Vec3 position = simulation.particles()[0].position;
    std::printf("%.3f %.3f\n", position.x, position.y);
}
