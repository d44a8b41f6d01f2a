#include "support.hpp"

namespace motes {
namespace {

/// From the errors at dt and dt / 2.
double measured_order(const Integrator& integrator, const Generator& start, const std::vector<Force>& forces,
                      double time, const Vec3& exact) {
    const auto error = [&](double dt) {
        Scene scene = scene_of(integrator.name, dt, {start}, forces);
        if (integrator.method == Integrator::Method::adaptive)
            scene.systems[0].integrator.method = Integrator::Method::fixed_step;
        return glm::distance(after(scene, time).particles()[0].position, exact);
    };
    const double dt = integrator.order == 1 ? 2e-5 : integrator.order == 2 ? 1e-3 : 0.005;
    return std::log2(error(dt * (time < 5 ? 10 : 1)) / error(dt * (time < 5 ? 5 : 0.5)));
}

TEST(IntegratorNames, LeadToTheMethodsThatTheyName) {
    // One step of length 1 under a = x^2, from x = v = 1, by the textbook's formulas.
    for (const auto& [name, x, v] : std::vector<std::tuple<const char*, double, double>>{{"Forward Euler", 2, 2},
                                                                                         {"heun", 2.5, 3.5},
                                                                                         {"RK2", 2.5, 3.25},
                                                                                         {"leapfrog", 3.125, 3.25},
                                                                                         {"euler-cromer", 3, 2}}) {
        const Particle p = after(scene_of(name, 1, {point({1, 0, 0}, {1, 0, 0})}, {formula("x^2")}), 1).particles()[0];
        EXPECT_EQ(std::pair(p.position.x, p.velocity.x), std::pair(x, v)) << name;
    }
    EXPECT_THAT(to_toml(scene_of("heun", 1, {})), HasSubstr("integrator = \"trapezoid\""));
    EXPECT_THAT(refusal([] { Integrator::named("velocity_verlet"); }), HasSubstr("unknown integrator"));
}

class EveryIntegrator : public testing::TestWithParam<Integrator> {};

TEST_P(EveryIntegrator, HasItsOrderOnASpring) {
    const Vec3 exact(std::cos(2 * 1.3), 1.5 * std::sin(2 * 1.3), 0);
    EXPECT_NEAR(measured_order(GetParam(), point({1, 0, 0}, {0, 3, 0}, 2), {RadialForceField(8)}, 1.3, exact),
                GetParam().order, 0.1);
}

TEST_P(EveryIntegrator, HasItsOrderOnAKeplerOrbit) {
    const Vec3 exact(-0.7700755784112404, 0.7883448169944244, 0);
    const double order =
        measured_order(GetParam(), point({0.4, 0, 0}, {0, 2, 0}), {AttractorForceField({0, 0, 0}, 1)}, 20, exact);
    EXPECT_NEAR(order, GetParam().order, GetParam().order == 5 ? 0.5 : 0.2);
}

TEST_P(EveryIntegrator, KeepsItsOrderUnderDragOrSaysThatItCannot) {
    const std::vector<Force> forces{RadialForceField(5), Force("drag", {{"linear", 2}})};
    Integrator expected = GetParam();
    expected.order = expected.order_with_velocity;
    const Vec3 exact = std::exp(-1.3) * Vec3(std::cos(2.6), std::sin(2.6), 0);
    EXPECT_NEAR(measured_order(expected, point({1, 0, 0}, {-1, 2, 0}), forces, 1.3, exact),
                GetParam().order_with_velocity, 0.15);
    const Texts notes = scene_of(GetParam().name, 1, {}, forces).systems[0].notes();
    EXPECT_EQ(notes.empty(), GetParam().order == GetParam().order_with_velocity);
}

TEST_P(EveryIntegrator, KeepsItsOrderUnderAForceThatVariesInTime) {
    const Vec3 exact(std::cos(3 * 1.3), 0, 0);
    EXPECT_NEAR(measured_order(GetParam(), point({1, 0, 0}, {0, 0, 0}), {formula("-x - 8 * cos(3 * t)")}, 1.3, exact),
                GetParam().order, 0.2);
}

struct Spring : LocalForceField<Spring> {
    static Vec3 acceleration(Vec3 position, Vec3 velocity, double mass, double /*time*/) {
        return (-40.0 * position - velocity) / mass;
    }
};

TEST_P(EveryIntegrator, TakesAForceOfTheUsersOwn) {
    const Generator start = point({1, 2, 3}, {0, 1, 0}, 2);
    const Vec3 own = after(scene_of(GetParam().name, 0.01, {start}, {Spring()}), 1).particles()[0].position;
    const Scene built_in =
        scene_of(GetParam().name, 0.01, {start}, {RadialForceField(40), Force("drag", {{"linear", 1}})});
    EXPECT_VECTOR(own, after(built_in, 1).particles()[0].position, 1e-8);
}

TEST_P(EveryIntegrator, ConservesEnergyWhenAsked) {
    Scene scene =
        scene_of(GetParam().name, 0.05, {point({5, 8, 1}, {4, 0, 0}, 0.1)}, {AttractorForceField({0, 0, 0}, 100)});
    scene.systems[0].set("conserve_energy", true);
    const Particle p = after(scene, 10).particles()[0];
    EXPECT_NEAR(0.1 * (glm::dot(p.velocity, p.velocity) / 2 - 100 / glm::length(p.position)), -0.2540925533894598,
                1e-14);
}

INSTANTIATE_TEST_SUITE_P(Integrators, EveryIntegrator, testing::ValuesIn(Integrator::all()),
                         [](const auto& test) { return test.param.name; });

TEST(Orbits, ThePlanetMatchesTheReference) {
    const Vec3 exact(25.260371018218, -4.3320469225586, -0.54150586531983);
    Scene scene = load_scene("planet").scene;
    EXPECT_NEAR(glm::distance(after(scene, 10).particles()[0].position, exact), 0.04271, 1e-5);
    const Particle late = after(scene, 548.4625374751379).particles()[0];
    EXPECT_NEAR(std::abs(glm::length(glm::cross(late.position, late.velocity)) / std::sqrt(16.0 * 65) - 1), 0.046,
                0.001);
    scene.systems[0].set("conserve_energy", false);
    EXPECT_NEAR(glm::distance(after(scene, 10).particles()[0].position, exact), 0.04287, 1e-5);
    scene.systems[0].integrator = RungeKuttaIntegrator();
    EXPECT_VECTOR(after(scene, 10).particles()[0].position, exact, 1e-9);
    EXPECT_VECTOR(after(scene, 54.84625374751379).particles()[0].position, Vec3(5, 8, 1), 1e-8);
}

TEST(Orbits, OnlyRk45PassesTheTwoStars) {
    const Vec3 exact(5.98553197033, 7.901511615066, 0.08018236404268);
    Scene scene = load_scene("two-stars").scene;
    const Particle p = after(scene, 10).particles()[0];
    EXPECT_VECTOR(p.position, exact, 1e-7);
    EXPECT_NEAR(p.position.y * p.velocity.z - p.position.z * p.velocity.y, -0.2, 1e-9);
    scene.systems[0].integrator = RungeKuttaIntegrator();
    EXPECT_GT(glm::distance(after(scene, 10).particles()[0].position, exact), 1);
}

TEST(Adaptive, ACollapseNamesTheTimeAndTheParticle) {
    for (const char* precision : {"double", "float"}) {
        Scene scene = scene_of("rk45", 0.01, {point({9, 0, 0}, {0, 0.3, 0}), point({1, 0, 0}, {0, 0, 0})},
                               {AttractorForceField({0, 0, 0}, 1)});
        scene.set("precision", precision);
        const auto failures = after(scene, 3).failures();
        ASSERT_EQ(failures.size(), 1);
        EXPECT_EQ(failures[0].particle, 1);
        EXPECT_NEAR(failures[0].time, 1.12, 1e-9);  // it falls for pi / sqrt(8)
        EXPECT_THAT(failures[0].cause, HasSubstr("collapsed"));
    }
}

TEST(ConserveEnergy, IsRefusedWithoutAPotential) {
    Scene scene = scene_of("euler", 0.1, {}, {WindForceField(1)});
    scene.systems[0].set("conserve_energy", true);
    EXPECT_THAT(refusal([&] { scene.validate(); }), HasSubstr("'wind' has no potential"));
}

TEST(Stability, WeNameTheLimitAndItHolds) {
    const auto spring = [](const char* integrator, double dt) {
        return scene_of(integrator, dt, {point({1, 0, 0}, {0, 0, 0})}, {RadialForceField(10000)});
    };
    const auto size_after = [](const Scene& scene) {
        return glm::length(after(scene, 100 * scene.real("dt")).particles()[0].position);
    };
    EXPECT_LT(size_after(spring("symplectic_euler", 0.019)), 4);
    EXPECT_GT(size_after(spring("symplectic_euler", 0.021)), 1e20);
    EXPECT_LT(size_after(spring("implicit_euler", 1)), 1);
    EXPECT_NEAR(Simulation(spring("symplectic_euler", 1)).stable_step(0), 0.02, 1e-8);
    EXPECT_NEAR(Simulation(spring("rk4", 1)).stable_step(0), std::sqrt(8) / 100, 1e-8);
    EXPECT_EQ(Simulation(spring("euler", 1)).stable_step(0), 0);
    EXPECT_EQ(Simulation(spring("implicit_euler", 1)).stable_step(0), forever);

    Scene automatic = spring("symplectic_euler", 0.1);
    automatic.systems[0].set("substeps", "auto");
    EXPECT_EQ(Simulation(automatic).substeps(0), 6);
    EXPECT_LT(size_after(automatic), 2);
}

TEST(BlowUp, HaltsOneSystemAtTheSameStepHoweverItIsRun) {
    Scene scene = scene_of("symplectic_euler", 0.03, {point({0, 0, 0}, {0, 0, 0}), point({1, 0, 0}, {0, 0, 0})},
                           {RadialForceField(10000)});
    scene.systems.push_back(scene_of("euler", 1, {point({0, 0, 0}, {1, 0, 0})}).systems[0]);
    const Simulation whole = after(scene, 30);
    Simulation singly(scene);
    while (singly.failures().empty()) singly.step();
    ASSERT_EQ(whole.failures().size(), 1);
    EXPECT_EQ(whole.failures()[0].time, singly.time());
    EXPECT_THAT(whole.explain(whole.failures()[0]),
                testing::AllOf(HasSubstr("particle 1"), HasSubstr("stable step is about 0.02 s")));
    EXPECT_NEAR(whole.particles(1)[0].position.x, 30, 1e-9);
}

TEST(Clock, RunUntilEndsExactly) {
    Simulation simulation = after(scene_of("rk4", 0.3, {point({0, 0, 0}, {1, 0, 0})}), 1);
    EXPECT_EQ(simulation.time(), 1);
    EXPECT_EQ(simulation.steps(), 4);
    EXPECT_NEAR(simulation.particles()[0].position.x, 1, 1e-15);
    simulation.step();
    EXPECT_EQ(simulation.time(), 1.3);
    EXPECT_EQ(after(scene_of("rk4", 0.1, {}), 0.3).steps(), 3);
}

}  // namespace
}  // namespace motes
