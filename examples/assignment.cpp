// The particle assignment of MIT 6.837: a force field, a generator and an integrator of your own, raced against
// Motes' own integrators. With any argument it only prints the comparison.
#include <cstdio>
#include <glm/geometric.hpp>
#include <motes/motes.hpp>
#include <motes/viewer.hpp>
#include <random>

using motes::Vec3;

/// A pull toward the origin that grows with distance, so that every particle goes round in 2 pi seconds.
struct Radial : motes::LocalForceField<Radial> {
    Vec3 acceleration(Vec3 position, Vec3 /*velocity*/, double mass, double /*time*/) const { return -position / mass; }
    double potential(Vec3 position, double mass) const { return glm::dot(position, position) / (2 * mass); }
};

/// Sprays 200 particles a second onto a circular orbit, give or take.
struct Hose : motes::Generator {
    motes::NewParticles emit(double t, double h) override {
        motes::NewParticles born{.lifespans = {12}};
        for (; made < 200 * (t + h); ++made) {
            born.positions.push_back(Vec3(3, 0, 0) + 0.1 * Vec3{scatter(random), scatter(random), scatter(random)});
            born.velocities.push_back(Vec3(0, 3, 0) + 0.1 * Vec3{scatter(random), scatter(random), scatter(random)});
        }
        return born;
    }

    int made = 0;
    std::mt19937 random;
    std::uniform_real_distribution<double> scatter{-1, 1};
};

/// Ralston's second-order method. Leave out an h, and the race shows it.
struct Ralston : motes::Integrator {
    Ralston() : Integrator("ralston") {}

    State step(State s, double t, double h, const Acceleration& a) const override {
        const State k1 = slope(s, t, a);
        const State k2 = slope(s + 2 * h / 3 * k1, t + 2 * h / 3, a);
        return s + h / 4 * (k1 + 3 * k2);
    }
};

int main(int argc, char** /*argv*/) {
    motes::Scene scene({.title = "Assignment", .dt = 0.1, .duration = 7});
    scene.view = motes::View({.camera = {0, 0, 24}});
    motes::System& system = scene.systems.emplace_back();
    system.generators.push_back(Hose());
    system.forces.push_back(Radial());

    const motes::IntegratorChoices runners{"euler", Ralston(), "rk4"};
    std::printf("%-10s %6s %10s\n", "method", "order", "error");
    for (const motes::Comparison& row : motes::compare(scene, {.integrators = runners}))
        std::printf("%-10s %6.2f %10.2e\n", row.name.c_str(), row.order.value_or(0), row.error);

    if (argc == 1) motes::show(scene, {.plots = true, .race = {runners}});
}
