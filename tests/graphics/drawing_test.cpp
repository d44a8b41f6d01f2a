#include <numeric>

#include "graphics/context.hpp"
#include "render/framing.hpp"
#include "viewer/offscreen_renderer.hpp"

namespace motes {
namespace {

class Drawing : public GraphicsTest {
protected:
    /// A flat view in which a metre is a pixel, with the origin at the lower left.
    static Scene stage(const Generator& generator, const Assignments& drawing = {}) {
        Scene scene = scene_of("euler", 1, {generator});
        scene.set("precision", "float");
        scene.view =
            View({{"height", side}, {"target", {side / 2.0, side / 2.0, 0}}, {"background", {0, 0, 0}}, {"bloom", 0}});
        for (const auto& [key, value] : drawing) scene.systems[0].set(key, value);
        return scene;
    }

    Image draw(const Simulation& simulation, const Trails& trails = {}) {
        frame.capture(simulation, simulation.scene().view, trails, can);
        return OffscreenRenderer(renderer).photograph(frame, first_camera(simulation), {side, side});
    }

    /// The red light in the whole picture, before tone mapping.
    double total_light(const Scene& scene, std::shared_ptr<Backend> backend = {}) {
        Simulation simulation(scene, {.backend = std::move(backend)});
        simulation.step();
        draw(simulation);
        std::vector<float> reds(std::size_t{side} * side);
        glBindFramebuffer(GL_FRAMEBUFFER, renderer.light().framebuffer());
        glReadPixels(0, 0, side, side, GL_RED, GL_FLOAT, reds.data());
        return std::accumulate(reds.begin(), reds.end(), 0.0);
    }

    static glm::ivec3 pixel(const Image& image, int x, int y) {
        const std::uint8_t* bytes = &image.pixels[std::size_t{4} * ((side - 1 - y) * side + x)];
        return {bytes[0], bytes[1], bytes[2]};
    }

