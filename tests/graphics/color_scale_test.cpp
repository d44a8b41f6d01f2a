#include "graphics/context.hpp"
#include "render/colors.hpp"
#include "render/framing.hpp"
#include "viewer/offscreen_renderer.hpp"

namespace motes {
namespace {

using ColorByNeighbours = GraphicsTest;

TEST_F(ColorByNeighbours, EachParticleShowsItsValueAndOtherSystemsKeepTheirColour) {
    // Atoms in a row, which have 2, 3, 4, 3 and 2 neighbours; and above them a red particle of another system.
    Scene scene =
        scene_of("rk4", 0.01, {LatticeGenerator({.max = {5, 1, 1}, .spacing = 1})}, {LennardJonesForceField()});
    scene.systems.emplace_back().generators = {
        PointsGenerator({{"positions", std::vector{Vec3(0.5, 2.5, 0)}}, {"color", {1, 0, 0}}})};
    scene.view = View({{"look", "plain"}, {"height", 5}, {"target", {2.5, 2.5, 0}}});
    const Simulation simulation(scene);
    const Surroundings around(simulation);
    Renderer renderer(can);
    Frame frame;
    for (const std::string by : {"neighbours", "density", "pressure"}) {
        scene.view.set("color_by", by);
        frame.capture(simulation, scene.view, {}, can);
        const Image image = OffscreenRenderer(renderer).photograph(frame, first_camera(simulation), {50, 50});
        const auto color_of = [&](std::size_t column, std::size_t row) {
            const std::uint8_t* bytes = &image.pixels[4 * ((44 - 10 * row) * 50 + 5 + 10 * column)];
            return glm::vec3(bytes[0], bytes[1], bytes[2]) / 255.0F;
        };
        for (std::size_t i = 0; i < 5; ++i) {
            const double count = std::array{2, 3, 4, 3, 2}.at(i);
            const double value = by == "neighbours" ? count : by == "density" ? around.density(i) : around.pressure(i);
            EXPECT_THAT(value, testing::AllOf(testing::Ge(frame.scale.low), testing::Le(frame.scale.high))) << by;
            EXPECT_VECTOR(color_of(i, 0), color_at(color_map(scene.view), frame.scale.share_of(value)), 0.01) << by;
        }
        EXPECT_GT(glm::distance(color_of(0, 0), color_of(2, 0)), 0.2) << by;
        EXPECT_EQ(color_of(0, 2), glm::vec3(1, 0, 0)) << by;
    }
}

TEST(ColorScale, SeldomMovesInAGasAndIgnoresRoundingInACrystal) {
    const auto atoms = [](double temperature) {
        const LatticeGenerator lattice(
            {{"max", {6.8, 6.8, 6.8}}, {"spacing", 1.7}, {"packing", "fcc"}, {"temperature", temperature}});
        Scene scene = scene_of("verlet", 0.005, {lattice}, {LennardJonesForceField()});
        scene.systems[0].constraints.push_back(WrapConstraint({.min = Vec3(0), .max = Vec3(6.8)}));
        return Simulation(scene);
    };
    ColorScale scale;
    scale.follow(atoms(0), "density");
    EXPECT_GT(scale.high - scale.low, 0.01);

    Simulation hot = atoms(3);
    hot.step(50);
    int moves = 0;
    for (int frame = 0; frame < 200; ++frame) {
        const std::pair before(scale.low, scale.high);
        hot.step();
        scale.follow(hot, "pressure");
        moves += before != std::pair(scale.low, scale.high) ? 1 : 0;
    }
    EXPECT_THAT(moves, testing::AllOf(testing::Ge(1), testing::Le(5)));
}

TEST(Framing, TakesInTheTankThatACrowdWillSpreadOver) {
    const Scene scene = scene_of("verlet", 0.01, {LatticeGenerator({.min = {0, 2, 0}, .max = {1, 3, 1}})},
                                 {GravityForceField(), ContactForceField()},
                                 {BoxCollider({{"min", {0, 0, 0}}, {"max", {6, 4, 1}}, {"hollow", true}})});
    const glm::dvec4 corner = first_camera(Simulation(scene)).to_clip({800, 800}) * glm::dvec4(5.9, 0, 0.5, 1);
    EXPECT_LT(std::max(std::abs(corner.x), std::abs(corner.y)), corner.w);
}

}  // namespace
}  // namespace motes
