#include "support.hpp"

namespace motes {
namespace {

TEST(Emission, DoesNotDependOnTheStep) {
    for (const double dt : {1.0 / 30, 0.01, 1.0 / 240, 0.07}) {
        EXPECT_EQ(after(scene_of("euler", dt, {HoseGenerator({{"rate", 0.5}})}), 10).particle_count(), 5);
        EXPECT_EQ(after(scene_of("euler", dt, {HoseGenerator({{"rate", 66}})}), 10).particle_count(), 660);
    }
}

TEST(Emission, EachParticleIsBornAtItsOwnTime) {
    const auto particles =
        all_of(after(scene_of("rk4", 0.1, {HoseGenerator({{"rate", 1000}, {"velocity", {10, 0, 0}}})}), 1));
    ASSERT_EQ(particles.size(), 1000);
    for (std::size_t i = 1; i < particles.size(); ++i) {
        ASSERT_NEAR(particles[i - 1].position.x - particles[i].position.x, 0.01, 1e-12);
        ASSERT_NEAR(particles[i].age, particles[i].position.x / 10, 1e-12);
    }
}

TEST(Emission, EditingTheRateLeavesTheOldParticlesAlone) {
    const Scene scene = scene_of("rk4", 0.01, {HoseGenerator({{"rate", 100}, {"velocity_randomness", 1}})});
    Simulation simulation = after(scene, 1);
    edit(simulation, scene, [](Scene& s) { s.systems[0].generators[0].set("rate", 200); });
    simulation.run_until(2);
    EXPECT_EQ(simulation.particle_count(), 300);
    const auto untouched = all_of(after(scene, 2));
    for (std::size_t i = 0; i < 100; ++i) ASSERT_EQ(simulation.particles()[i].position, untouched[i].position);
    edit(simulation, scene, [](Scene& s) { s.systems[0].generators[0].set("rate", 0); });
    simulation.run_until(3);
    EXPECT_EQ(simulation.particle_count(), 300);
}

TEST(Emission, RemovingAGeneratorTakesOnlyItsParticles) {
    const Scene scene =
        scene_of("rk4", 0.01, {HoseGenerator({{"rate", 100}}), HoseGenerator({{"rate", 30}, {"mass", 2}})});
    Simulation simulation = after(scene, 1);
    edit(simulation, scene, [](Scene& s) { s.systems[0].generators.erase(s.systems[0].generators.begin()); });
    EXPECT_THAT(all_of(simulation),
                testing::AllOf(testing::SizeIs(30), testing::Each(testing::Field(&Particle::mass, 2))));
    EXPECT_EQ(generator_of(simulation.particles()[0].style), 0);
}

TEST(Emission, ChangingPrecisionKeepsTheParticles) {
    const Scene scene = load_scene("flag").scene;
    Simulation simulation = after(scene, 0.2);
    edit(simulation, scene, [](Scene& s) { s.set("precision", "float"); });
    simulation.run_until(0.3);
    EXPECT_VECTOR(simulation.particles()[400].position, after(scene, 0.3).particles()[400].position, 1e-3);
}

TEST(Emission, ShapesAreFilledEvenly) {
    const auto share = [](const char* type, const Assignments& keys, const std::function<bool(const Vec3&)>& inside) {
        Generator generator(type, keys);
        generator.set("count", 100000);
        const auto particles = all_of(Simulation(scene_of("rk4", 1, {generator})));
        return static_cast<double>(std::ranges::count_if(particles, inside, &Particle::position)) / 100000;
    };
    const auto within_half = [](const Vec3& p) { return glm::length(p) < 0.5; };
    EXPECT_NEAR(share("sphere", {}, within_half), 0.125, 0.006);
    EXPECT_NEAR(share("sphere", {}, [](const Vec3& p) { return p.x > 0.5; }), 5.0 / 32, 0.006);
    EXPECT_EQ(share("sphere", {}, [](const Vec3& p) { return glm::length(p) <= 1 + 1e-12; }), 1);
    EXPECT_NEAR(share("disc", {{"normal", {1, 2, 3}}}, within_half), 0.25, 0.006);
    EXPECT_EQ(share("disc", {{"normal", {1, 2, 3}}},
                    [](const Vec3& p) { return std::abs(glm::dot(p, Vec3(1, 2, 3))) < 1e-12; }),
              1);
    EXPECT_NEAR(share("box", {}, [](const Vec3& p) { return p.x > 0 && p.y > 0 && p.z < -0.5; }), 1.0 / 16, 0.004);
    EXPECT_NEAR(share("plane", {}, within_half), M_PI / 16, 0.006);
    EXPECT_EQ(
        share("ring", {{"radius", 2}}, [](const Vec3& p) { return std::abs(glm::length(p) - 2) < 1e-12 && p.y == 0; }),
        1);
}

TEST(Emission, GeneratorsHaveTheirOwnStreams) {
    const Generator hose = HoseGenerator({{"rate", 10}, {"position_randomness", 1}});
    const auto places = [&](std::size_t generators, std::uint32_t which) {
        std::vector<double> xs;
        for (const Particle& p : all_of(after(scene_of("rk4", 0.1, std::vector(generators, hose)), 1))) {
            if (generator_of(p.style) == which) xs.push_back(p.position.x);
        }
        return xs;
    };
    EXPECT_NE(places(2, 0), places(2, 1));
    EXPECT_EQ(places(2, 0), places(3, 0));
    EXPECT_EQ(places(2, 1), places(3, 1));
}

TEST(Emission, IdsFollowTheOrderOfBirthAcrossGenerators) {
    const auto particles = all_of(
        after(scene_of("rk4", 0.1,
                       {HoseGenerator({{"rate", 70}}), HoseGenerator({{"rate", 31}}), HoseGenerator({{"rate", 5}})}),
              2));
    EXPECT_EQ(particles.back().id, 211);
    EXPECT_TRUE(std::ranges::is_sorted(particles, std::greater{}, &Particle::age));
}

TEST(Emission, RandomnessStaysInItsRangeAndLivesEnd) {
    const Generator hose = HoseGenerator(
        {{"count", 20000}, {"mass", 2}, {"mass_randomness", 0.5}, {"lifespan", 1}, {"lifespan_randomness", 0.5}});
    const auto particles = all_of(Simulation(scene_of("rk4", 0.25, {hose})));
    EXPECT_NEAR(std::ranges::min(particles, {}, &Particle::mass).mass, 1, 0.01);
    EXPECT_NEAR(std::ranges::max(particles, {}, &Particle::mass).mass, 3, 0.01);
    EXPECT_EQ(after(scene_of("rk4", 0.25, {hose}), 0.49).particle_count(), 20000);
    EXPECT_NEAR(static_cast<double>(after(scene_of("rk4", 0.25, {hose}), 1.25).particle_count()), 5000, 200);
    EXPECT_EQ(after(scene_of("rk4", 0.25, {hose}), 1.5).particle_count(), 0);
}

TEST(Emission, ACourseHoseFollowsTheCoursesRuleAndStream) {
    Simulation simulation(parse_course(
        "num_systems 1 system hose_generator { position_randomness 2 velocity 1 0 0 mass_randomness 0.5 "
        "lifespan 1 desired_num_particles 35 } euler_integrator {} gravity_forcefield { gravity 0 -1 0 }"));
    int steps_of_life = 0;
    for (float life = 1; life > 0; life -= 0.1F) ++steps_of_life;  // the course's own rounding
    simulation.step(30);
    const auto particles = all_of(simulation);
    ASSERT_EQ(particles.size(), 3 * steps_of_life);
    ASSERT_EQ(particles.back().id, 89);
    long state = 0;
    std::vector<double> draws(std::size_t{90} * 11);
    for (double& u : draws) u = 2.0 * static_cast<double>(state = (1366 * state + 150889) % 714025) / 714025 - 1;
    for (const Particle& p : particles) {
        const double moves = 29 - std::floor(static_cast<double>(p.id) / 3);
        EXPECT_NEAR(p.position.x, 2 * draws[11 * p.id] + 0.1 * moves, 1e-5);
        EXPECT_NEAR(p.position.y, 2 * draws[11 * p.id + 1] - 0.01 * moves * (moves - 1) / 2, 1e-5);
        EXPECT_NEAR(p.mass, 1 + 0.5 * draws[11 * p.id + 9], 1e-6);
    }
}

TEST(Emission, TooManyParticlesStopWithAMessage) {
    const auto failures = after(scene_of("euler", 1, {HoseGenerator({{"rate", 1e12}})}), 1).failures();
    ASSERT_EQ(failures.size(), 1);
    EXPECT_THAT(failures[0].cause, HasSubstr("past the limit"));
}

}  // namespace
}  // namespace motes
