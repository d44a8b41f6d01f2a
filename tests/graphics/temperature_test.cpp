#include "engine/engine.hpp"
#include "graphics/context.hpp"

namespace motes {
namespace {

using GpuTemperature = GraphicsTest;

TEST_F(GpuTemperature, WarmsABodyAsTheCpuDoesAndRefusesARandomGeneratorByName) {
    Scene scene = scene_of("euler", 0.01, {LatticeGenerator({.position_randomness = 0.02, .temperature = 2})});
    scene.set("precision", "float");
    const Simulation on_gpu(scene, {.backend = gpu});
    EXPECT_TRUE(on_gpu.engine(0).on_gpu());
    EXPECT_EQ(on_gpu.hash(), Simulation(scene).hash());

    scene.systems[0].generators = {HoseGenerator({.temperature = 2})};
    EXPECT_THAT(refusal([&] { Simulation(scene, {.backend = gpu}).step(); }), HasSubstr("'temperature'"));
}

}  // namespace
}  // namespace motes
