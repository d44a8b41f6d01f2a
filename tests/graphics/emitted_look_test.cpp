#include "graphics/context.hpp"
#include "io/files.hpp"
#include "render/framing.hpp"
#include "viewer/offscreen_renderer.hpp"

namespace motes {
namespace {

using EmittedLook = GraphicsTest;

/// Shaders find a particle's appearance in another way for none, one and several generators.
TEST_F(EmittedLook, IsTheGivenColourAndNeverFades) {
    if (!can.has_compute) GTEST_SKIP();
    constexpr int side = 32;
    const Generator fading = HoseGenerator(
        {{"position", {99, 0, 0}}, {"color", {0, 1, 0}}, {"dead_opacity", 0}, {"dead_size", 0}, {"lifespan", 1}});
    const TemporaryFolder folder;
    Renderer renderer(can);
    for (const std::size_t generators : {0, 1, 2}) {
        for (const auto& backend : {std::shared_ptr<GpuBackend>(), gpu}) {
            SCOPED_TRACE(fmt::format("{} generators, {}", generators, backend ? "GPU" : "CPU"));
            Scene scene = scene_of("euler", 0.1, std::vector(generators, fading));
            scene.set("precision", "float");
            scene.view = View({{"height", 4}, {"target", {1, 2, 0}}, {"background", {0, 0, 0}}, {"bloom", 0}});
            Simulation simulation(scene, {.backend = backend});
            simulation.emit({.positions = {{1, 2, 0}}, .sizes = {1}, .lifespans = {1}, .colors = {{1, 0, 0}}});
            const auto middle_pixel = [&] {
                Frame frame;
                frame.capture(simulation, scene.view, {}, can);
                const Image image =
                    OffscreenRenderer(renderer).photograph(frame, first_camera(simulation), {side, side});
                const std::uint8_t* bytes = &image.pixels[std::size_t{4} * (side * side + side) / 2];
                return std::array<int, 3>{bytes[0], bytes[1], bytes[2]};
            };
            const auto young = middle_pixel();
            EXPECT_GT(young[0], young[1] + 100);
            EXPECT_EQ(young[1], young[2]);
            simulation.step(9);
            EXPECT_EQ(middle_pixel(), young);

            const auto exporter = open_exporter(folder.path / "a.csv", {.csv_color = true});
            exporter->add(simulation);
            exporter->finish();
            EXPECT_THAT(read_file(folder.path / "a.csv", 1 << 20), HasSubstr(",1,2,0,0,0,0,1,0.9,1,0,0\n"));
        }
    }
}

}  // namespace
}  // namespace motes
