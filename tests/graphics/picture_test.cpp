#include <future>
#include <glm/gtc/type_ptr.hpp>

#include "engine/engine.hpp"
#include "motes/viewer.hpp"
#include "support.hpp"

namespace motes {
namespace {

/// A ball that is thrown across the picture, with its trail.
Scene throw_of_a_ball() {
    Scene scene = scene_of("rk4", 0.01, {point({-3, 1, 0}, {6, 4, 0})}, {Force("gravity")});
    scene.set("precision", "float");
    scene.view.set("height", 8);
    scene.systems[0].set("trail", 0.5);
    return scene;
}

struct Lit {
    int count = 0;
    glm::ivec2 low{1 << 20};
    glm::ivec2 high{-1};
};

Lit lit_pixels(const Image& image) {
    Lit lit;
    for (int i = 0; i < image.width * image.height; ++i) {
        if (*std::max_element(&image.pixels[4 * i], &image.pixels[4 * i + 3]) < 40) continue;
        const glm::ivec2 place(i % image.width, i / image.width);
        lit = {lit.count + 1, glm::min(lit.low, place), glm::max(lit.high, place)};
    }
    return lit;
}

TEST(Render, ASimulationHasTheTrailThatItsSceneWouldHave) {
    const Image whole = render(throw_of_a_ball(), "", {.width = 160, .height = 160, .run = {.steps = 100}});
    const Lit lit = lit_pixels(whole);
    EXPECT_GT(lit.high.x - lit.low.x, 30);

    Simulation simulation(throw_of_a_ball());
    simulation.step(90);
    EXPECT_EQ(render(simulation, "", {.width = 160, .height = 160, .run = {.steps = 10}}).pixels, whole.pixels);
    EXPECT_EQ(render(simulation, 160, 160).pixels, whole.pixels);
    EXPECT_EQ(simulation.steps(), 100);
    EXPECT_EQ(simulation.hash(), after(throw_of_a_ball(), 1).hash());
}

TEST(Render, FramesGoOnFromThePresentAtTheirRate) {
    const TemporaryFolder folder;
    Simulation simulation = after(throw_of_a_ball(), 0.3);
    const Image last =
        render(simulation, folder.path / "f%02d.png", {.width = 64, .height = 48, .run = {.until = 0.8}, .fps = 10});
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path), {}), 5);
    EXPECT_EQ(read_png(folder.path / "f04.png").pixels, last.pixels);
    EXPECT_EQ(read_png(folder.write("bytes.png", encode_png(last))).pixels, last.pixels);
    EXPECT_EQ(simulation.time(), 0.8);
    EXPECT_THAT(refusal([&] { render(simulation, folder.path / "a.jpg"); }), HasSubstr("must end in"));
    EXPECT_THAT(refusal([&] { render(simulation, "", {.race = {{"euler"}}}); }), HasSubstr("time 0"));
}

TEST(Render, ASimulationHasItsOwnBackEndAgainAfterAnException) {
    const auto gpu = gpu_backend(BackendChoice::gpu);
    Simulation simulation(throw_of_a_ball(), {.backend = gpu});
    const auto give_up = [&](const Image&) {
        if (simulation.steps() == 20) throw std::logic_error("enough");
    };
    EXPECT_THROW(render(simulation, {.width = 32, .height = 32, .run = {.every = 10}}, give_up), std::logic_error);
    simulation.step(80);
    EXPECT_TRUE(simulation.options().backend == gpu && simulation.engine(0).on_gpu());
    EXPECT_VECTOR(simulation.particles()[0].position, Vec3(3, 5 - 9.81 / 2, 0), 1e-4);
}

TEST(GpuBackend, ServesAnyThreadBesideOthersAndBesidePictures) {
    Scene scene = throw_of_a_ball();
    scene.systems[0].generators.emplace_back("hose", Assignments{{"rate", 500}, {"velocity_randomness", 1}});
    const Simulation first(scene, {.backend = gpu_backend(BackendChoice::gpu)});
    const auto finish = [](Simulation simulation) {
        for (int i = 0; i < 50; ++i) simulation.step(2);
        EXPECT_TRUE(simulation.engine(0).on_gpu());
        EXPECT_VECTOR(simulation.particles()[0].position, Vec3(3, 5 - 9.81 / 2, 0), 1e-4);
        return simulation.hash();
    };
    auto shared = std::async(std::launch::async, finish, first);
    auto apart =
        std::async(std::launch::async, finish, Simulation(scene, {.backend = gpu_backend(BackendChoice::gpu)}));
    EXPECT_GT(lit_pixels(render(first, 160, 160)).count, 0);
    const std::uint64_t hash = finish(first);
    EXPECT_EQ(shared.get(), hash);
    EXPECT_EQ(apart.get(), hash);
}

