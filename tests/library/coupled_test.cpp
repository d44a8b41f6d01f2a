#include "analysis/ledger.hpp"
#include "support.hpp"

namespace motes {
namespace {

TEST(RestShape, MatchesBothOfSofasColumns) {
    Scene scene = load_scene("rest-shape").scene;
    Simulation implicit(scene);
    scene.systems[0].integrator = Integrator::named("symplectic_euler");
    Simulation symplectic(scene);
    std::ifstream file(TEST_FOLDER "/data/sofa_rest_shape.csv");
    file.ignore(100, '\n');
    int step = 0;
    char comma = 0;
    for (double first = 0, second = 0; file >> step >> comma >> first >> comma >> second;
         implicit.step(), symplectic.step()) {
        ASSERT_NEAR(symplectic.particles()[1].position.y, first, 1e-8);
        ASSERT_NEAR(implicit.particles()[1].position.y, second, 1e-5);
    }
    EXPECT_EQ(implicit.steps(), 301);
    implicit.run_until(30);
    EXPECT_NEAR(implicit.particles()[0].position.y, -0.24525, 1e-9);
}

TEST(Springs, TwoMassesMatchTheOriginal) {
    Simulation simulation(load_scene("two-masses").scene);
    simulation.step();
    EXPECT_VECTOR(simulation.particles()[0].position, Vec3(0.001, -0.00098, 0), 1e-15);
    simulation.step(99);
    EXPECT_VECTOR(simulation.particles()[0].position, Vec3(1.402666077099731, -4.949, 0), 1e-12);
    EXPECT_NEAR(simulation.particles()[1].position.x, 0.5973339229002685, 1e-12);
}

TEST(MutualGravity, TheFigureEightCloses) {
    const Scene scene = load_scene("figure-eight").scene;
    const auto end = all_of(after(scene, 6.32591398292621));
    for (const Particle& start : all_of(Simulation(scene))) EXPECT_VECTOR(end[start.id].position, start.position, 1e-6);
}

TEST(MutualGravity, MatchesAPlainSum) {
    const Scene scene = scene_of("euler", 1, {BoxGenerator({{"count", 1031}, {"mass_randomness", 0.9}})},
                                 {Force("nbody", {{"g", 2}, {"softening", 0.1}})});
    const auto start = all_of(Simulation(scene));
    for (const Particle& p : all_of(after(scene, 1))) {
        if (p.id % 103 != 0) continue;
        Vec3 sum(0);
        for (const Particle& other : start) {
            const Vec3 d = other.position - start[p.id].position;
            sum += 2 * other.mass * d / std::pow(glm::dot(d, d) + 0.01, 1.5);
        }
        EXPECT_VECTOR(p.velocity, sum, 1e-10);
    }
}

TEST(CoupledForces, ConserveMomentumUnderEveryIntegrator) {
    const Generator jelly("jelly", {{"resolution", {3, 3, 3}}, {"stiffness", {9, 5, 1}}, {"damping", 0.01}});
    const Generator dust = BoxGenerator({{"count", 20}, {"mass_randomness", 0.9}, {"velocity_randomness", 1}});
    for (const Integrator& integrator : Integrator::all()) {
        Scene scene = scene_of(integrator.name, 0.002, {jelly, dust}, {Force("nbody", {{"softening", 0.2}})});
        scene.systems[0].set("tolerance", 1e-12);
        Simulation simulation(scene);
        Ledger ledger;
        ledger.look(simulation.engine(0), {});
        simulation.step(100);
        ledger.look(simulation.engine(0), {});
        EXPECT_TRUE(simulation.failures().empty());
        EXPECT_LT(glm::length(ledger.change().momentum), 1e-10) << integrator.name;
    }
}

TEST(CoupledForces, TheirPotentialsAccountForTheEnergy) {
    const Generator chain("chain", {{"stiffness", 50}, {"pinned", List({0})}, {"velocity", {0, -1, 0}}});
    for (const bool rescaled : {false, true}) {
        Scene scene = scene_of(rescaled ? "euler" : "rk4", 0.001, {chain},
                               {GravityForceField(), Force("nbody", {{"softening", 0.2}})});
        scene.systems[0].set("conserve_energy", rescaled);
        Simulation simulation(scene);
        Ledger ledger;
        ledger.look(simulation.engine(0), {});
        simulation.run_until(0.5);
        ledger.look(simulation.engine(0), {});
        EXPECT_NEAR(ledger.change().energy, 0, 1e-7);
        EXPECT_EQ(simulation.particles()[0].position, Vec3(0));
        EXPECT_LT(simulation.particles()[9].position.y, -0.5);
    }
}

TEST(Springs, StayRightAmongBirthsAndDeaths) {
    const Generator chain("chain", {{"stiffness", 50}, {"pinned", List({0})}, {"resolution", 20}});
    const Generator brief = HoseGenerator({{"count", 37}, {"lifespan", 0.3}, {"lifespan_randomness", 0.9}});
    const Simulation alone = after(scene_of("verlet", 0.005, {chain}, {GravityForceField()}), 1);
    const Simulation crowded =
        after(scene_of("verlet", 0.005, {brief, chain, HoseGenerator({{"lifespan", 0.1}})}, {GravityForceField()}), 1);
    for (const Particle& p : all_of(alone)) EXPECT_VECTOR(crowded.particles()[p.id].position, p.position, 1e-12);
    EXPECT_EQ(crowded.topology(0)->springs.size(), 19);
}

TEST(Springs, AnIrregularNetworkMatchesAPlainSum) {
    constexpr int count = 301;
    std::vector<double> ends{7, 8, 8, 7};
    for (int i = 1; i < count; ++i)
        ends.insert(ends.end(), {0.0, 1.0 * i, 1.0 * i, 1.0 * ((i + 1 + i * i % 97) % count)});
    for (const char* precision : {"float", "double"}) {
        Scene scene = scene_of("euler", 0.1, {BoxGenerator({{"count", count}, {"velocity_randomness", 1}})},
                               {Force("springs", {{"pairs", List(ends, 2)}, {"stiffness", 0.3}, {"damping", 0.01}})});
        scene.set("precision", precision);
        const auto placed = all_of(Simulation(scene));
        const auto before = all_of(after(scene, 0.1));
        std::vector<Vec3> pulls(count, Vec3(0));
        for (std::size_t i = 0; i < ends.size(); i += 2) {
            const auto a = static_cast<std::size_t>(ends[i]);
            const auto b = static_cast<std::size_t>(ends[i + 1]);
            const Vec3 d = before[b].position - before[a].position;
            const Vec3 along = glm::normalize(d);
            const double tension = 0.3 * (glm::length(d) - glm::distance(placed[a].position, placed[b].position)) +
                                   0.01 * glm::dot(before[b].velocity - before[a].velocity, along);
            pulls[a] += tension * along;
            pulls[b] -= tension * along;
        }
        for (const Particle& p : all_of(after(scene, 0.2)))
            EXPECT_VECTOR(p.velocity, before[p.id].velocity + 0.1 * pulls[p.id], *precision == 'f' ? 1e-6 : 1e-14);
    }
}

TEST(Springs, HaltInOneStateHoweverStepsAreGrouped) {
    Scene scene = scene_of("euler", 0.5, {Generator("chain", {{"pinned", List({0})}})}, {GravityForceField()});
    scene.systems[0].set("substeps", 1);
    Simulation singly(scene);
    for (int step = 0; step < 500; ++step) singly.step();
    const Simulation at_once = after(scene, 250);
    ASSERT_EQ(at_once.failures().size(), 1);
    EXPECT_EQ(at_once.explain(at_once.failures()[0]), singly.explain(singly.failures().at(0)));
    EXPECT_EQ(at_once.hash(), singly.hash());
}

TEST(Springs, ManySmallSystemsMoveAsEachDoesAlone) {
    Scene scene = scene_of("verlet", 0.001, {Generator("chain", {{"pinned", List({0})}})}, {GravityForceField()});
    const Vec3 alone = after(scene, 0.2).particles()[9].position;
    scene.systems.resize(20, System(scene.systems[0]));
    Simulation together(scene, {.threads = 3});
    together.step(200);
    for (std::size_t i = 0; i < 20; ++i) EXPECT_EQ(together.particles(i)[9].position, alone);
}

TEST(StableStep, OfALargeBodyIsThatOfItsLightestParticles) {
    const auto limit = [](const Generator& body, const Force& force) {
        return Simulation(scene_of("symplectic_euler", 1, {body}, {force})).stable_step(0);
    };
    const auto cloth = [](double side) {
        return Generator("cloth", {{"resolution", List({side, side})}, {"total_mass", side * side}});
    };
    EXPECT_NEAR(limit(cloth(150), GravityForceField()), limit(cloth(20), GravityForceField()), 1e-9);
    std::vector<double> masses(30'000, 1);
    masses[12'345] = 1e-4;
    const Generator points =
        PointsGenerator({{"positions", std::vector(masses.size(), Vec3(1))}, {"masses", List(masses)}});
    EXPECT_NEAR(limit(points, RadialForceField(1)), 0.02, 1e-6);
}

TEST(Springs, ActOnlyWhileBothEndsLive) {
    const Scene scene = scene_of("rk4", 0.01, {HoseGenerator({{"rate", 1}, {"lifespan", 1.5}})},
                                 {Force("springs", {{"pairs", List({0, 1}, 2)}})});
    EXPECT_EQ(after(scene, 0.9).topology(0)->springs.size(), 0);
    EXPECT_EQ(after(scene, 1.2).topology(0)->springs.size(), 1);
    EXPECT_EQ(after(scene, 1.6).topology(0)->springs.size(), 0);
}

TEST(Cloth, HasItsThreeKindsOfSpringAndKeepsItsShapeWhenTheyAreEdited) {
    const Scene scene = scene_of(
        "verlet", 0.001, {Generator("cloth", {{"resolution", List({4, 3})}, {"u", {3, 0, 0}}, {"pinned", List({0})}})},
        {GravityForceField()});
    Simulation simulation(scene);
    EXPECT_EQ(simulation.particles()[6].position, Vec3(2, 0, 0.5));
    for (const auto& [stiffness, count] : {std::pair{1000, 17}, {500, 12}, {100, 10}}) {
        EXPECT_EQ(std::ranges::count(simulation.topology(0)->springs, stiffness, &Link::stiffness), count);
    }
    EXPECT_EQ(simulation.topology(0)->triangles.size(), 12);
    simulation.step(100);
    const std::uint64_t hash = simulation.hash();
    edit(simulation, scene, [](Scene& s) { s.systems[0].generators[0].set("stiffness", {7, 0, 0}); });
    EXPECT_EQ(simulation.hash(), hash);
    EXPECT_EQ(std::ranges::count(simulation.topology(0)->springs, 7, &Link::stiffness), 17);
}

Scene sheet(const char* integrator) {
    return scene_of(integrator, 1.0 / 60,
                    {Generator("cloth", {{"resolution", List({24, 24})}, {"pinned", List({0, 23})}})},
                    {GravityForceField()});
}

TEST(Cloth, StaysBoundedWithAutomaticSubstepsOrATightImplicitSolve) {
    for (const char* integrator : {"symplectic_euler", "rk4", "implicit_euler"}) {
        Scene scene = sheet(integrator);
        scene.systems[0].set("substeps", "auto");
        scene.systems[0].set("tolerance", 1e-10);
        const Simulation simulation = after(scene, 2);
        EXPECT_TRUE(simulation.failures().empty());
        for (const Particle& p : all_of(simulation)) ASSERT_LT(glm::length(p.position), 1.6) << integrator;
    }
}

TEST(Cloth, FollowsAGrab) {
    for (const char* integrator : {"verlet", "implicit_euler"}) {
        Scene scene = sheet(integrator);
        scene.systems[0].set("substeps", "auto");
        Simulation simulation(scene);
        simulation.apply(command::Grab{0, 300, {0.5, 0.4, 0.2}});
        simulation.step(60);
        EXPECT_VECTOR(simulation.particles()[300].position, Vec3(0.5, 0.4, 0.2), 0.1) << integrator;
    }
}

TEST(Implicit, AddsNoDampingOfItsOwnAndHandlesAnUnsymmetricForce) {
    // An idle spring makes the system coupled, so the same step goes through BiCGStab instead of a direct solve.
    const Generator pair =
        PointsGenerator({{"positions", std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}}}, {"velocity", {1, 2, 3}}});
    const Force spring("springs", {{"pairs", List({0, 1}, 2)}, {"stiffness", 1e4}});
    EXPECT_VECTOR(after(scene_of("implicit_euler", 0.1, {pair}, {spring}), 10).particles()[1].velocity, Vec3(1, 2, 3),
                  1e-9);
    const Particle turned =
        after(scene_of("implicit_euler", 0.1, {pair}, {spring, formula("30 * vy", "-30 * vx")}), 0.1).particles()[1];
    EXPECT_VECTOR(turned.velocity, Vec3(0.7, -0.1, 3), 1e-7);
}

TEST(Implicit, ReportsASolveThatDoesNotConverge) {
    Scene scene = sheet("implicit_euler");
    scene.systems[0].forces.push_back(formula("0", "y * 3600"));  // makes the matrix singular
    scene.systems[0].generators[0].set("pinned", List());
    const auto failures = after(scene, 0.1).failures();
    ASSERT_EQ(failures.size(), 1);
    EXPECT_THAT(failures[0].cause, HasSubstr("did not converge"));
}

}  // namespace
}  // namespace motes