    static constexpr int side = 256;
    Renderer renderer{can};
    Frame frame;
};

TEST_F(Drawing, ALargeParticleOffScreenStillShows) {
    const Image image = draw(Simulation(
        stage(HoseGenerator({{"count", 1}, {"position", {-20, 128, 0}}, {"size", 100}}), {{"shape", "sphere"}})));
    int lit = 0;
    for (int x = 0; x < side; ++x) lit += pixel(image, x, 128).r > 0 ? 1 : 0;
    EXPECT_EQ(lit, 80);
}

TEST_F(Drawing, BrightnessDoesNotJumpBetweenSplatsAndQuads) {
    for (const double radius : {0.02, 0.5, 0.99, 1.01, 1.5, 4.0}) {
        const Scene scene =
            stage(BoxGenerator({{"count", 4000}, {"min", {20, 20, 0}}, {"max", {236, 236, 0}}, {"size", radius}}));
        EXPECT_NEAR(total_light(scene) / (4000 * M_PI / 3 * radius * radius), 1, 0.01) << radius;
        if (can.has_compute) {
            EXPECT_NEAR(total_light(scene, gpu) / total_light(scene), 1, 1e-3) << radius;
        }
    }
}

TEST_F(Drawing, ManySmallSystemsGiveTheLightOfOne) {
    for (const int each : {20, 200}) {
        Scene scene =
            stage(BoxGenerator({{"count", each}, {"min", {20, 20, 0}}, {"max", {236, 236, 0}}, {"size", 0.5}}));
        scene.systems.resize(4000 / each, System(scene.systems[0]));
        EXPECT_NEAR(total_light(scene) / (4000 * M_PI / 12), 1, 0.01) << each;
    }
}

TEST_F(Drawing, ASmallSpriteKeepsWithinItsSquare) {
    const Image image = draw(Simulation(
        stage(HoseGenerator({{"count", 1}, {"position", {128, 128, 0}}, {"size", 3.5}}), {{"shape", "sprite"}})));
    EXPECT_GT(pixel(image, 128, 128).r, 0);
    for (int y = 110; y < 146; ++y) {
        for (int x = 110; x < 146; ++x) ASSERT_TRUE(pixel(image, x, y).r == 0 || std::hypot(x - 127.5, y - 127.5) < 5);
    }
}

TEST_F(Drawing, ProgramsThatAreNoLongerUsedAreDropped) {
    gl::Programs programs;
    for (int edit = 0; edit < 40; ++edit) {
        for (int use = 0; use < 200; ++use) programs.use("bloom.glsl", fmt::format("#define EDIT {}\n", edit));
    }
    EXPECT_EQ(programs.size(), 16);
}

TEST_F(Drawing, AStreakHasTheSameLightAsSplatsOrAsAQuad) {
    for (const double length : {10.0, 31.0, 33.0}) {
        const Generator sparks = BoxGenerator({{"count", 4000},
                                               {"min", {20, 20, 0}},
                                               {"max", {200, 236, 0}},
                                               {"size", 0.5},
                                               {"velocity", {length, 0, 0}}});
        EXPECT_NEAR(total_light(stage(sparks, {{"streak", 1}})) / (4000 * M_PI / 12 * std::sqrt(1 + length / 1.5)), 1,
                    0.02)
            << length;
    }
}

TEST_F(Drawing, AMillionParticlesOnOnePixelDoNotOverflow) {
    const Scene scene =
        stage(HoseGenerator({{"count", can.has_compute ? 1e6 : 1e5}, {"position", {100.5, 100.5, 0}}, {"size", 0.9}}),
              {{"brightness", 50}});
    EXPECT_NEAR(total_light(scene) / (scene.systems[0].generators[0].real("count") * 50 * M_PI / 3 * 0.81), 1,
                can.has_compute ? 1e-5 : 0.05);
    EXPECT_EQ(pixel(draw(Simulation(scene)), 100, 100), glm::ivec3(255));
}

TEST_F(Drawing, AlphaBlendingPutsTheNearerInFrontFromEitherSide) {
    const Generator pair =
        PointsGenerator({{"positions", std::vector<Vec3>{{128, 128, 5}, {128, 128, -5}, {128, 128, 0}}},
                         {"colors", std::vector<Vec3>{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}},
                         {"size", 40}});
    for (const auto& backend : {std::shared_ptr<GpuBackend>(), can.has_compute ? gpu : nullptr}) {
        for (const double z : {100, -100}) {
            Scene scene = stage(pair, {{"blend", "alpha"}});
            scene.view.set("camera", {128, 128, z});
            const glm::ivec3 color = pixel(draw(Simulation(scene, {.backend = backend})), 128, 128);
            EXPECT_GT(z > 0 ? color.r : color.b, 190);
            EXPECT_LT(color.g + (z > 0 ? color.b : color.r), 20);
        }
    }
}

TEST_F(Drawing, AlphaBlendingSortsAcrossBlocksAlikeFromBothBackEnds) {
    // The red are born first, so the blue fill later blocks, though they lie behind. A small buffer makes many blocks.
    gl::Capabilities cramped = can;
    cramped.buffer_words = 1U << 17U;
    const auto sheet = [](double z, const Vec3& color) {
        return BoxGenerator(
            {{"count", 11'111}, {"min", {98, 98, z}}, {"max", {158, 158, z + 0.5}}, {"size", 3}, {"color", color}});
    };
    Scene scene = stage(sheet(1, {1, 0, 0}), {{"blend", "alpha"}});
    scene.systems[0].generators.push_back(sheet(-1, {0, 0, 1}));
    // At one depth, the order is that of birth.
    scene.systems[0].generators.push_back(BoxGenerator(
        {{"count", 777}, {"min", {10, 10, 0}}, {"max", {60, 60, 0}}, {"size", 5}, {"color_randomness", 1}}));
    const auto picture = [&](std::shared_ptr<Backend> backend) {
        const Simulation simulation(scene, {.backend = std::move(backend)});
        frame.capture(simulation, scene.view, {}, cramped);
        EXPECT_EQ(frame.layers[0].host.size() + frame.layers[0].device.size(), 3);
        Renderer own(cramped);
        return OffscreenRenderer(own).photograph(frame, first_camera(simulation), {side, side});
    };
    const Image image = picture({});
    EXPECT_GT(pixel(image, 128, 128).r, 150);
    EXPECT_LT(pixel(image, 128, 128).b, 10);
    if (!can.has_compute) return;
    const Image from_gpu = picture(std::make_shared<GpuBackend>(cramped, BackendChoice::gpu));
    for (std::size_t i = 0; i < image.pixels.size(); ++i) ASSERT_NEAR(from_gpu.pixels[i], image.pixels[i], 2) << i;
}

TEST_F(Drawing, ASolidHidesTheParticlesBehindIt) {
    Scene scene =
        stage(BoxGenerator({{"count", 4000}, {"min", {120, 120, -90}}, {"max", {136, 136, -80}}, {"size", 0.5}}));
    scene.systems[0].colliders.emplace_back("sphere", Assignments{{"center", {128, 128, 0}}, {"radius", 40}});
    const double with_particles = total_light(scene);
    scene.systems[0].generators.clear();
    EXPECT_NEAR(with_particles, total_light(scene), 1e-3);
}

TEST_F(Drawing, ColourFadesOverLifeInThePlainLook) {
    Scene scene = stage(HoseGenerator({{"count", 1},
                                       {"position", {100.5, 100.5, 0}},
                                       {"lifespan", 4},
                                       {"color", {1, 0, 0}},
                                       {"dead_color", {0, 0, 1}}}));
    scene.view.set("look", "plain");
    const Image image = draw(after(scene, 1));
    EXPECT_EQ(pixel(image, 101, 99), glm::ivec3(191, 0, 64));
    EXPECT_EQ(pixel(image, 102, 100), glm::ivec3(0));
}

TEST_F(Drawing, ASpriteShowsTheUsersSheet) {
    const TemporaryFolder folder;
    Image sheet{4, 4, {}};
    for (int i = 0; i < 16; ++i) sheet.pixels.insert(sheet.pixels.end(), {0, 255, 0, 255});
    write_png(sheet, folder.path / "sheet.png");
    const Scene scene =
        stage(HoseGenerator({{"count", 1}, {"position", {128, 128, 0}}, {"size", 30}}),
              {{"shape", "sprite"}, {"sprite", (folder.path / "sheet.png").string()}, {"sprite_grid", List({2, 2})}});
    EXPECT_EQ(pixel(draw(Simulation(scene)), 140, 128), glm::ivec3(0, 203, 0));
}

TEST_F(Drawing, VectorsAndTrailsOfACrowdComeFromAStableSample) {
    Scene scene = stage(BoxGenerator({{"count", 200000}, {"velocity", {1, 0, 0}}}), {{"trail", 5}, {"shape", "none"}});
    scene.view.set("vectors", 1);
    Simulation simulation(scene);
    Trails trails;
    for (int step = 0; step < 3; ++step, simulation.step()) trails.record(simulation);
    draw(simulation, trails);
    EXPECT_EQ(frame.layers[0].sample_stride, 256);
    EXPECT_LT(frame.layers[0].lines.size(), 20000);
    EXPECT_EQ(trails.records(0).front().particles.back().id, trails.records(0).back().particles.back().id);
}

TEST_F(Drawing, EveryBuiltInSceneShowsSomething) {
    for (const std::string& name : built_in_scenes()) {
        const Scene scene = load_scene(name).scene;
        const Image image = draw(after(scene, 40 * scene.real("dt")));
        int bright = 0;
        for (std::size_t i = 0; i < image.pixels.size(); ++i) bright += i % 4 != 3 && image.pixels[i] > 120 ? 1 : 0;
        EXPECT_GT(bright, 5) << name;
    }
}

TEST_F(Drawing, AnEmptyViewportIsNoError) {
    draw(Simulation(load_scene("galaxy").scene));
    for (const glm::ivec2 size : {glm::ivec2(0, 0), glm::ivec2(800, 0)})
        EXPECT_NO_THROW(renderer.draw(frame, Camera(), {0, {0, 0}, size}));
}

}  // namespace
}  // namespace motes