TEST(GpuBackend, RefusesWhatItMustTakeAndOtherwiseLeavesItToTheCpu) {
    Scene scene = throw_of_a_ball();
    scene.set("precision", "double");
    EXPECT_THAT(refusal([&] { Simulation(scene, {.backend = gpu_backend(BackendChoice::gpu)}); }), HasSubstr("float"));
    EXPECT_FALSE(Simulation(scene, {.backend = gpu_backend()}).engine(0).on_gpu());
    EXPECT_THAT(refusal([] { gpu_backend(BackendChoice::gpu, "abacus"); }), HasSubstr("no graphics device 'abacus'"));
}

std::vector<Vec3> helix(double scale, const Vec3& offset) {
    std::vector<Vec3> points;
    for (int i = 0; i < 300; ++i)
        points.push_back(offset + scale * Vec3(std::cos(i / 10.0), i / 150.0, std::sin(i / 10.0)));
    return points;
}

TEST(Points, FillThePictureAlikeAtAnyScaleAndOffset) {
    const auto lit_by = [](const std::vector<Vec3>& points) {
        return lit_pixels(render(Simulation(scene_of_points(points)), 200, 200));
    };
    const Lit usual = lit_by(helix(1, Vec3(0)));
    EXPECT_GT(usual.count, 1500);
    EXPECT_TRUE(usual.low.x > 0 && usual.low.y > 0 && usual.high.x < 199 && usual.high.y < 199);
    EXPECT_GT(usual.high.x - usual.low.x, 120);
    for (const auto& [scale, offset] :
         {std::pair{1e-30, Vec3(0)}, {1e40, Vec3(3e40)}, {0.01, Vec3(6e6, -4e5, 70)}, {3, Vec3(90)}}) {
        const Lit lit = lit_by(helix(scale, offset));
        EXPECT_NEAR(lit.count, usual.count, 0.03 * usual.count) << scale;
        EXPECT_NEAR(lit.low.x, usual.low.x, 1) << scale;
        EXPECT_NEAR(lit.high.y, usual.high.y, 1) << scale;
    }
    EXPECT_GT(lit_by({Vec3(1e9, 2, 3)}).count, 20);
}

TEST(Points, TakeColoursValuesAndSizesOrSayWhatIsWrong) {
    const std::vector<Vec3> two{{9, 5, 0}, {11, 5, 0}};
    const auto colors = [&](const PointStyle& style) {
        const Image image = render(Simulation(scene_of_points(two, style)), 100, 100);
        const auto at = [&](int x) { return glm::make_vec3(&image.pixels[4 * (100 * 50 + x)]); };
        return std::pair<glm::ivec3, glm::ivec3>{at(22), at(78)};
    };
    const auto [red, blue] = colors({.colors = {{1, 0, 0}, {0, 0, 1}}, .sizes = {0.6}});
    EXPECT_TRUE(red.r > 2 * red.b && blue.b > 2 * blue.r);
    const auto [yellow, violet] = colors({.values = {7e-9, -2e-9}, .sizes = {0.6, 0.6}});
    EXPECT_TRUE(yellow.g > yellow.b && violet.b > violet.g);

    EXPECT_THAT(refusal([&] { scene_of_points(two, {.values = {1, 2, 3}}); }), HasSubstr("2 points, but 3 values"));
    EXPECT_THAT(refusal([&] { scene_of_points(two, {.colors = {Vec3(1)}, .values = {1}}); }), HasSubstr("not both"));
    EXPECT_THAT(refusal([] { scene_of_points(std::vector{Vec3(0), Vec3(0, NAN, 0)}); }), HasSubstr("point 1"));
    EXPECT_THAT(refusal([] { scene_of_points({}); }), HasSubstr("no points"));
}

}  // namespace
}  // namespace motes
