#include <numeric>

#include "engine/engine.hpp"
#include "generators/bodies.hpp"
#include "support.hpp"

namespace motes {
namespace {

std::vector<Particle> born_of(const Generator& generator, const Assignments& settings = {}) {
    Scene scene = scene_of("euler", 0.01, {generator});
    for (const auto& [key, value] : settings) scene.set(key, value);
    return all_of(Simulation(scene));
}

std::pair<Vec3, Vec3> bounds_of(const std::vector<Particle>& particles) {
    std::pair bounds(Vec3{forever}, Vec3{-forever});
    for (const Particle& p : particles)
        bounds = {glm::min(bounds.first, p.position), glm::max(bounds.second, p.position)};
    return bounds;
}

double mean_of(const std::vector<Particle>& particles, const std::function<double(const Particle&)>& value) {
    return std::transform_reduce(particles.begin(), particles.end(), 0.0, std::plus(), value) /
           static_cast<double>(particles.size());
}

double twice_kinetic(const Particle& p) { return p.mass * glm::dot(p.velocity, p.velocity); }

Vec3 drift_of(const std::vector<Particle>& particles) {
    Vec3 momentum(0);
    for (const Particle& p : particles) momentum += p.mass * p.velocity;
    return momentum / (mean_of(particles, &Particle::mass) * static_cast<double>(particles.size()));
}

TEST(LatticeGenerator, FillsTheCentresOfWholeCellsFromItsLowestCorner) {
    const auto particles = born_of(LatticeGenerator({.min = {-7, 2, 1}, .max = {-5.6, 2.5, 2.9}, .spacing = 0.5}));
    ASSERT_EQ(particles.size(), 2 * 1 * 3);
    EXPECT_EQ(bounds_of(particles), std::pair(Vec3(-6.75, 2.25, 1.25), Vec3(-6.25, 2.25, 2.25)));
    EXPECT_EQ(particles[1].position, Vec3(-6.25, 2.25, 1.25));
}

TEST(LatticeGenerator, ForgivesTheRoundingOfTypedNumbers) {
    const auto cells = [](double from, double to, double spacing) {
        return LatticeGenerator({.min = {from, 0, 0}, .max = {to, spacing, spacing}, .spacing = spacing})
            .initial_count();
    };
    EXPECT_EQ(cells(0, 0.3, 0.1), 3);
    EXPECT_EQ(cells(1e6, 1e6 + 0.7, 0.1), 7);
    EXPECT_EQ(cells(0, 33.592, 1.6796), 20);
    EXPECT_EQ(cells(0, 33.5919, 1.679596), 20);
    EXPECT_EQ(cells(0, 1679.596, 1.6796), 1000);
    EXPECT_EQ(cells(0, 0.299, 0.1), 2);
    EXPECT_EQ(cells(0, 99999.9, 1), 99999);
}

TEST(LatticeGenerator, RefusesNoCellAndTooMany) {
    const auto refusal_of = [](const LatticeKeys& keys) { return refusal([&] { born_of(LatticeGenerator(keys)); }); };
    EXPECT_THAT(refusal_of({.max = {1, 0.05, 1}}), HasSubstr("no whole cell fits"));
    EXPECT_THAT(refusal_of({.max = {1, -1, 1}}), HasSubstr("'max' must not be below 'min'"));
    EXPECT_THAT(refusal_of({.spacing = 1e-4}), HasSubstr("1e+12 particles"));
    EXPECT_THAT(refusal_of({.spacing = 1e-300}), HasSubstr("the limit is"));
    EXPECT_THAT(refusal_of({.spacing = 0.00125, .packing = "fcc"}), HasSubstr("the limit is"));
}

TEST(LatticeGenerator, ScattersEvenlyWithinItsRandomness) {
    const auto exact = born_of(LatticeGenerator({.spacing = 0.05}));
    const auto particles = born_of(LatticeGenerator({.spacing = 0.05,
                                                     .position_randomness = 0.01,
                                                     .velocity_randomness = 2,
                                                     .size_randomness = 0.5,
                                                     .velocity = {5, 0, 0},
                                                     .size = 4}));
    const std::vector<std::function<double(const Particle&)>> draws{
        [&](const Particle& p) { return (p.position.y - exact[p.id].position.y) / 0.01; },
        [](const Particle& p) { return (p.velocity.x - 5) / 2; }, [](const Particle& p) { return p.velocity.y / 2; },
        [](const Particle& p) { return (p.size - 4) / 2; }};
    for (const auto& a : draws) {
        EXPECT_EQ(mean_of(particles, [&](const Particle& p) { return std::abs(a(p)) > 1 + 1e-9; }), 0);
        EXPECT_NEAR(mean_of(particles, a), 0, 0.025);
        for (const auto& b : draws) {
            const double covariance = mean_of(particles, [&](const Particle& p) { return a(p) * b(p); });
            EXPECT_NEAR(covariance, &a == &b ? 1.0 / 3 : 0, 0.015);
        }
    }
}

TEST(LatticeGenerator, HasAMiniatureOfTheSameExtent) {
    for (const char* packing : {"cubic", "fcc"}) {
        const LatticeGenerator slab({.min = {-3, 1, 2}, .max = {7, 1.3, 9}, .packing = packing, .temperature = 2});
        const auto few = born_of(miniature_of(slab));
        EXPECT_LE(few.size(), 4096);
        EXPECT_EQ(bounds_of(few), bounds_of(born_of(slab)));
        EXPECT_NEAR(mean_of(few, twice_kinetic), 3 * 2, 0.01);
    }
}

TEST(Temperature, GivesThoseMadeTogetherAnExactEnergyAndNoMomentum) {
    const std::vector<Vec3> three{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}};
    for (Generator generator :
         std::vector<Generator>{LatticeGenerator({.mass = 3}), BoxGenerator({.count = 9000, .mass_randomness = 0.9}),
                                HoseGenerator({.count = 2}), JellyGenerator(),
                                PointsGenerator({{"positions", three}, {"masses", List({1e-6, 1, 1e6}, 1)}})}) {
        generator.set("velocity", Vec3(4, 5, 6));
        generator.set("temperature", 0.7);
        auto particles = born_of(generator);
        EXPECT_VECTOR(drift_of(particles), Vec3(4, 5, 6), 1e-12) << generator.type();
        for (Particle& p : particles) p.velocity -= Vec3(4, 5, 6);
        const auto count = static_cast<double>(particles.size());
        EXPECT_NEAR(mean_of(particles, twice_kinetic), (3 - 3 / count) * 0.7, 1e-9) << generator.type();
    }
}

TEST(Temperature, IsMaxwellsForEachMassInABurstAndInAStream) {
    for (const EmissionKeys& emission : {EmissionKeys{.count = 20000}, EmissionKeys{.rate = 20000}}) {
        BoxGenerator box({.mass = 2, .mass_randomness = 0.9, .temperature = 5});
        box.set_keys(emission);
        const auto particles = all_of(after(scene_of("euler", 0.01, {box}), 1));
        for (int axis = 0; axis < 3; ++axis) {
            const auto share = [&](const Particle& p) { return p.mass * p.velocity[axis] * p.velocity[axis] / 5; };
            EXPECT_NEAR(mean_of(particles, [&](const Particle& p) { return p.mass < 2 ? share(p) : 0; }), 0.5, 0.03);
            EXPECT_NEAR(mean_of(particles, share), 1, 0.04);
            EXPECT_NEAR(mean_of(particles, [&](const Particle& p) { return share(p) < 1; }), 0.6827, 0.012);
            EXPECT_NEAR(mean_of(particles, [&](const Particle& p) { return share(p) > 9; }), 0.0027, 0.0013);
        }
    }
}

TEST(Temperature, MovesALoneParticleButNotThePinnedOrMassless) {
    const auto particles = born_of(PointsGenerator({{"positions", std::vector(3, Vec3(0))},
                                                    {"masses", List({1, 0, 1}, 1)},
                                                    {"pinned", List({0.0}, 1)},
                                                    {"temperature", 1}}));
    EXPECT_EQ(particles[0].velocity, Vec3(0));
    EXPECT_EQ(particles[1].velocity, Vec3(0));
    EXPECT_THAT(twice_kinetic(particles[2]), testing::AllOf(testing::Gt(0.01), testing::Lt(20)));
}

TEST(Temperature, WarmsArgonInFloat) {
    const double kT = 1.380649e-23 * 94;
    const LatticeGenerator argon(
        {.max = Vec3(5.26e-9), .spacing = 5.26e-10, .packing = "fcc", .mass = 6.63e-26, .temperature = kT});
    const auto particles = born_of(argon, {{"precision", "float"}, {"dt", 1e-14}, {"duration", 1e-11}});
    EXPECT_NEAR(mean_of(particles, twice_kinetic) / kT, 3 - 3.0 / 4000, 1e-6);
    EXPECT_VECTOR(drift_of(particles), Vec3(0), 1e-5);
}

TEST(Temperature, AndRandomnessFollowTheSeedButNotTheThreadsOrTheStep) {
    for (const Generator& generator : std::vector<Generator>{
             LatticeGenerator({.spacing = 0.04, .temperature = 1}),
             LatticeGenerator({.spacing = 0.04, .position_randomness = 1}),
             BoxGenerator({.count = 15000, .temperature = 1}), BoxGenerator({.rate = 9001, .temperature = 1})}) {
        Scene scene = scene_of("euler", 0.5, {generator});
        const auto last_velocity = [&](double dt) {
            Scene other = scene;
            other.set("dt", dt);
            return all_of(after(other, 1)).back().velocity;
        };
        EXPECT_EQ(last_velocity(0.5), last_velocity(0.125));
        Simulation alone(scene, {.threads = 1});
        Simulation shared(scene, {.threads = 3});
        alone.step(2);
        shared.step(2);
        EXPECT_EQ(alone.hash(), shared.hash());
        if (generator.rate() > 0) continue;
        edit(alone, scene, [](Scene& reseeded) { reseeded.set("seed", 99); });
        EXPECT_NE(all_of(alone).back().position + all_of(alone).back().velocity,
                  all_of(shared).back().position + all_of(shared).back().velocity);
    }
}

}  // namespace
}  // namespace motes
