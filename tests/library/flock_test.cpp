#include "engine/engine.hpp"
#include "support.hpp"

namespace motes {
namespace {

const Vec3 slant = Vec3(2, -3, 6) / 7.0;
const Vec3 far_off(100, 0, 0);

Force flock(double cohesion, double alignment, const Value& separation = {}) {
    return Force("flock",
                 {{"radius", 3}, {"cohesion", cohesion}, {"alignment", alignment}, {"separation", separation}});
}

/// They have no mass, and need none.
Scene two_birds(const Force& force, const Vec3& gap, const Vec3& velocity = Vec3(0)) {
    return scene_of("rk4", 0.01, {point(far_off, Vec3(0), 0), point(far_off + gap, velocity, 0)}, {force});
}

double gap_in(const Simulation& simulation) {
    return glm::distance(simulation.particles()[0].position, simulation.particles()[1].position);
}

TEST(Flock, CohesionAndAlignmentFollowTheirLaws) {
    EXPECT_NEAR(gap_in(after(two_birds(flock(1, 0), slant), 0.5)), std::cos(std::sqrt(0.5)), 1e-8);
    const auto birds = all_of(after(two_birds(flock(0, 1), slant, {0, 1, 0}), 1));
    EXPECT_VECTOR(birds[1].velocity - birds[0].velocity, Vec3(0, std::exp(-2), 0), 1e-8);
}

TEST(Flock, ALoneBirdFliesStraight) {
    const auto birds = all_of(after(two_birds(flock(1, 1, 5), 3.01 * slant, slant), 1));
    EXPECT_EQ(birds[0].position, far_off);
    EXPECT_EQ(birds[1].velocity, slant);
}

TEST(Flock, BirdsMeetThroughAPeriodicWall) {
    Scene scene = two_birds(flock(1, 0), {9, 0, 0});
    scene.systems[0].constraints.push_back(WrapConstraint({{"min", Vec3(99.5, -5, -5)}, {"max", Vec3(109.5, 5, 5)}}));
    EXPECT_NEAR(10 - gap_in(after(scene, 0.5)), std::cos(std::sqrt(0.5)), 1e-8);
}

TEST(Flock, TwoSettleWhereThePushBalancesCohesion) {
    EXPECT_NEAR(gap_in(after(two_birds(flock(4, 2, 2), slant), 10)), 0.25, 1e-6);
    EXPECT_NEAR(gap_in(after(two_birds(flock(4, 2), Vec3(0)), 10)), 3.0 / 8, 1e-6);
}

TEST(Flock, ACrowdAgreesWithTheSumOverEveryPair) {
    const Generator crowd =
        SphereGenerator({{"count", 300}, {"radius", 7}, {"center", far_off}, {"velocity_randomness", 1}});
    const Simulation simulation(scene_of("rk4", 0.01, {crowd}, {flock(2, 3, 12)}));
    const Sample found = simulation.engine(0).sample({}, Quantity::acceleration);
    const Sample around = simulation.engine(0).sample({}, Quantity::surroundings);
    for (std::size_t i = 0; i < found.particles.size(); ++i) {
        const Particle& bird = found.particles[i];
        Vec3 steering(0);
        Vec3 push(0);
        double count = 0;
        for (const Particle& other : found.particles) {
            const Vec3 way = other.position - bird.position;
            if (other.id == bird.id || glm::length(way) >= 3) continue;
            steering += 2.0 * way + 3.0 * (other.velocity - bird.velocity);
            push -= glm::normalize(way) * (12 - 4 * glm::length(way));
            ++count;
        }
        EXPECT_VECTOR(found.values[i], steering / std::max(count, 1.0) + push, 1e-10);
        EXPECT_EQ(around.values[i].z, count);
    }
}

TEST(Flock, StrongRulesStayStable) {
    for (const char* integrator : {"rk4", "verlet", "symplectic_euler"}) {
        Scene scene = two_birds(flock(1e6, 1e3, 0), slant, {0, 1, 0});
        scene.systems[0].integrator = Integrator::named(integrator);
        EXPECT_LT(gap_in(after(scene, 0.5)), 1e-6) << integrator;
    }
}

}  // namespace
}  // namespace motes
