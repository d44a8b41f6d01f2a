#include "support.hpp"

namespace motes {
namespace {

TEST(Clock, TakesOneShortStepWhenTheRunIsFarShorterThanDt) {
    const Generator hose = HoseGenerator({{"rate", 2}, {"velocity", {1, 0, 0}}});
    Simulation simulation(scene_of("rk4", 1e12, {hose}));
    run(simulation, {});
    EXPECT_EQ(simulation.steps(), 1);
    ASSERT_EQ(simulation.particle_count(), 20);
    for (const Particle& p : all_of(simulation)) EXPECT_NEAR(p.position.x, 10 - static_cast<double>(p.id) / 2, 1e-14);
    simulation.run_until(5);
    EXPECT_EQ(simulation.time(), 10);
}

TEST(Clock, AndBirthsAreTheSameInAnyUnitOfTime) {
    for (const double unit : {1.0, 1e-21, 1e17}) {
        const Generator hose =
            HoseGenerator({{"rate", 4 / unit}, {"lifespan", 2.1 * unit}, {"velocity", {1 / unit, 0, 0}}});
        Scene scene = scene_of("rk4", 0.3 * unit, {hose});
        scene.set("duration", 10 * unit);
        const Simulation simulation = after(scene, 10 * unit);
        EXPECT_EQ(simulation.steps(), 34);
        ASSERT_EQ(simulation.particle_count(), 8) << unit;
        for (const Particle& p : all_of(simulation))
            EXPECT_NEAR(p.position.x, 10 - static_cast<double>(p.id) / 4, 1e-13);

        scene.systems[0].generators[0].set("lifespan", forever);
        Simulation sampled(scene, {.sample_size = 1000});
        sampled.run_until(10 * unit);
        EXPECT_EQ(sampled.particle_count(), 40) << unit;
    }
}

TEST(Clock, CountsParticleStepsAcrossChangesOfDt) {
    const Scene scene = scene_of("rk4", 0.1, {HoseGenerator({{"count", 10}})});
    Simulation simulation = after(scene, 0.25);
    EXPECT_EQ(simulation.particle_steps(), 30);
    edit(simulation, scene, [](Scene& s) { s.set("dt", 0.001); });
    simulation.step(2);
    EXPECT_EQ(simulation.particle_steps(), 50);
    edit(simulation, scene, [](Scene& s) { s.set("precision", "float"); });
    simulation.step();
    EXPECT_EQ(simulation.particle_steps(), 60);
}

}  // namespace
}  // namespace motes
