#include "engine/stability.hpp"

#include "support.hpp"

namespace motes {
namespace {

Scene hanging(const char* integrator, double dt, const std::string& type, const Assignments& values = {}) {
    Generator body(type, values);
    body.set("pinned", List({0}));
    return scene_of(integrator, dt, {body}, {GravityForceField()});
}

/// Two masses of 1/2 on a spring of 1/4, so that omega is 1.
Scene dumbbell(const char* integrator, double dt, double damping = 0) {
    return scene_of(integrator, dt,
                    {Generator("chain", {{"resolution", 2}, {"stiffness", 0.25}, {"damping", damping}})});
}

std::size_t substeps_of(const Scene& scene) { return Simulation(scene).substeps(0); }
std::string described(const Scene& scene) { return describe_stability(scene, scene.systems[0], substeps_of(scene)); }

TEST(DefaultSubsteps, KeepEveryBodyWithinTheEnergyOfItsFall) {
    for (const auto& type : Generator::types()) {
        for (const Integrator& integrator : Integrator::all()) {
            for (const char* precision : {"double", "float"}) {
                if (type->find("stiffness") == nullptr) continue;
                Scene scene = hanging(integrator.name.c_str(), 0.01, type->name);
                scene.set("precision", precision);
                // The first-order methods that amplify take tens of thousands of substeps for a sheet or a block.
                const Simulation simulation = after(scene, substeps_of(scene) > 1000 ? 0.03 : 3);
                double energy = 0;
                for (const Particle& p : all_of(simulation))
                    energy += p.mass * (glm::dot(p.velocity, p.velocity) / 2 + 9.81 * p.position.y);
                EXPECT_TRUE(simulation.failures().empty());
                EXPECT_LT(energy, (type->name == "jelly" ? 9.81 / 2 : 0) + 0.1)
                    << type->name << integrator.name << precision;
            }
        }
    }
}

TEST(DefaultSubsteps, AreOneUpToTheTrueLimit) {
    for (const auto& [integrator, limit] : {std::pair{"verlet", 2.0}, {"rk4", std::sqrt(8.0)}}) {
        EXPECT_EQ(substeps_of(dumbbell(integrator, 0.99 * limit)), 1);
        EXPECT_EQ(substeps_of(dumbbell(integrator, 1.01 * limit)), 2);
    }
    // Each row of a sheet with only structural springs is a free chain of n: omega = 2 sqrt(k / m) cos(pi / 2n).
    // Gershgorin's bound counts the columns too, and so allows only 0.7 of the step.
    for (const double side : {12, 300}) {
        const Generator sheet(
            "cloth", {{"resolution", List({side, side})}, {"total_mass", side * side}, {"stiffness", {1, 0, 0}}});
        const double limit = 1 / std::cos(M_PI / (2 * side));
        EXPECT_EQ(substeps_of(scene_of("symplectic_euler", 0.99 * limit, {sheet})), 1) << side;
        EXPECT_EQ(substeps_of(scene_of("symplectic_euler", 1.01 * limit, {sheet})), 2) << side;
    }
}

TEST(DefaultSubsteps, AreOneWhereAMethodThatAmplifiesDoesLittleHarm) {
    // Over the 1,000 steps of 10 s, Euler multiplies the amplitude by exp(1000 (omega dt)^2 / 2), less any damping.
    EXPECT_EQ(substeps_of(hanging("euler", 0.01, "chain", {{"stiffness", 1}})), 1);
    EXPECT_GT(substeps_of(hanging("euler", 0.01, "chain", {{"stiffness", 10}})), 1);
    EXPECT_EQ(substeps_of(hanging("euler", 0.01, "chain", {{"stiffness", 10}, {"damping", 0.11}, {"end", {0, -1, 0}}})),
              1);
    EXPECT_EQ(substeps_of(hanging("midpoint", 0.01, "chain", {{"stiffness", 10}})), 1);
    Scene dragged = hanging("euler", 0.01, "chain", {{"stiffness", 10}});
    dragged.systems[0].forces.emplace_back("drag", Assignments{{"linear", 0.5}});
    EXPECT_EQ(substeps_of(dragged), 1);
    // These dampers would do for a sheet at rest, but not once it swings and its springs are stretched.
    EXPECT_GT(substeps_of(hanging("euler", 0.01, "cloth",
                                  {{"resolution", List({4, 5})}, {"stiffness", {70, 35, 7}}, {"damping", 0.9}})),
              1);
    // Nothing but rounding shakes a body that falls freely, and that grows by only exp(20).
    EXPECT_EQ(substeps_of(scene_of("euler", 0.01, {Generator("chain", {{"stiffness", 10}})}, {GravityForceField()})),
              1);
}

TEST(DefaultSubsteps, AreTheSameInAnyUnits) {
    for (const auto& [length, time, mass] : {std::tuple{1.0, 1.0, 1.0}, {1e-15, 1e-21, 1e-27}, {3e19, 1e15, 1e29}}) {
        const double stiffness = mass / (4 * time * time);
        const Generator chain(
            "chain", {{"resolution", 2}, {"end", {length, 0, 0}}, {"total_mass", mass}, {"stiffness", stiffness}});
        for (const auto& [dt, expected] : {std::pair{1.98, 1}, {2.02, 2}, {17.0, 10}})
            EXPECT_EQ(substeps_of(scene_of("verlet", dt * time, {chain})), expected) << time;
        // The radial force adds 3 to the square of omega.
        EXPECT_NEAR(
            Simulation(scene_of("verlet", time, {chain}, {RadialForceField(6 * stiffness)})).stable_step(0) / time, 1,
            1e-6);
    }
}

TEST(DefaultSubsteps, FollowEditsAndRaces) {
    const Scene scene = dumbbell("verlet", 1);
    Simulation simulation(scene);
    edit(simulation, scene, [](Scene& s) { s.systems[0].generators[0].set("stiffness", 25); });
    EXPECT_EQ(simulation.substeps(0), 6);  // 10 / (0.9 * 2), rounded up
    const Simulation race(Race{{"verlet", "rk4"}}.applied_to(simulation.scene()));
    EXPECT_EQ(std::pair(race.substeps(0), race.substeps(1)), std::pair(6UL, 4UL));
    const Simulation fair(Race{{"verlet", "rk4"}, true}.applied_to(simulation.scene()));
    EXPECT_EQ(std::pair(fair.substeps(0), fair.substeps(1)), std::pair(16UL, 4UL));
}

TEST(ChosenStep, IsKeptAndSaidToBeUnstable) {
    Scene given = dumbbell("verlet", 3);
    EXPECT_EQ(described(given), "stable step: about 2");
    given.systems[0].set("substeps", 1);
    EXPECT_EQ(described(given), "stable step: about 2, which dt exceeds");
    EXPECT_THAT(to_toml(given), HasSubstr("substeps = 1\n"));

    Scene forced = dumbbell("verlet", 0.5);
    forced.systems[0].forces.emplace_back(RadialForceField(49.5));
    EXPECT_EQ(described(forced), "stable step: about 0.2, which dt exceeds");
}

TEST(StableStep, IsZeroOnlyWithoutDamping) {
    // Euler is stable on x'' = -x - c x' up to a step of c.
    EXPECT_NEAR(Simulation(dumbbell("euler", 1e-4, 1e-3 / 4)).stable_step(0), 1e-3, 1e-8);
    EXPECT_EQ(described(dumbbell("midpoint", 0.01)),
              "no stable step: midpoint amplifies an undamped oscillation at any step");
    // A magnetic force reads velocity, but damps nothing.
    const auto magnet = [](const char* integrator) {
        return Simulation(scene_of(integrator, 0.01, {point({0, 0, 0}, {1, 0, 0})}, {formula("4 * vy", "-4 * vx")}));
    };
    EXPECT_EQ(magnet("euler").stable_step(0), 0);
    EXPECT_NEAR(magnet("rk4").stable_step(0), 0.7, 0.01);
}

TEST(StableStep, IsNotBlamedForABlowUpWithinIt) {
    // x'' = x^3 reaches infinity in a finite time.
    for (const char* integrator : {"rk4", "midpoint"}) {
        const Simulation simulation =
            after(scene_of(integrator, 0.005, {point({1, 0, 0}, {0, 0, 0})}, {formula("x^3")}), 5);
        ASSERT_EQ(simulation.failures().size(), 1);
        EXPECT_THAT(simulation.explain(simulation.failures()[0]), testing::EndsWith("stopped being finite."));
    }
}

}  // namespace
}  // namespace motes
