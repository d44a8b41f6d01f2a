#include <numbers>

#include "engine/engine.hpp"
#include "support.hpp"

/// Crystals, liquids and gases against published values.
namespace motes {
namespace {

using std::numbers::pi;

/// An fcc crystal that fills a periodic box, off the origin.
Scene crystal(int cells, double density, LatticeKeys keys, Force force, double dt = 0.005) {
    keys.spacing = std::cbrt(4 / density);
    keys.packing = "fcc";
    keys.min = {-3, 20, 1};
    keys.max = keys.min + cells * keys.spacing;
    Scene scene = scene_of("verlet", dt, {LatticeGenerator(keys)}, {std::move(force)});
    scene.systems[0].constraints.emplace_back("wrap", Assignments{{"min", keys.min}, {"max", keys.max}});
    return scene;
}

/// Over the particles, which are of unit mass.
double mean_potential(const Simulation& simulation) {
    const std::vector<Vec3> values = simulation.engine(0).sample({}, Quantity::potential).values;
    double sum = 0;
    for (const Vec3& value : values) sum += value.x;
    return sum / static_cast<double>(values.size());
}

double temperature_in(const Simulation& simulation) {
    double sum = 0;
    for (const Particle& p : all_of(simulation)) sum += glm::dot(p.velocity, p.velocity);
    return sum / (3 * static_cast<double>(simulation.particle_count()) - 3);
}

// The start of LAMMPS' Lennard-Jones benchmark.
TEST(PublishedMatter, AnFccCrystalHasItsEnergyAndNeighbours) {
    for (const auto& [precision, tolerance] : {std::pair{"double", 1e-7}, {"float", 1e-5}}) {
        Scene scene = crystal(5, 0.8442, {}, LennardJonesForceField({.cutoff = 2.5}));
        scene.set("precision", precision);
        const Simulation simulation(scene);
        EXPECT_NEAR(mean_potential(simulation), -6.7733681, tolerance);
        for (const Vec3& around : simulation.engine(0).sample({}, Quantity::surroundings).values)
            ASSERT_EQ(around.z, 54);
    }
}

TEST(PublishedMatter, ASmallPeriodicBoxCountsAPairOnceOrIsRefused) {
    const auto pair_in = [](double side) {
        Scene scene = scene_of("rk4", 0.01, {point({0.5, 1, 1}, Vec3(0)), point({side - 1, 1, 1}, Vec3(0))},
                               {LennardJonesForceField({.cutoff = 2.5})});
        scene.systems[0].constraints.emplace_back("wrap", Assignments{{"min", Vec3(0)}, {"max", Vec3(side)}});
        return Simulation(scene);
    };
    const std::vector<Vec3> pulls = pair_in(5.2).engine(0).sample({}, Quantity::acceleration).values;
    EXPECT_VECTOR(pulls[0], Vec3(-1.1580288, 0, 0), 1e-7);
    EXPECT_VECTOR(pulls[1], Vec3(1.1580288, 0, 0), 1e-7);
    EXPECT_THAT(refusal([&] { pair_in(4); }), HasSubstr("cutoff"));
}

// NIST's reference: 500 atoms at T = 0.85, density 0.86 and cutoff 3.
TEST(PublishedMatter, TheLennardJonesLiquidHasItsEnergy) {
    Scene scene = crystal(5, 0.86, {.temperature = 4}, LennardJonesForceField({.cutoff = 3}));
    scene.set("precision", "float");
    Simulation simulation(scene);
    simulation.step(600);  // It melts.
    const int looks = 1000;
    double potential = 0;
    for (int look = -100; look < looks; ++look) {
        const double scale = std::sqrt(0.85 / temperature_in(simulation));
        std::vector<std::uint64_t> ids;
        std::vector<Vec3> velocities;
        for (const Particle& p : all_of(simulation)) {
            ids.push_back(p.id);
            velocities.push_back(scale * p.velocity);
        }
        simulation.set(ids, {}, velocities);
        simulation.step(10);
        if (look >= 0) potential += mean_potential(simulation) / looks;
    }
    const double tail = 8.0 / 3 * pi * 0.86 * (std::pow(3, -9) / 3 - std::pow(3, -3));
    EXPECT_NEAR(potential + tail, -6.0305, 0.01);
}

/// pV / NkT by N. Carnahan and K. Starling.
double hard_sphere_pressure(double f) { return (1 + f + f * f - f * f * f) / std::pow(1 - f, 3); }

/// The same for elastic balls of unit diameter at about kT = 1, from the virial of their contacts.
double measured_pressure(double packing, const Optional<double>& stiffness = {}) {
    const ContactForceField contact({.restitution = 1, .stiffness = stiffness});
    Simulation simulation(crystal(5, 6 * packing / pi, {.size = 0.5, .temperature = 1}, contact, 0.01));
    const auto energy = [&] { return 1.5 * temperature_in(simulation) + mean_potential(simulation); };
    const double first_energy = energy();
    simulation.step(100);
    double virial = 0;
    double temperature = 0;
    for (int look = 0; look < 500; ++look) {
        simulation.step();
        for (const Vec3& around : simulation.engine(0).sample({}, Quantity::surroundings).values)
            virial += around.y / around.x;
        temperature += temperature_in(simulation);
    }
    EXPECT_NEAR(energy() / first_energy, 1, 0.02);
    return 1 + virial / static_cast<double>(simulation.particle_count()) / temperature;
}

TEST(PublishedMatter, ElasticBallsHaveThePressureOfHardSpheres) {
    EXPECT_NEAR(measured_pressure(0.1) / hard_sphere_pressure(0.1), 1, 0.04);
    EXPECT_NEAR(measured_pressure(0.3) / hard_sphere_pressure(0.3), 1, 0.06);
    // In a dense gas their softness shows. Barker and Henderson's diameter allows for it.
    const double stiffness = 1e5;
    const double diameter = 1 - std::sqrt(pi / 2 / stiffness);
    EXPECT_NEAR(measured_pressure(0.45, stiffness) / hard_sphere_pressure(0.45 * std::pow(diameter, 3)), 1, 0.05);
}

}  // namespace
}  // namespace motes
