#include "platform/abandonment.hpp"

#include <thread>

#include "engine/engine.hpp"
#include "support.hpp"

namespace motes {
namespace {

/// Once the work has had time to get into its long loop.
std::jthread set_soon(std::atomic<bool>& flag) {
    return std::jthread([&] {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        flag = true;
    });
}

Generator ball(double count) { return Generator("sphere", {{"count", count}}); }

TEST(Abandonment, ACoupledStepThrowsFromItsMiddleAndChangesNothing) {
    for (const char* integrator : {"euler", "rk45", "implicit_euler"}) {
        std::atomic<bool> flag = false;
        Simulation simulation(scene_of(integrator, 0.01, {ball(300'000)}, {Force("nbody")}),
                              {.threads = 2, .abandoned = &flag});
        const std::uint64_t before = simulation.hash();
        const std::jthread quits = set_soon(flag);
        EXPECT_THROW(simulation.step(), Abandoned) << integrator;
        EXPECT_EQ(simulation.hash(), before);
        EXPECT_TRUE(simulation.failures().empty());
    }
}

TEST(Abandonment, TilesThatAreLeftAtDifferentTimesHaltTheirSystem) {
    Scene scene = scene_of("rk4", 0.01, {ball(300'000)}, {formula("sin(y)", "cos(x)")});
    scene.systems[0].set("substeps", 100'000);
    Simulation simulation(scene, {.threads = 2});
    std::atomic<bool> flag = false;
    const std::jthread quits = set_soon(flag);
    const Abandonment abandonment(&flag);
    EXPECT_THROW(simulation.step(), Abandoned);
    EXPECT_EQ(simulation.failures().size(), 1);
}

TEST(Abandonment, ReachesPotentialsEstimatesAndComparisons) {
    const Scene stars = scene_of("euler", 0.01, {ball(1000)}, {Force("nbody")});
    const Simulation simulation(stars);
    const Simulation cloth(scene_of("rk4", 0.01, {Generator("cloth")}));
    const std::atomic<bool> flag = true;
    EXPECT_THROW(compare(stars, {.abandoned = &flag}), Abandoned);
    const Abandonment abandonment(&flag);
    EXPECT_THROW(simulation.engine(0).sample({}, Quantity::potential), Abandoned);
    EXPECT_THROW(cloth.stable_step(0), Abandoned);
    EXPECT_THROW(Simulation{stars}, Abandoned);
}

TEST(Abandonment, WorkThatEndsWithinTheGraceIsComplete) {
    const Scene scene = scene_of("rk4", 0.01, {Generator("cloth")}, {GravityForceField()});
    const std::uint64_t undisturbed = after(scene, 0.1).hash();
    const std::atomic<bool> flag = true;
    const Abandonment abandonment(&flag, 1e6);
    EXPECT_EQ(after(scene, 0.1).hash(), undisturbed);
}

}  // namespace
}  // namespace motes
