#include <numbers>

#include "engine/engine.hpp"
#include "io/checkpoint.hpp"
#include "support.hpp"

namespace motes {
namespace {

constexpr double g = 9.81;
const Vec3 corner(10, 3, -7);

Generator block(const Vec3& sides, double spacing = 0.05) {
    return LatticeGenerator({{"min", corner}, {"max", corner + sides}, {"spacing", spacing}});
}

Collider tank(double length, double width, double height = 4) {
    return Collider("box", {{"min", corner}, {"max", corner + Vec3(length, height, width)}, {"hollow", true}});
}

Force water(double spacing = 0.05) { return LiquidForceField({{"spacing", spacing}}); }

Scene poured(const Generator& source, std::vector<Collider> walls, double spacing = 0.05) {
    return scene_of("rk4", 0.01, {source}, {Force("gravity"), water(spacing)}, std::move(walls));
}

template <class Value>
auto mean_of(const Simulation& simulation, const Value& value) {
    const std::vector<Particle> particles = all_of(simulation);
    decltype(value(particles[0])) sum(0);
    for (const Particle& particle : particles) sum += value(particle);
    return sum / static_cast<double>(particles.size());
}

template <class Value>
double most_of(const Simulation& simulation, const Value& value) {
    double most = -forever;
    for (const Particle& particle : all_of(simulation)) most = std::max(most, value(particle));
    return most;
}

double height_of(const Particle& particle) { return particle.position.y - corner.y; }
double speed_of(const Particle& particle) { return glm::length(particle.velocity); }

/// Per unit mass.
double potential_of(const Simulation& simulation) {
    double sum = 0;
    for (const Vec3& value : simulation.engine(0).sample({}, Quantity::potential).values) sum += value.x;
    return sum;
}

void expect_at_rest(const Simulation& simulation, double depth) {
    EXPECT_NEAR(mean_of(simulation, height_of), depth / 2, 0.02 * depth / 2);
    EXPECT_LT(mean_of(simulation, speed_of), 0.02 * std::sqrt(g * depth));
}

TEST(Liquid, SetsMassAndSizeAtBirthAndAfterAnEdit) {
    const Generator hose = HoseGenerator({{"rate", 100}, {"mass", 0}, {"size", 3}, {"velocity", Vec3(9, 0, 0)}});
    const Force oil = LiquidForceField({{"spacing", 0.02}, {"density", 800}});
    Simulation simulation = after(scene_of("rk4", 0.01, {hose}, {oil}), 0.05);
    simulation.emit({.positions = {corner}});
    const auto expect_all = [&](double mass, double size) {
        for (const Particle& particle : all_of(simulation)) {
            EXPECT_DOUBLE_EQ(particle.mass, mass);
            EXPECT_DOUBLE_EQ(particle.size, size);
        }
    };
    expect_all(0.0064, 0.01);
    edit(simulation, simulation.scene(), [](Scene& scene) { scene.systems[0].forces[0]->set("spacing", 0.1); });
    expect_all(0.8, 0.05);
}

TEST(Liquid, AColumnKeepsItsHeightAtAllTimes) {
    for (const auto& [spacing, width] : {std::pair{0.1, 0.5}, {0.05, 0.3}, {0.05, 0.1}, {0.02, 0.08}}) {
        Simulation simulation(poured(block({width, 0.5, width}, spacing), {tank(width, width)}, spacing));
        while (simulation.time() < 1.5) {
            simulation.step();
            ASSERT_NEAR(mean_of(simulation, height_of), 0.25, 0.005) << spacing << ' ' << simulation.time();
        }
        expect_at_rest(simulation, 0.5);
    }
}

TEST(Liquid, ComesToRestAtItsVolumeWithEveryExplicitIntegrator) {
    for (const char* name : {"euler", "symplectic_euler", "midpoint", "trapezoid", "verlet", "yoshida", "rk4"}) {
        SCOPED_TRACE(name);
        Scene scene = poured(block({0.2, 0.8, 0.1}), {tank(0.4, 0.1)});
        scene.systems[0].integrator = Integrator::named(name);
        expect_at_rest(after(scene, 2.5), 0.4);
    }
}

TEST(Liquid, IsStableAtAnyViscosity) {
    for (const char* name : {"verlet", "yoshida"}) {
        for (const double viscosity : {0.0, 1e-6, 0.1, 0.3}) {
            Scene scene = poured(block({0.2, 0.8, 0.1}), {tank(0.4, 0.1)});
            scene.systems[0].integrator = Integrator::named(name);
            scene.systems[0].forces[1]->set("viscosity", viscosity);
            EXPECT_NEAR(mean_of(after(scene, 3), height_of), 0.2, 0.004) << name << ' ' << viscosity;
        }
    }
}

TEST(Liquid, ThePressureIsHydrostatic) {
    for (const Vec3& sides : {Vec3(0.4, 0.6, 0.3), Vec3(0.2, 1.2, 0.3)}) {
        const Simulation simulation = after(poured(block(sides), {tank(0.4, 0.3)}), 2.5);
        const Surroundings around(simulation);
        const std::vector<Particle> particles = all_of(simulation);
        for (const double low : {0.0, 0.15, 0.3}) {
            double pressure = 0;
            double depth = 0;
            for (std::size_t i = 0; i < particles.size(); ++i) {
                if (std::abs(height_of(particles[i]) - low - 0.075) > 0.075) continue;
                pressure += around.pressure(i);
                depth += 0.6 - height_of(particles[i]);
                EXPECT_NEAR(around.density(i), 1000, 15);
            }
            EXPECT_NEAR(pressure / (1000 * g * depth), 1, 0.05) << sides.y << ' ' << low;
        }
    }
}

TEST(Liquid, ALatticeHasTheRestDensityUpToAFloorOfTiles) {
    std::vector<Collider> walls{tank(0.4, 0.4, 0.4)};
    for (const Vec3& at : {Vec3(0), Vec3(0.22, 0, 0), Vec3(0, 0, 0.22), Vec3(0.22, 0, 0.22)})
        walls.push_back(
            Collider("box", {{"min", corner + at - Vec3(0, 1, 0)}, {"max", corner + at + Vec3(0.22, 0, 0.22)}}));
    const Simulation simulation(scene_of("rk4", 0.01, {block(Vec3(0.4))}, {water()}, walls));
    const Surroundings around(simulation);
    for (std::size_t i = 0; i < 512; ++i) {
        EXPECT_LT(around.density(i), 1000 + 1e-6) << i;
        EXPECT_GT(around.density(i), 985) << i;
    }
    const std::size_t inside = 3 * 64 + 3 * 8 + 3;
    EXPECT_NEAR(around.density(inside), 1000, 1e-6);
    EXPECT_EQ(around.neighbours(inside), 26);
}

TEST(Liquid, AStillBlockStaysStillEvenRoundABall) {
    const Vec3 middle = corner + Vec3(0.2, 0.21, 0.19);
    for (const char* integrator : {"rk4", "verlet", "rk45"}) {
        for (const char* precision : {"double", "float"}) {
            Scene scene = scene_of(integrator, 0.01, {block(Vec3(0.4))}, {water()});
            scene.set("precision", precision);
            EXPECT_EQ(after(scene, 0.2).hash(), Simulation(scene).hash());
            scene.systems[0].colliders.push_back(Collider("sphere", {{"center", middle}, {"radius", 0.1}}));
            const Simulation simulation = after(scene, 0.2);
            EXPECT_LT(most_of(simulation, speed_of), 1e-4) << integrator << ' ' << precision;
            EXPECT_LT(potential_of(simulation), 1e-8);
            EXPECT_LT(most_of(simulation, [&](const auto& one) { return -glm::distance(one.position, middle); }),
                      -0.1249);
        }
    }
}

TEST(Liquid, TheFrontOfADamBreakFollowsMartinAndMoyce) {
    constexpr double a = 0.5;
    Simulation simulation(poured(block({a, 2 * a, 0.15}), {tank(3, 0.15)}));
    for (const auto& [time, front] : {std::pair{1.19, 1.44}, {1.98, 2.33}, {2.98, 3.67}}) {
        simulation.run_until(time / std::sqrt(2 * g / a));
        const double found = most_of(simulation, [](const auto& one) { return one.position.x + one.size - corner.x; });
        EXPECT_NEAR(found / a, front, 0.17);
    }
}

TEST(Liquid, ParticlesBornTooCloseSpreadToTheirVolumeWithoutBursting) {
    const Generator jumble = BoxGenerator({{"min", corner}, {"max", corner + Vec3(0.3, 0.4, 0.2)}, {"count", 192}});
    const Generator clump = HoseGenerator({{"position", corner + Vec3(0.1, 0.4, 0.1)}, {"count", 192}});
    const Generator film = BoxGenerator({{"min", corner}, {"max", corner + Vec3(0.3, 0.05, 0.2)}, {"count", 192}});
    for (const Generator& source : {jumble, clump, film}) {
        Simulation simulation(poured(source, {tank(0.3, 0.2)}));
        while (simulation.time() < 5) {
            simulation.step(5);
            ASSERT_LT(mean_of(simulation, height_of), 0.41);
        }
        expect_at_rest(simulation, 0.4);
    }
}

TEST(Liquid, AHoseFillsATankFromAboveOrBelow) {
    for (const double height : {0.8, 0.05}) {
        const Generator hose =
            HoseGenerator({{"position", corner + Vec3(0.1, height, 0.15)}, {"velocity", Vec3(1, 0, 0)}, {"rate", 150}});
        const Simulation simulation = after(poured(hose, {tank(0.4, 0.3)}), 3);
        const double depth = 450 * std::pow(0.05, 3) / (0.4 * 0.3);
        const double below_middle =
            mean_of(simulation, [&](const auto& one) { return height_of(one) < depth / 2 ? 1.0 : 0.0; });
        EXPECT_NEAR(below_middle, 0.5, 0.04) << height;
    }
}

TEST(Liquid, AnOverfilledTankDoesNotStiffenWithoutEnd) {
    const Generator hose = HoseGenerator({{"position", corner + 0.1}, {"velocity", Vec3(1, 0, 0)}, {"rate", 60}});
    const Simulation simulation = after(poured(hose, {tank(0.2, 0.2, 0.2)}), 4);
    EXPECT_LT(simulation.substeps(0), 8);
    EXPECT_LT(mean_of(simulation, speed_of), 3);
}

TEST(Liquid, AJumpIntoItMakesNoPressure) {
    Simulation simulation = after(scene_of("rk4", 0.01, {block(Vec3(0.3))}, {water()}), 0.05);
    simulation.set({0}, {corner + 0.16});
    simulation.step(10);
    EXPECT_LT(most_of(simulation, speed_of), 1e-9);
}

TEST(Liquid, HardensUnderItsOwnGravityUntilItIsABallOfItsVolume) {
    const Force pull("nbody", {{"g", 0.03}, {"softening", 0.025}});
    const Simulation simulation = after(scene_of("verlet", 0.01, {block(Vec3(0.35))}, {water(), pull}), 5);
    const double square =
        mean_of(simulation, [](const auto& one) { return std::pow(glm::distance(one.position, corner + 0.175), 2); });
    const double radius = 0.35 * std::cbrt(0.75 / std::numbers::pi);
    EXPECT_NEAR(std::sqrt(square / 0.6) / radius, 1, 0.04);
}

TEST(Liquid, FindsItsLevelInATiltedTankOfPlanesAndInABowl) {
    // A trough with a right angle at its foot holds a depth of sqrt(area), whose centre of mass is at two thirds.
    std::vector<Collider> trough;
    for (const Vec3& normal : {Vec3(1, 1, 0), Vec3(-1, 1, 0), Vec3(0, 0, 1)})
        trough.push_back(Collider("plane", {{"point", corner}, {"normal", normal}}));
    trough.push_back(Collider("plane", {{"point", corner + Vec3(0, 0, 0.2)}, {"normal", Vec3(0, 0, -1)}}));
    const Generator source =
        BoxGenerator({{"min", corner + Vec3(-0.25, 0.25, 0)}, {"max", corner + Vec3(0.25, 0.75, 0.2)}, {"count", 400}});
    expect_at_rest(after(poured(source, trough), 3), 2 * 0.5 * 2 / 3);

    // Half of a ball has its centre of mass 3/8 of the radius below the middle.
    const double radius = std::cbrt(700 * std::pow(0.05, 3) * 1.5 / std::numbers::pi);
    const Vec3 middle = corner + Vec3(0, radius, 0);
    const Generator drop = SphereGenerator({{"center", middle}, {"radius", 0.8 * radius}, {"count", 700}});
    const Collider bowl("sphere", {{"center", middle}, {"radius", radius}, {"hollow", true}});
    expect_at_rest(after(poured(drop, {bowl}), 3), 2 * radius * 5 / 8);
}

TEST(Liquid, AShearWaveDecaysByTheViscosity) {
    for (const double viscosity : {0.01, 0.5}) {
        Scene scene = scene_of("rk4", 0.01, {block({0.2, 1, 0.2})},
                               {LiquidForceField({{"spacing", 0.05}, {"viscosity", viscosity}})});
        scene.systems[0].constraints.push_back(WrapConstraint({{"min", corner}, {"max", corner + Vec3(0.2, 1, 0.2)}}));
        Simulation simulation(scene);
        constexpr double k = 2 * std::numbers::pi;
        for (const Particle& one : all_of(simulation))
            simulation.set({one.id}, {}, {Vec3(0.01 * std::sin(k * height_of(one)), 0, 0)});
        simulation.run_until(1 / (viscosity * k * k));
        const double left =
            mean_of(simulation, [](const auto& one) { return one.velocity.x * std::sin(k * height_of(one)); });
        EXPECT_NEAR(left / 0.005, std::exp(-1), 0.008);
    }
}

TEST(Liquid, DropsThatCollideKeepMomentumAndAngularMomentum) {
    const Generator other = SphereGenerator(
        {{"center", corner + Vec3(0.6, 0.2, 0.1)}, {"radius", 0.15}, {"count", 150}, {"velocity", Vec3(-2, 0.3, 0)}});
    Simulation simulation(scene_of("rk4", 0.01, {block(Vec3(0.25)), other}, {water()}));
    const auto velocity = [](const Particle& one) { return one.velocity; };
    const auto spin = [](const Particle& one) { return glm::cross(one.position - corner, one.velocity); };
    const std::array before{mean_of(simulation, velocity), mean_of(simulation, spin)};
    simulation.run_until(0.5);
    EXPECT_GT(speed_of(simulation.particles()[0]), 0.1);
    EXPECT_VECTOR(mean_of(simulation, velocity), before[0], 1e-12);
    EXPECT_VECTOR(mean_of(simulation, spin), before[1], 1e-4);  // where they are crowded, pairs push a little askew
}

TEST(Liquid, TheForceIsTheSlopeOfThePotentialWhereWallsMeet) {
    Scene scene = poured(block({0.3, 0.4, 0.2}), {tank(0.3, 0.2)});
    scene.systems[0].forces[1] = LiquidForceField({{"spacing", 0.05}, {"viscosity", 0}, {"sound_speed", 20}});
    scene.systems[0].colliders.push_back(
        Collider("sphere", {{"center", corner + Vec3(0.1, -0.03, 0.1)}, {"radius", 0.09}}));
    scene.systems[0].colliders.push_back(Collider(
        "box",
        {{"min", corner + Vec3(0.22, -0.1, 0)}, {"max", corner + Vec3(0.4, 0.1, 0.1)}, {"rotation", Vec3(20, 0, 30)}}));
    Simulation simulation = after(scene, 0.6);
    const Sample found = simulation.engine(0).sample({}, Quantity::acceleration);
    const Vec3 nudge = 1e-7 * Vec3(0.48, 0.6, 0.64);
    for (std::size_t i = 0; i < found.particles.size(); ++i) {
        const auto potential_at = [&](const Vec3& offset) {
            simulation.set({i}, {found.particles[i].position + offset});
            return potential_of(simulation);
        };
        EXPECT_NEAR((potential_at(-nudge) - potential_at(nudge)) / 2e-7, glm::dot(found.values[i], nudge) / 1e-7, 0.01)
            << i;
        potential_at(Vec3(0));
    }
}

TEST(Liquid, GivesTheSameBitsThroughThreadsRewindsAndCheckpoints) {
    for (const char* integrator : {"rk4", "verlet"}) {
        Scene scene = poured(block({0.5, 0.5, 0.5}), {tank(1, 0.5)});
        scene.set("precision", "float");
        scene.systems[0].integrator = Integrator::named(integrator);
        scene.systems[0].generators.push_back(HoseGenerator(
            {{"position", corner + Vec3(0.3)}, {"velocity", Vec3(1, 1, 0)}, {"rate", 330}, {"lifespan", 0.07}}));
        Simulation unbroken(scene, {.threads = 1});
        unbroken.step(12);
        Simulation resumed = parse_checkpoint(to_checkpoint(unbroken), {.threads = 2});
        EXPECT_GT(Surroundings(resumed).density(0), 0);
        unbroken.step(8);
        resumed.step(8);
        EXPECT_EQ(resumed.hash(), unbroken.hash());
        unbroken.seek(5);
        unbroken.seek(20);
        EXPECT_EQ(resumed.hash(), unbroken.hash());
    }
}

TEST(Liquid, RefusesABoxTooSmallOrASoundTooFast) {
    Scene scene = poured(block(Vec3(0.15)), {});
    scene.systems[0].forces[1]->set("sound_speed", 1e9);
    EXPECT_THAT(refusal([&] { Simulation{scene}; }), HasSubstr("speed of sound 1e+09"));
    scene.systems[0].constraints.push_back(WrapConstraint({{"min", corner}, {"max", corner + 0.15}}));
    EXPECT_THAT(refusal([&] { Simulation{scene}; }), HasSubstr("'spacing'"));
}

}  // namespace
}  // namespace motes
