#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <random>

#include "support.hpp"

namespace motes {
namespace {

Scene drop(double height, double restitution, double dt = 1.0 / 30, const char* integrator = "rk4") {
    return scene_of(integrator, dt, {point({0, height, 0}, {0, 0, 0})}, {GravityForceField()},
                    {Collider("plane", {{"restitution", restitution}})});
}

TEST(Contact, IsFoundAtItsOwnTime) {
    Simulation simulation(drop(20, 1));
    while (simulation.particles()[0].velocity.y <= 0) {
        simulation.step();
        ASSERT_GE(simulation.particles()[0].position.y, 0);
    }
    const Particle p = simulation.particles()[0];
    const double speed = std::sqrt(p.velocity.y * p.velocity.y + 2 * 9.81 * p.position.y);
    EXPECT_NEAR(speed, 19.809089, 1e-6);
    EXPECT_NEAR(simulation.time() - (speed - p.velocity.y) / 9.81, 2.019275, 1e-6);
}

TEST(Contact, BouncesReachTheRightHeight) {
    for (const char* integrator : {"rk4", "verlet", "midpoint", "rk45"}) {
        for (const auto& [restitution, apex] : {std::pair{1.0, 2.0}, {0.8, 1.28}, {0.5, 0.5}}) {
            const Particle p = after(drop(2, restitution, 1.0 / 30, integrator), 0.9).particles()[0];
            EXPECT_NEAR(p.position.y + p.velocity.y * p.velocity.y / (2 * 9.81), apex, 1e-9) << integrator;
        }
    }
    Simulation euler(drop(2, 1, 0.01, "euler"));
    run(euler, {.until = 100, .every = 1, .on_frame = [](const Simulation& now) {
                    ASSERT_LT(now.particles()[0].position.y, 2.01);
                }});
    const Particle late = after(drop(2, 1), 1000).particles()[0];
    EXPECT_NEAR(late.position.y + late.velocity.y * late.velocity.y / (2 * 9.81), 2, 1e-7);
}

TEST(Contact, AParticleAtRestStaysAtRest) {
    for (const Integrator& integrator : Integrator::all()) {
        for (const char* precision : {"double", "float"}) {
            Scene scene = drop(1, 0.5, 0.01, integrator.name.c_str());
            scene.set("precision", precision);
            Simulation simulation = after(scene, 5);
            const double height = simulation.particles()[0].position.y;
            EXPECT_NEAR(height, 0, 1e-6) << integrator.name;
            for (int step = 0; step < 10000; step += 97) {
                simulation.step(97);
                ASSERT_EQ(simulation.particles()[0].position.y, height) << integrator.name << precision;
                ASSERT_EQ(simulation.particles()[0].velocity.y, 0) << integrator.name << precision;
            }
        }
    }
}

TEST(Contact, FrictionFollowsCoulomb) {
    const auto slide = [](const Vec3& velocity, const Vec3& gravity) {
        return after(scene_of("rk4", 0.01, {point({0, 0, 0}, velocity)}, {GravityForceField(gravity)},
                              {Collider("plane", {{"friction", 0.5}})}),
                     2)
            .particles()[0]
            .position.x;
    };
    EXPECT_NEAR(slide({5, 0, 0}, {0, -10, 0}), 2.5, 1e-9);
    EXPECT_EQ(slide({0, 0, 0}, {4.9, -10, 0}), 0);
    EXPECT_NEAR(slide({0, 0, 0}, {6, -10, 0}), 2, 1e-9);
}

TEST(Contact, AParticleRunsAlongAGroove) {
    const Particle p =
        after(scene_of("rk4", 0.01, {point({0.3, 1, 0}, {0, 0, 1})}, {GravityForceField()},
                       {Collider("plane", {{"normal", {2, 1, 0}}}), Collider("plane", {{"normal", {-2, 1, 0}}})}),
              10)
            .particles()[0];
    EXPECT_VECTOR(p.position, Vec3(0, 0, 10), 1e-6);
    EXPECT_VECTOR(p.velocity, Vec3(0, 0, 1), 1e-6);
}

TEST(Contact, AParticleDoesNotFeelWhichOthersSlideBesideIt) {
    const std::vector<Collider> corner{Collider("plane", {{"normal", {0.3, 1, 0}}, {"restitution", 0.2}}),
                                       Collider("plane", {{"normal", {-0.5, 1, 0.1}}, {"friction", 0.3}})};
    for (const char* precision : {"float", "double"}) {
        std::vector<Generator> all;
        for (int i = 0; i < 24; ++i) all.push_back(point({i / 4.0 - 3, 1.6, 0}, {std::sin(i), 0, std::cos(i)}));
        const auto run_with = [&](const std::vector<Generator>& generators) {
            Scene scene = scene_of("rk4", 0.01, generators, {GravityForceField()}, corner);
            scene.set("precision", precision);
            return all_of(after(scene, 3));
        };
        for (const Particle& p : run_with(all)) EXPECT_EQ(run_with({all[p.id]})[0].position, p.position) << p.id;
    }
}

TEST(Contact, FrictionStopsAParticleExactly) {
    for (const char* precision : {"float", "double"}) {
        for (int i = 1; i <= 20; ++i) {
            Scene scene = scene_of("rk4", 0.01, {point({0, 0, 0}, {0.037 * i, 0, 0.011 * i * i})},
                                   {GravityForceField(), Force("drag", {{"linear", 0.3}})},
                                   {Collider("plane", {{"friction", 0.3}})});
            scene.set("precision", precision);
            EXPECT_EQ(after(scene, 3).particles()[0].velocity, Vec3(0)) << precision << i;
        }
    }
}

TEST(Contact, NothingTunnelsThroughAThinOrSmallSolid) {
    for (const Collider& wall : {Collider("disc"), Collider("sphere", {{"radius", 0.01}}),
                                 Collider("box", {{"min", {-1, 0, -1}}, {"max", {1, 0, 1}}})}) {
        const Particle p = after(scene_of("euler", 1, {point({0, 3, 0}, {0, -1000, 0})}, {}, {wall}), 1).particles()[0];
        EXPECT_NEAR(p.velocity.y, 500, 1e-9) << wall.type();
    }
}

TEST(Contact, KillsAtTheTouchOfItsRadiusIfAsked) {
    Scene scene = scene_of(
        "rk4", 0.1, {HoseGenerator({{"count", 1}, {"position", {0, 3, 0}}, {"velocity", {0, -1, 0}}, {"size", 0.95}})},
        {}, {Collider("plane", {{"kill", true}, {"use_size", true}})});
    EXPECT_EQ(after(scene, 2).particle_count(), 1);
    EXPECT_EQ(after(scene, 2.1).particle_count(), 0);
}

TEST(Contact, ASpringyBodyGainsNoEnergyOnAnElasticFloor) {
    for (const char* integrator : {"rk4", "verlet", "yoshida4", "symplectic_euler"}) {
        const Generator dumbbell(
            "chain", {{"start", {0, 1, 0}}, {"end", {0.5, 1.5, 0}}, {"resolution", 2}, {"velocity", {0, 0, 1}}});
        const auto ends = all_of(after(
            scene_of(integrator, 0.01, {dumbbell}, {GravityForceField()}, {Collider("plane", {{"restitution", 1}})}),
            200));
        double energy = 500 * std::pow(glm::distance(ends[0].position, ends[1].position) - std::sqrt(0.5), 2);
        for (const Particle& p : ends) energy += p.mass * (glm::dot(p.velocity, p.velocity) / 2 + 9.81 * p.position.y);
        EXPECT_LE(energy, 1.02 * (9.81 * 1.25 + 0.5)) << integrator;
        EXPECT_NEAR(ends[0].velocity.z + ends[1].velocity.z, 2, 1e-9) << integrator;
    }
}

TEST(Constraints, LimitWrapAndRespawn) {
    const auto constrained = [](const char* type, const Assignments& keys) {
        Scene scene = scene_of("euler", 0.5, {point({0, 0, 0}, {3, 0, 0})});
        scene.systems[0].constraints.emplace_back(type, keys);
        return after(scene, 0.5).particles()[0];
    };
    EXPECT_VECTOR(constrained("speed_limit", {{"max_speed", 2}}).velocity, Vec3(2, 0, 0), 1e-15);
    EXPECT_VECTOR(constrained("speed_limit", {{"max_speed", 2}, {"scale_by_size", true}, {"min_speed", 1}}).velocity,
                  Vec3(1, 0, 0), 1e-15);
    EXPECT_EQ(constrained("wrap", {}).position.x, -0.5);
    EXPECT_EQ(constrained("wrap", {{"axes", {0, 1, 1}}}).position.x, 1.5);
    EXPECT_EQ(constrained("respawn", {{"start_min", {0, 0.5, 0}}, {"start_max", {0, 0.5, 0}}}).position,
              Vec3(0, 0.5, 0));
}

RC_GTEST_PROP(Contact, NoParticleEndsInsideOrGainsEnergy, (unsigned seed, bool in_float)) {
    std::mt19937 random(seed);
    const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
    const auto response = [&](Assignments keys) {
        keys.insert(keys.end(), {{"restitution", between(0, 1)}, {"friction", between(0, 0.5)}});
        return keys;
    };
    const Vec3 normal = glm::normalize(Vec3(between(-0.5, 0.5), 1, between(-0.5, 0.5)));
    const Vec3 ball(between(-2, 2), between(0, 1), between(-1, 1));
    const Vec3 corner(between(-2, 1), between(-1, 1), between(-2, 1));
    const std::vector<std::string> exact{"rk4", "verlet", "midpoint", "yoshida4", "taylor"};
    Scene scene =
        scene_of(exact[seed % exact.size()], between(0.005, 0.2),
                 {BoxGenerator({{"count", 200}, {"min", {-2, 4, -2}}, {"max", {2, 5, 2}}, {"velocity_randomness", 2}})},
                 {GravityForceField()},
                 {Collider("plane", response({{"normal", normal}})), Collider("sphere", response({{"center", ball}})),
                  Collider("box", response({{"min", corner}, {"max", corner + 1.5}}))});
    scene.set("precision", in_float ? "float" : "double");
    const double slack = in_float ? 1e-4 : 1e-11;
    const auto energy = [](const Particle& p) { return glm::dot(p.velocity, p.velocity) / 2 + 9.81 * p.position.y; };
    Simulation simulation(scene);
    while (simulation.time() < 3) {
        const auto before = all_of(simulation);
        simulation.step();
        for (const Particle& p : all_of(simulation)) {
            const Vec3 beyond = glm::abs(p.position - corner - 0.75) - 0.75;
            const double gap = std::min({glm::dot(p.position, normal), glm::distance(p.position, ball) - 1,
                                         std::max({beyond.x, beyond.y, beyond.z})});
            if (gap < -slack || energy(p) > energy(before[p.id]) + 100 * slack)
                RC_FAIL(fmt::format("gap {}, gain {}", gap, energy(p) - energy(before[p.id])));
        }
    }
    RC_ASSERT(simulation.failures().empty());
}

}  // namespace
}  // namespace motes
