#include "contact/solid.hpp"
#include "crossings.hpp"
#include "support.hpp"

namespace motes {
namespace {

constexpr double dt = 1.0 / 60;

Collider rough_floor() { return PlaneCollider({.restitution = 0, .friction = 0.5}); }

/// It stands on end above the floor, a little askew, so that it comes down in folds.
ClothKeys ribbon() {
    return {.origin = {3, 0.2, -2},
            .u = {0.4, 0.03, 0.02},
            .v = {0, 1.7, 0.12},
            .resolution = {5, 20},
            .total_mass = 0.4,
            .stiffness = {100, 25, 0.2},
            .damping = 0.05,
            .self_contact = true};
}

/// A level square with a spacing of 0.1.
ClothKeys square(const Vec3& origin, int side, double size) {
    const double length = 0.1 * (side - 1);
    return {.origin = origin,
            .u = {length, 0, 0},
            .v = {0, 0, length},
            .resolution = {side, side},
            .stiffness = {300, 100, 10},
            .damping = 0.2,
            .self_contact = true,
            .size = size};
}

Scene falling(const ClothKeys& cloth, std::string_view integrator = "rk4",
              std::vector<Collider> colliders = {rough_floor()}) {
    return scene_of(integrator, dt, {ClothGenerator(cloth)}, {GravityForceField()}, std::move(colliders));
}

Scene without_self_contact(Scene scene) {
    for (Generator& cloth : scene.systems[0].generators) cloth.set("self_contact", false);
    return scene;
}

/// The most that `count` gives in a run, at every fourth step.
int worst_in_run(const Scene& scene, double time, const std::function<int(const Simulation&)>& count = self_crossings,
                 const std::function<void(Simulation&)>& steer = {}) {
    Simulation simulation(scene);
    int worst = 0;
    while (simulation.time() < time) {
        if (steer) steer(simulation);
        simulation.step(4);
        if (!simulation.failures().empty()) {
            ADD_FAILURE() << simulation.explain(simulation.failures()[0]);
            break;
        }
        worst = std::max(worst, count(simulation));
    }
    return worst;
}

TEST(SelfContact, LeavesAFlatClothStillThoughItIsThickerThanItsSpacing) {
    ClothKeys cloth = square({5, -3, 2}, 11, 0.075);
    cloth.u = {0.6, 0.8, 0};
    const Scene scene = scene_of("rk4", dt, {ClothGenerator(cloth)});
    const Simulation simulation = after(scene, 1);
    EXPECT_EQ(simulation.hash(), after(without_self_contact(scene), 1).hash());
    for (const Particle& particle : all_of(simulation)) EXPECT_LT(glm::length(particle.velocity), 1e-11);
}

TEST(SelfContact, ChangesNothingUntilSomethingTouches) {
    ClothKeys cloth = square({0, 2, 0}, 8, 0);
    cloth.pinned = {0, 7};
    const Scene scene = falling(cloth);
    EXPECT_EQ(after(scene, 0.3).hash(), after(without_self_contact(scene), 0.3).hash());
}

TEST(SelfContact, KeepsFoldsApartUnderEveryIntegrator) {
    EXPECT_GT(worst_in_run(without_self_contact(falling(ribbon())), 1), 0);
    for (const Integrator& integrator : Integrator::all()) {
        Scene scene = falling(ribbon(), integrator.name);
        scene.set("duration", 0.8);
        if (integrator.name == "euler") scene.systems[0].set("substeps", 40);
        EXPECT_EQ(worst_in_run(scene, 0.8), 0) << integrator.name;
    }
}

TEST(SelfContact, HoldsAtAnyThicknessInFloat) {
    for (const double size : {1e-9, 0.001, 0.06}) {
        ClothKeys cloth = ribbon();
        cloth.size = size;
        cloth.velocity = {0, -6, 0};
        Scene scene = falling(cloth, "verlet");
        scene.set("precision", "float");
        EXPECT_EQ(worst_in_run(scene, 0.4), 0) << size;
    }
}

TEST(SelfContact, LayersComeToRestAThicknessApart) {
    for (const double size : {0.004, 0.075}) {
        Scene scene = falling(square({2, 0.2, 1}, 9, size));
        scene.systems[0].colliders[0].set("use_size", true);
        scene.systems[0].generators.push_back(ClothGenerator(square({2.13, 0.5, 1.16}, 6, size)));
        scene.systems[0].generators.push_back(ClothGenerator(square({2.25, 0.9, 1.27}, 4, size)));
        for (const Particle& particle : all_of(after(scene, 2))) {
            const int layer = particle.id < 81 ? 0 : particle.id < 81 + 36 ? 1 : 2;
            ASSERT_NEAR(particle.position.y, (2 * layer + 1) * size, 0.05 * size) << particle.id;
            ASSERT_LT(glm::length(particle.velocity), 0.01) << particle.id;
        }
    }
}

TEST(SelfContact, PartsLayersThatAreBornTooCloseGently) {
    const Scene scene = scene_of(
        "rk4", dt, {ClothGenerator(square({0, 0, 0}, 6, 0.075)), ClothGenerator(square({0, 0.02, 0}, 6, 0.075))});
    for (const Particle& particle : all_of(after(scene, 0.6))) {
        ASSERT_NEAR(particle.position.y, particle.id < 36 ? 0.01 - 0.075 : 0.01 + 0.075, 0.02);
        ASSERT_LT(glm::length(particle.velocity), 0.1);
    }
}

TEST(SelfContact, KeepsMomentumAndGainsNoEnergyInACrash) {
    ClothKeys bullet = square({0.13, 1, 0.1}, 5, 0);
    bullet.v = {0, 0.2, 0.35};
    bullet.velocity = {1, -40, 0};
    const Scene scene = scene_of("rk4", dt, {ClothGenerator(square({0, 0, 0}, 8, 0)), ClothGenerator(bullet)});
    EXPECT_EQ(worst_in_run(scene, 0.3), 0);
    Vec3 momentum(0);
    Vec3 of_target(0);
    double energy = 0;
    for (const Particle& particle : all_of(after(scene, 0.3))) {
        momentum += particle.mass * particle.velocity;
        if (particle.id < 64) of_target += particle.mass * particle.velocity;
        energy += particle.mass * glm::dot(particle.velocity, particle.velocity) / 2;
    }
    EXPECT_VECTOR(momentum, bullet.velocity, 1e-9);
    EXPECT_LT(of_target.y, -15);
    EXPECT_LT(energy, 1601.0 / 2);
}

TEST(SelfContact, RubsByCoulombsLaw) {
    ClothKeys upper = square({0.12, 0.02, 0.23}, 3, 0.01);
    upper.velocity = {2, 0, 0};
    Scene scene = falling(square({0, 0, 0}, 10, 0.01), "verlet");
    scene.systems[0].colliders[0].set("friction", 5);
    scene.systems[0].generators.push_back(ClothGenerator(upper));
    const double slide = 2 * 2 / (2 * 0.5 * 9.81);
    EXPECT_NEAR(after(scene, 1).particles()[104].position.x, 0.22 + slide, 0.05 * slide);
}

TEST(SelfContact, ShowsNoEdgeOrCornerOfABox) {
    const Collider box =
        BoxCollider({.min = {1.2, 0.3, 1.25}, .max = {1.6, 0.6, 1.5}, .rotation = {30, 20, 40}, .friction = 0.6});
    const Collider blade = BoxCollider({.min = {0, 0, 1.43}, .max = {3, 0.7, 1.431}});
    for (const Collider& collider : {box, blade}) {
        const Scene scene = falling(square({1, 2, 1}, 9, 0), "rk4", {collider, rough_floor()});
        const auto count = [&](const Simulation& now) { return box_crossings(now, solid_of(collider)); };
        EXPECT_GT(worst_in_run(without_self_contact(scene), 1, count), 0);
        EXPECT_EQ(worst_in_run(scene, 1.5, count), 0);
    }
}

TEST(SelfContact, HangsOnARodOrABallThatIsThinnerThanItsSpacing) {
    const Collider rod =
        DiscCollider({.center = {0.35, 1, 0.35}, .normal = {1, 0, 0}, .radius = 0.01, .thickness = 3, .friction = 1});
    const Collider ball = SphereCollider({.center = {0.35, 1, 0.35}, .radius = 0.02, .friction = 1});
    for (const Collider& collider : {rod, ball}) {
        const Simulation simulation = after(falling(square({0, 1.2, 0}, 8, 0), "rk4", {collider}), 1);
        EXPECT_NEAR(simulation.particles()[27].position.y, 1, 0.1) << collider.type();
    }
}

TEST(SelfContact, WithstandsTheMouse) {
    const auto shake = [](Simulation& simulation) {
        const double t = simulation.time();
        if (t > 0.8)
            simulation.apply(
                command::Grab{0, 97, {3.2 + std::sin(9 * t), 0.6 * std::sin(14 * t), -2 + std::cos(11 * t)}});
    };
    EXPECT_GT(worst_in_run(without_self_contact(falling(ribbon())), 2, self_crossings, shake), 0);
    EXPECT_EQ(worst_in_run(falling(ribbon()), 2, self_crossings, shake), 0);
}

TEST(SelfContact, ReachesThroughThePeriodicBox) {
    Scene scene = falling(square({0.7, 0.05, 0.7}, 7, 0.01));
    scene.systems[0].generators.push_back(ClothGenerator(square({-0.98, 0.3, -0.97}, 3, 0.01)));
    scene.systems[0].constraints.push_back(WrapConstraint({.axes = {1, 0, 1}}));
    for (const Particle& particle : all_of(after(scene, 1)))
        ASSERT_NEAR(particle.position.y, particle.id < 49 ? 0 : 0.02, 1e-3);

    // It is longer than the box, and comes down on its own image.
    ClothKeys slope = square({-0.9, 0.05, 0}, 4, 0.01);
    slope.u = {2.9, 0.5, 0.04};
    slope.resolution = {30, 4};
    scene.systems[0].generators = {ClothGenerator(slope)};
    EXPECT_EQ(worst_in_run(scene, 1), 0);
    EXPECT_NEAR(after(scene, 1.5).particles()[30 + 26].position.y, 0.02, 2e-3);
}

TEST(SelfContact, LetsThroughWhereParticlesHaveDied) {
    Scene scene = falling(square({0, 0.5, 0}, 8, 0.01));
    scene.systems[0].generators[0].set("pinned", List({0, 7, 56, 63}));
    scene.systems[0].generators.push_back(ClothGenerator(square({0.3, 0.6, 0.3}, 2, 0.01)));
    Simulation simulation = after(scene, 0.5);
    EXPECT_GT(simulation.particles()[64].position.y, 0.3);
    simulation.kill({27, 28, 35, 36});
    simulation.run_until(2);
    EXPECT_LT(simulation.particles()[60].position.y, 0.01);
}

TEST(SelfContact, LetsAnUnstableStepBeReported) {
    Scene scene = falling(ribbon());
    scene.systems[0].set("substeps", 1);
    const Simulation simulation = after(scene, 10);
    ASSERT_EQ(simulation.failures().size(), 1U);
    EXPECT_THAT(simulation.explain(simulation.failures()[0]), HasSubstr("stable step"));
}

TEST(SelfContact, WorksAmongManyOtherParticles) {
    Scene scene = falling(ribbon());
    scene.systems[0].generators.insert(scene.systems[0].generators.begin(), SphereGenerator({.count = 3000}));
    EXPECT_EQ(worst_in_run(scene, 1), 0);
}

TEST(SelfContact, GivesTheSameBitsOnAnyThreadsAndAfterACheckpointOrRewinding) {
    ClothKeys cloth = ribbon();
    cloth.u *= 4;
    cloth.resolution = {20, 24};
    cloth.total_mass = 4;
    const Scene scene = falling(cloth, "verlet");
    Simulation one(scene, {.threads = 1});
    one.step(35);
    Simulation resumed = parse_checkpoint(to_checkpoint(one), {.threads = 3});
    one.step(10);
    resumed.step(10);
    const std::uint64_t hash = one.hash();
    EXPECT_EQ(resumed.hash(), hash);
    one.seek(20);
    one.seek(45);
    EXPECT_EQ(one.hash(), hash);
    EXPECT_NE(after(without_self_contact(scene), 45 * dt).hash(), hash);
}

}  // namespace
}  // namespace motes
