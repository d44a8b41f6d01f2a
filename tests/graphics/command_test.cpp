#include "graphics/context.hpp"

namespace motes {
namespace {

using GpuCommands = GraphicsTest;

void expect_same_particles(const Simulation& on_gpu, const Simulation& on_cpu) {
    ASSERT_TRUE(on_gpu.engine(0).on_gpu());
    const auto actual = all_of(on_gpu);
    const auto expected = all_of(on_cpu);
    ASSERT_EQ(actual.size(), expected.size());
    for (std::size_t i = 0; i < actual.size(); ++i) {
        ASSERT_EQ(std::tie(actual[i].id, actual[i].style), std::tie(expected[i].id, expected[i].style));
        EXPECT_VECTOR(actual[i].position, expected[i].position, 1e-4);
    }
}

Scene followed_fountain() {
    const Generator hose = HoseGenerator({{"rate", 503}, {"velocity_randomness", 2}, {"lifespan", 0.155}});
    Scene scene = scene_of("rk4", 0.01, {hose}, {Force("attractor", {{"softening", 1}, {"follow_pointer", true}})});
    scene.set("precision", "float");
    return scene;
}

TEST_F(GpuCommands, DoAsOnTheCpuAndRewind) {
    Scene scene = followed_fountain();
    Simulation on_gpu(scene, {.backend = gpu});
    Simulation on_cpu(scene);
    std::vector<std::uint64_t> hashes;
    for (int step = 0; step < 40; ++step) {
        if (step == 30) scene.systems[0].generators.clear();
        for (Simulation* simulation : {&on_gpu, &on_cpu}) {
            const auto ids = simulation->emit(
                {.positions = {{1, 2, step}, {3, 2, 1}}, .lifespans = {0.055, forever}, .colors = {{1, 0.5, 0}}});
            if (step % 5 == 0) simulation->set({ids[1]}, {{-1, 0, 1}}, {{0, 3, 0}});
            if (step % 7 == 0) simulation->kill({ids[0] / 2, ids[0]});
            simulation->apply(command::MovePointer{{0.1 * step, 1, 0}});
            if (step == 30) simulation->apply(command::Edit{std::make_shared<Scene>(scene)});
        }
        hashes.push_back(on_gpu.hash());
        on_gpu.step();
        on_cpu.step();
        expect_same_particles(on_gpu, on_cpu);
    }
    for (const int step : {14, 35, 0}) {
        on_gpu.seek(step);
        EXPECT_EQ(on_gpu.hash(), hashes[step]);
    }
}

TEST_F(GpuCommands, EmittingForEverTakesBoundedRoom) {
    Simulation simulation(followed_fountain(), {.backend = gpu});
    for (int step = 0; step < 60; ++step) {
        simulation.emit({.positions = std::vector(1000, Vec3(1)), .lifespans = {0.025}});
        simulation.step();
    }
    EXPECT_LT(simulation.engine(0).slots(), 12'000);
}

TEST_F(GpuCommands, ARunMovesBetweenBackEndsWithItsPast) {
    Simulation on_cpu(followed_fountain());
    on_cpu.step(5);
    on_cpu.emit({{{1, 2, 3}}});
    Simulation on_gpu(on_cpu, {.backend = gpu});
    for (const int step : {20, 8}) {
        on_cpu.seek(step);
        on_gpu.seek(step);
        expect_same_particles(on_gpu, on_cpu);
    }
    EXPECT_EQ(Simulation(on_gpu, {}).hash(), on_gpu.hash());
}

}  // namespace
}  // namespace motes
