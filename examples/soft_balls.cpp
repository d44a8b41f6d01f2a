// A force of your own between neighbours: balls that push each other apart where they overlap.
#include <iostream>
#include <motes/motes.hpp>

struct Soft : motes::PairwiseForceField<Soft> {
    static double cutoff() { return 0.2; }
    static motes::Vec3 force(const motes::Encounter& pair) {
        return -500 * (cutoff() - pair.distance) * pair.direction;
    }
};

int main() {
    motes::System system;
    system.generators.push_back(motes::BoxGenerator({.min = {-1, -1, -1}, .max = {1, 1, 1}, .count = 500}));
    system.forces.emplace_back(Soft());
    system.forces.push_back(motes::DragForceField({.linear = 10}));
    system.constraints.push_back(motes::WrapConstraint());
    motes::Scene scene;
    scene.systems.push_back(system);

    motes::Simulation simulation(scene);
    motes::PairFinder finder;
    for (const double time : {0, 2}) {
        simulation.run_until(time);
        std::cout << finder.find(simulation, 0.15).size() << " pairs are within 0.15 m at t = " << time << '\n';
    }
}
