#include "support.hpp"

/// A few joined particles among many free ones.
namespace motes {
namespace {

const Generator crowd = BoxGenerator({{"count", 3000}, {"velocity_randomness", 2}});

TEST(CoupledGroup, ASpringAmongManyOscillatesAndTheRestAreUntouched) {
    const Generator ends = PointsGenerator({{"positions", std::vector<Vec3>{{5, 1, 2}, {5, 4, 6}}}});
    const Force gravity = GravityForceField({1, -2, 3});
    const Force spring("springs", {{"pairs", List({3000, 3001}, 2)}, {"stiffness", 8}, {"rest_length", 4}});
    for (const char* integrator : {"rk4", "rk45", "yoshida4"}) {
        const Simulation joined = after(scene_of(integrator, 0.001, {crowd, ends}, {spring, gravity}), 0.5);
        const Simulation free = after(scene_of(integrator, 0.001, {crowd}, {gravity}), 0.5);
        const ParticleView view = joined.particles();
        EXPECT_NEAR(glm::distance(view[3000].position, view[3001].position), 4 + std::cos(4 * 0.5), 1e-8);
        EXPECT_EQ(joined.topology(0)->springs.at(0).second, 3001);
        EXPECT_EQ(view[3000].style & style_pinned, 0);
        for (std::size_t i = 0; i < 3000; ++i) ASSERT_EQ(view[i].position, free.particles()[i].position);
    }
}

TEST(CoupledGroup, ACurtainInAFountainMovesAsItDoesAlone) {
    const Generator cloth("cloth", {{"resolution", List({6, 6})}, {"pinned", List({0, 5})}, {"damping", 0.1}});
    const Generator fountain = HoseGenerator({{"rate", 4000}, {"lifespan", 0.4}, {"lifespan_randomness", 0.5}});
    Scene scene = scene_of("verlet", 0.01, {cloth}, {GravityForceField()});
    scene.systems[0].colliders.push_back(Collider("plane", {{"point", {0, -0.5, 0}}}));
    const Simulation alone = after(scene, 1);
    scene.systems[0].generators.push_back(fountain);
    const Simulation among = after(scene, 1);
    for (std::size_t i = 0; i < 36; ++i) EXPECT_EQ(among.particles()[i].position, alone.particles()[i].position);
}

TEST(CoupledGroup, BirthsAndDeathsOfItsEndsDoNotDependOnHowStepsAreGrouped) {
    const Generator hose =
        HoseGenerator({{"rate", 5000}, {"lifespan", 0.5}, {"lifespan_randomness", 0.5}, {"velocity_randomness", 3}});
    const Force springs("springs", {{"pairs", List({7, 900, 900, 2500, 3, 4}, 2)}, {"stiffness", 50}});
    Scene scene = scene_of("rk4", 0.01, {hose}, {GravityForceField(), springs});
    for (const bool kills : {false, true}) {
        if (kills) scene.systems[0].colliders.push_back(Collider("plane", {{"point", {0, -0.5, 0}}, {"kill", true}}));
        Simulation at_once(scene, {.threads = 2});
        Simulation singly(scene, {.threads = 1});
        at_once.step(55);
        for (int step = 0; step < 55; ++step, singly.particle_count()) singly.step();
        EXPECT_EQ(at_once.hash(), singly.hash());
        Scene unjoined = scene;
        unjoined.systems[0].forces.pop_back();
        EXPECT_NE(after(scene, 0.25).hash(), after(unjoined, 0.25).hash());
    }
}

}  // namespace
}  // namespace motes
