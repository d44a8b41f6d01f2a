#include "engine/engine.hpp"
#include "support.hpp"

namespace motes {
namespace {

Vec3 felt(const std::vector<Force>& forces, const Vec3& x, const Vec3& v = Vec3(0)) {
    Generator start = point(x, v, 2);
    start.set("size", 0.5);
    return Simulation(scene_of("euler", 1, {start}, forces)).engine(0).sample({}, Quantity::acceleration).values.at(0);
}

TEST(Forces, HaveTheirStatedAccelerations) {
    const Vec3 x(3, 4, 0);
    EXPECT_VECTOR(felt({GravityForceField({1, 2, 3}), ConstantForceField({4, 0, 0})}, x), Vec3(3, 2, 3), 1e-15);
    for (const double power : {1.0, 0.0, -1.0, -2.0, 2.0, 3.0, 0.7}) {
        EXPECT_VECTOR(felt({RadialForceField(6, power)}, x), -3 * std::pow(5, power) * x / 5.0, 1e-12) << power;
    }
    EXPECT_VECTOR(felt({VerticalForceField(3)}, x), Vec3(0, -6, 0), 1e-15);
    EXPECT_VECTOR(felt({AttractorForceField({0, 0, 0}, 50)}, x), -0.4 * x, 1e-15);
    EXPECT_VECTOR(felt({Force("attractor", {{"softening", 12}})}, x), -x / 2197.0, 1e-15);
    EXPECT_VECTOR(felt({Force("attractor", {{"max_distance", 2}})}, x), -x / 20.0, 1e-15);
    EXPECT_VECTOR(felt({Force("attractor", {{"min_distance", 10}})}, x), -x / 500.0, 1e-15);
    EXPECT_VECTOR(felt({Force("drag", {{"linear", 1}, {"quadratic", 3}})}, x, x), -8.0 * x, 1e-14);
    EXPECT_VECTOR(felt({Force("buoyancy", {{"density", 12}})}, x), Vec3(0, 9.81 * M_PI, 0), 1e-12);
    EXPECT_VECTOR(felt({Force("vortex", {{"axis", {0, 0, 2}}, {"radius", 0}, {"strength", 25}})}, x), Vec3(-4, 3, 0),
                  1e-14);
}

TEST(Forces, AreZeroAtTheirOwnCentre) {
    for (const Force& force :
         {Force("attractor"), Force("attractor", {{"min_distance", 1}}), Force("radial", {{"power", 0}}),
          Force("radial", {{"power", -2}}), Force("radial", {{"power", 0.3}}), Force("vortex", {{"radius", 0}}),
          Force("drag", {{"quadratic", 1}}), Force("nbody"),
          Force("springs", {{"pairs", List({0, 1}, 2)}, {"rest_length", 1}, {"damping", 1}})}) {
        for (const Integrator& integrator : Integrator::all()) {
            const Simulation simulation =
                after(scene_of(integrator.name, 0.1, {HoseGenerator({{"count", 2}})}, {force}), 1);
            EXPECT_TRUE(simulation.failures().empty()) << force->type() << integrator.name;
            EXPECT_EQ(simulation.particles()[0].position, Vec3(0));
        }
    }
}

TEST(Forces, EveryPotentialHasTheForceAsItsSlope) {
    std::vector<Force> forces{Force("radial", {{"power", -1}}), Force("radial", {{"power", 0.7}}),
                              Force("attractor", {{"max_distance", 1}}),
                              Force("attractor", {{"min_distance", 9}, {"softening", 1}})};
    // For the types that do nothing by default.
    const std::map<std::string, Assignments> settings{{"constant", {{"force", {1, 2, 3}}}},
                                                      {"springs", {{"pairs", List({0, 1}, 2)}}},
                                                      {"lennard_jones", {{"sigma", 2.5}}},
                                                      {"pair", {{"potential", "m1 * m2 * exp(-r)"}}}};
    for (const auto& type : ForceField::types())
        forces.emplace_back(type->name, settings.contains(type->name) ? settings.at(type->name) : Assignments{});
    const Generator pair = PointsGenerator(
        {{"positions", std::vector<Vec3>{{0.5, 1, 0}, {-1, 0.3, 1}}}, {"masses", List({2, 3})}, {"size", 0.5}});
    for (const Force& force : forces) {
        // Those that act only at a touch have tests of their own.
        if (!force->traits().has_potential || force->traits().solid) continue;
        // One step of Euler takes the first particle from its place of birth to `x`, so that springs are stretched.
        const auto sample_at = [&](const Vec3& x, Quantity quantity) {
            Scene scene = scene_of("euler", 1, {pair}, {force});
            scene.systems[0].set("substeps", 1);
            scene.systems[0].generators[0].set("velocities", std::vector{x - Vec3(0.5, 1, 0), Vec3(0)});
            return after(scene, 1).engine(0).sample({}, quantity).values;
        };
        const auto energy_at = [&](const Vec3& x) {
            const std::vector<Vec3> potentials = sample_at(x, Quantity::potential);
            return 2 * potentials.at(0).x + 3 * potentials.at(1).x;
        };
        const Vec3 x(1, 2, -0.5);
        const Vec3 pull = 2.0 * sample_at(x, Quantity::acceleration).at(0);
        EXPECT_GT(glm::length(pull), 0.01) << force->type();
        for (int axis = 0; axis < 3; ++axis) {
            Vec3 step(0);
            step[axis] = 1e-5;
            EXPECT_NEAR(-(energy_at(x + step) - energy_at(x - step)) / 2e-5, pull[axis], 1e-8) << force->type();
        }
    }
}

TEST(Forces, AnImplicitStepUsesTheTrueDerivativeOfEach) {
    std::vector<Force> forces{Force("drag", {{"linear", 1}, {"quadratic", 2}}), Force("radial", {{"power", 0.7}}),
                              formula("vy * sin(z) - x^3", "-vx * exp(y / 9) + atan2(z, x)",
                                      "tanh(vz) / hypot(x, y) - abs(vx)^1.3 * max(x, z)")};
    for (const char* type : {"attractor", "vortex", "vertical"}) forces.emplace_back(type);
    for (const char* type : {"wind", "turbulence"}) forces.emplace_back(type, Assignments{{"frequency", 0}});
    const Vec3 x(1, 2, -0.5);
    const Vec3 v(0.3, -1, 2);
    const double h = 0.2;
    for (const Force& force : forces) {
        // dv = h (a + K h v' + B dv), with the derivatives by central differences here.
        const Vec3 next = after(scene_of("implicit_euler", h, {point(x, v, 2)}, {force}), h).particles()[0].velocity;
        const auto along = [&](double e) { return felt({force}, x + e * h * next, v + e * (next - v)); };
        EXPECT_VECTOR(next - v, h * (along(0) + (along(1e-5) - along(-1e-5)) / 2e-5), 1e-7) << force->type();
    }
}

TEST(Forces, CanBeConfinedAndScaled) {
    for (const auto& type : Shape::types()) {
        Force force = GravityForceField({1, 0, 0});
        force->region = Shape(type->name);
        EXPECT_EQ(felt({force}, {0.3, 0, 0.1}).x, 1) << type->name;
        EXPECT_EQ(felt({force}, {0.3, 1.5, 0.1}).x, 0) << type->name;
        std::swap(force->region, force->exclude);
        force->set("scale_by_size", true);
        EXPECT_EQ(felt({force}, {0.3, 0, 0.1}).x, 0) << type->name;
        EXPECT_EQ(felt({force}, {0.3, 1.5, 0.1}).x, 0.5) << type->name;
    }
}

TEST(Noise, HasNoBiasAndNoMirrorImage) {
    const Generator spread = BoxGenerator({{"count", 1e6}, {"min", {-300, -300, -300}}, {"max", {300, 300, 300}}});
    for (const char* type : {"wind", "turbulence"}) {
        Vec3 sum(0);
        double squares = 0;
        for (const Vec3& a : Simulation(scene_of("euler", 1, {spread}, {Force(type)}))
                                 .engine(0)
                                 .sample({}, Quantity::acceleration)
                                 .values) {
            sum += a;
            squares += glm::dot(a, a);
        }
        EXPECT_LT(glm::length(sum) / 1e6, 0.02 * std::sqrt(squares / 1e6));
        if (std::string(type) == "turbulence") {
            EXPECT_NEAR(std::sqrt(squares / 1e6), 1, 0.01);
        }
        const Vec3 x(1.3, 0.4, -2);
        for (const Vec3& image : {-x, Vec3(-x.x, x.y, x.z)}) {
            EXPECT_GT(glm::distance(glm::abs(felt({Force(type)}, x)), glm::abs(felt({Force(type)}, image))), 0.02);
        }
    }
}

TEST(Noise, TurbulenceHasNoDivergence) {
    double divergence = 0;
    for (int axis = 0; axis < 3; ++axis) {
        Vec3 step(0);
        step[axis] = 1e-5;
        divergence += (felt({Force("turbulence")}, Vec3(1, 2, 3) + step) -
                       felt({Force("turbulence")}, Vec3(1, 2, 3) - step))[axis] /
                      2e-5;
    }
    EXPECT_NEAR(divergence, 0, 1e-7);
}

TEST(Snow, SinksAtItsTerminalSpeedAndStaysInView) {
    int settled = 0;
    for (const Particle& p : all_of(after(load_scene("snow").scene, 900))) {
        EXPECT_THAT(p.size, testing::AllOf(testing::Ge(2), testing::Le(32)));
        EXPECT_LE(std::abs(p.position.x - 400), 400 + p.size);
        EXPECT_LE(p.position.y, 600 + p.size);
        if (p.position.y < 560 || p.size < 6) continue;
        EXPECT_NEAR(glm::length(p.velocity), 1.054, 0.002);
        ++settled;
    }
    EXPECT_GT(settled, 20);
}

TEST(Snow, GathersAtThePointer) {
    const auto near_pointer = [](const Vec3& pointer) {
        Simulation simulation(load_scene("snow").scene);
        simulation.apply(command::MovePointer{pointer});
        simulation.step(1500);
        return std::ranges::count_if(
            all_of(simulation), [](const Particle& p) { return glm::distance(p.position, Vec3(200, 150, 0)) < 40; });
    };
    EXPECT_GT(near_pointer({200, 150, 0}), 4 * near_pointer({700, 150, 0}) + 8);
}

}  // namespace
}  // namespace motes
