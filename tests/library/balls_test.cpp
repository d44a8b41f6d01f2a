#include "engine/engine.hpp"
#include "random_parts.hpp"

namespace motes {
namespace {

const Vec3 tilted = glm::normalize(Vec3(2, -1, 3));
const Vec3 off_origin(30, -20, 7);

Generator balls(const std::vector<Vec3>& positions, double size, const Assignments& more = {}) {
    Generator generator = PointsGenerator({.positions = positions, .size = size});
    for (const auto& [key, value] : more) generator.set(key, value);
    return generator;
}

Scene head_on(std::string_view integrator, double other_mass, const ContactForceKeys& keys) {
    return scene_of(integrator, 0.01,
                    {balls({off_origin, off_origin + 0.3137 * tilted}, 0.1,
                           {{"velocities", std::vector{tilted, Vec3(0)}}, {"masses", List({1, other_mass})}})},
                    {ContactForceField(keys)});
}

double fastest(const Simulation& simulation) {
    double most = 0;
    for (const Particle& p : all_of(simulation)) most = std::max(most, glm::length(p.velocity));
    return most;
}

/// As a share of the smaller radius.
double deepest_overlap(const Simulation& simulation) {
    const std::vector<Particle> all = all_of(simulation);
    double deepest = 0;
    for (const Particle& a : all) {
        for (const Particle& b : std::span(all.data(), &a))
            deepest =
                std::max(deepest, (a.size + b.size - glm::distance(a.position, b.position)) / std::min(a.size, b.size));
    }
    return deepest;
}

Collider tank(double half_side, double friction = 0) {
    return BoxCollider(
        {.min = {-half_side, 0, -half_side}, .max = {half_side, 9, half_side}, .hollow = true, .friction = friction});
}

/// Grains of several sizes that a hose pours into a tank, and that die there.
Scene pouring(const char* precision) {
    Scene scene =
        scene_of("verlet", 0.01,
                 {HoseGenerator({.position = {0, 0.3, 0},
                                 .position_randomness = 0.05,
                                 .rate = 130,
                                 .velocity = {0.3, -1, 0},
                                 .lifespan = 0.3,
                                 .lifespan_randomness = 0.5,
                                 .size_randomness = 0.3}),
                  LatticeGenerator({.min = {-0.6, 0, -0.6}, .max = {0.6, 0.4, 0.6}, .velocity_randomness = 0.5})},
                 {GravityForceField(), ContactForceField({.friction = 0.5})}, {tank(0.61, 0.4)});
    scene.set("precision", precision);
    return scene;
}

TEST(Balls, RestitutionDoesNotDependOnMassOrIntegrator) {
    for (const Integrator& integrator : Integrator::all()) {
        if (integrator.method == Integrator::Method::implicit) continue;
        for (const auto& [mass, first, second] : {std::array{1.0, 0.25, 0.75}, {9.0, -0.35, 0.15}}) {
            for (const Optional<double> stiffness : {Optional<double>(), Optional<double>(1e4)}) {
                SCOPED_TRACE(fmt::format("{}, mass {}, stiffness {}", integrator.name, mass, stiffness.value_or(0)));
                const auto ends = all_of(after(head_on(integrator.name, mass, {.stiffness = stiffness}), 0.2));
                EXPECT_VECTOR(ends[0].velocity, first * tilted, 0.01);
                EXPECT_VECTOR(ends[1].velocity, second * tilted, 0.01);
                EXPECT_VECTOR(ends[0].velocity + mass * ends[1].velocity, tilted, 1e-10);
            }
        }
    }
}

TEST(Balls, TheyBounceWithAnyRestitutionAskedFor) {
    for (const double restitution : {0.0, 0.1, 0.3, 0.9, 1.0}) {
        const auto ends = all_of(after(head_on("rk4", 3, {.restitution = restitution}), 0.3));
        EXPECT_VECTOR(ends[1].velocity - ends[0].velocity, restitution * tilted, 0.003);
    }
}

TEST(Balls, TheirPotentialHoldsWhatABounceHasTaken) {
    Scene scene = head_on("rk4", 3, {.restitution = 1, .stiffness = 2000.0});
    scene.systems[0].set("substeps", 10);
    Simulation simulation = after(scene, 0.14);
    const auto [particles, potentials] = simulation.engine(0).sample({}, Quantity::potential);
    const double stored = potentials[0].x + 3 * potentials[1].x;
    EXPECT_NEAR(stored, 1000 * std::pow(0.2 - glm::distance(particles[0].position, particles[1].position), 2), 1e-9);
    EXPECT_GT(stored, 0.2);
    const auto speed = [&](const Particle& p) { return glm::length(p.velocity); };
    EXPECT_NEAR(stored + std::pow(speed(particles[0]), 2) / 2 + 1.5 * std::pow(speed(particles[1]), 2), 0.5, 1e-4);
}

TEST(Balls, AStickingBlowDoesNotDependOnTheSubsteps) {
    const auto struck = [](const Value& substeps) {
        Scene scene = head_on("rk4", 1, {.friction = 0.5, .stiffness = 1e5});
        scene.systems[0].generators[0].set("velocities", std::vector{tilted + Vec3(0, 0.1, 0.1), Vec3(0)});
        scene.systems[0].set("substeps", substeps);
        return after(scene, 0.2).particles()[1].velocity;
    };
    EXPECT_VECTOR(struck({}), struck(1000), 0.003);
}

TEST(Balls, APinnedBallIsAWall) {
    Scene scene = head_on("rk4", 0.001, {.restitution = 0.7});
    scene.systems[0].generators[0].set("pinned", List({1}));
    EXPECT_VECTOR(all_of(after(scene, 0.3))[0].velocity, -0.7 * tilted, 0.003);
}

TEST(Balls, AGivenStiffnessIsHookesLaw) {
    const Scene scene =
        scene_of("rk4", 0.01, {balls({{0, 0.5, 0}, {0, 0.3, 0}, {0, 0.1, 0}}, 0.1, {{"mass", 2.0}})},
                 {GravityForceField({0, -10, 0}), ContactForceField({.stiffness = 4000.0})}, {PlaneCollider()});
    const auto ends = all_of(after(scene, 4));
    EXPECT_NEAR(ends[2].position.y, 0.1, 1e-9);
    EXPECT_NEAR(ends[0].position.y - ends[1].position.y, 0.2 - 2 * 10 / 4000.0, 1e-5);
}

TEST(Balls, AGlancingBlowLosesWhatCoulombsLawTakes) {
    // It slides throughout, along a large pinned ball.
    const Scene scene = scene_of("rk4", 0.01,
                                 {balls({{-0.03, 0.11, 0}, {0, -100, 0}}, 1,
                                        {{"sizes", List({0.1, 100})},
                                         {"pinned", List({1})},
                                         {"velocities", std::vector{Vec3(3, -1, 0), Vec3(0)}},
                                         {"size", default_size}})},
                                 {ContactForceField({.restitution = 1, .friction = 0.3})});
    EXPECT_VECTOR(all_of(after(scene, 0.05))[0].velocity, Vec3(3 - 2 * 0.3, 1, 0), 0.02);
}

TEST(Balls, StaticFrictionHoldsUpToItsAngleWithoutCreep) {
    const auto slid = [](const char* integrator, const char* precision, double slope) {
        const Vec3 normal(std::sin(std::atan(slope)), std::cos(std::atan(slope)), 0);
        Scene scene = scene_of(integrator, 0.01, {balls({0.2 * normal, Vec3(0)}, 0.1, {{"pinned", List({1})}})},
                               {GravityForceField(), ContactForceField({.friction = 0.5})});
        scene.set("precision", precision);
        Simulation simulation = after(scene, 0.3);
        const Vec3 settled = simulation.particles()[0].position;
        simulation.run_until(2);
        return glm::distance(simulation.particles()[0].position, settled);
    };
    for (const char* integrator : {"rk4", "verlet", "symplectic_euler", "rk45"}) {
        EXPECT_LT(slid(integrator, "double", 0.47), 1e-9) << integrator;
        EXPECT_GT(slid(integrator, "double", 0.53), 0.1) << integrator;
    }
    EXPECT_LT(slid("verlet", "float", 0.47), 1e-6);
}

TEST(Balls, APyramidStandsByFrictionAlone) {
    const auto height = [](double friction) {
        const double top = 0.1 + 0.1 * std::sqrt(3.0);
        const Scene scene = scene_of("rk4", 0.01, {balls({{0, top, 0}, {-0.1, 0.1, 0}, {0.1, 0.1, 0}}, 0.1)},
                                     {GravityForceField(), ContactForceField({.friction = friction})},
                                     {PlaneCollider({.friction = friction})});
        return after(scene, 2).particles()[0].position.y / top;
    };
    EXPECT_NEAR(height(0.4), 1, 1e-3);
    EXPECT_LT(height(0.05), 0.4);
}

TEST(Balls, BornOverlappingTheyPartGentlyAndPileUpHard) {
    for (const double radius : {0.25, 0.0}) {
        Scene scene =
            scene_of("verlet", 0.01, {SphereGenerator({.center = {0, 0.4, 0}, .radius = radius, .count = 100})},
                     {GravityForceField(), ContactForceField()}, {tank(0.21)});
        Simulation simulation(scene);
        double most = 0;
        for (; simulation.time() < 3; simulation.step()) most = std::max(most, fastest(simulation));
        EXPECT_LT(most, 1.3 * std::sqrt(2 * 9.81 * 0.65)) << radius;
        EXPECT_LT(deepest_overlap(simulation), 0.02) << radius;
    }
}

TEST(Balls, AStraightHoseBuildsNoTowerInAnUprightGlass) {
    const Scene scene = scene_of("verlet", 0.01, {HoseGenerator({.position = {3, 0.5, 7}, .rate = 50})},
                                 {GravityForceField(), ContactForceField({.friction = 0.5})},
                                 {DiscCollider({.center = {3, 2, 7}, .radius = 0.5, .thickness = 4, .hollow = true})});
    for (const Particle& p : all_of(after(scene, 1.5))) EXPECT_LT(p.position.y, 0.55);
}

TEST(Balls, AGasThatIsBornAtRandomKeepsItsEnergyAndItsPlane) {
    const auto energy = [](const Simulation& simulation) {
        double sum = 0;
        for (const Particle& p : all_of(simulation)) sum += glm::dot(p.velocity, p.velocity);
        return sum;
    };
    Scene scene = scene_of("verlet", 0.01,
                           {BoxGenerator({.min = {0, 0, 0}, .max = {0.7, 0.7, 0.7}, .count = 200, .temperature = 1})},
                           {ContactForceField({.restitution = 1})});
    scene.systems[0].constraints.push_back(WrapConstraint({.min = {0, 0, 0}, .max = {0.7, 0.7, 0.7}}));
    const Simulation end = after(scene, 0.6);
    EXPECT_NEAR(energy(end) / energy(Simulation(scene)), 1, 0.04);
    EXPECT_LT(deepest_overlap(end), 0.1);

    scene.systems[0].generators = {BoxGenerator({.min = {0, 0, 0.3}, .max = {0.7, 0.7, 0.3}, .count = 30})};
    for (const Particle& p : all_of(after(scene, 1))) EXPECT_EQ(p.position.z, 0.3);
}

TEST(Balls, PutDownOnEachOtherTheyDoNotBurst) {
    Simulation simulation(scene_of("rk4", 0.01, {balls({off_origin, -off_origin}, 0.1)}, {ContactForceField()}));
    simulation.step(3);
    const std::size_t substeps = simulation.substeps(0);
    simulation.set({1}, {off_origin + 0.05 * tilted});
    simulation.run_until(10);
    EXPECT_LT(fastest(simulation), 0.05);
    EXPECT_EQ(deepest_overlap(simulation), 0);
    EXPECT_EQ(simulation.substeps(0), substeps);
}

TEST(Balls, SizesMayDifferTenfoldAtOneDensityOrOneMass) {
    for (const double mass : {1000.0, 1.0}) {
        const Scene scene = scene_of(
            "verlet", 0.01,
            {balls({{0.01, 0.75, 0}}, 0.5, {{"mass", mass}}),
             LatticeGenerator(
                 {.min = {-0.55, 0, -0.55}, .max = {0.55, 0.22, 0.55}, .spacing = 0.11, .position_randomness = 0.004})},
            {GravityForceField(), ContactForceField({.friction = 0.5})}, {tank(0.55, 0.5)});
        const Simulation simulation = after(scene, 0.3);
        EXPECT_THAT(simulation.failures(), testing::IsEmpty());
        EXPECT_LT(deepest_overlap(simulation), 0.05) << mass;
        EXPECT_THAT(simulation.particles()[0].position.y, testing::AllOf(testing::Ge(0.5), testing::Lt(0.75))) << mass;
    }
}

TEST(Balls, AnUnforeseenSpeedHardensThemForAWhile) {
    // Nothing but their own gravity brings these together, at 14 m/s.
    Scene scene = scene_of("rk4", 0.01, {balls({off_origin, off_origin + tilted}, 0.01)},
                           {NbodyForceField({.g = 1}), ContactForceField({.restitution = 0.9})});
    Simulation simulation(scene);
    const std::size_t at_first = simulation.substeps(0);
    simulation.run_until(0.8);
    const auto ends = all_of(simulation);
    const double gap = glm::dot(ends[1].position - ends[0].position, tilted);
    const double energy = std::pow(glm::distance(ends[0].velocity, ends[1].velocity), 2) / 4 - 1 / gap;
    EXPECT_GT(gap, 0.02);
    EXPECT_NEAR(energy, 0.81 * 49 - 50, 0.6);
    EXPECT_GT(simulation.substeps(0), 10 * at_first);
    edit(simulation, scene, [](Scene& edited) { edited.systems[0].forces.erase(edited.systems[0].forces.begin()); });
    simulation.run_until(5);
    EXPECT_EQ(simulation.substeps(0), at_first);
}

TEST(Balls, AFarOrFastStragglerCostsNothingUntilItArrives) {
    Scene scene = pouring("double");
    scene.systems[0].generators.erase(scene.systems[0].generators.begin());
    const std::size_t substeps = Simulation(scene).substeps(0);
    scene.systems[0].colliders = {PlaneCollider(), PlaneCollider({.point = {0, -1000, 0}, .kill = true})};
    scene.systems[0].generators.push_back(point({0, 1e12, 0}, Vec3(0)));
    scene.systems[0].generators.push_back(point({-100, 0.7, 0.05}, {300, 0, 0}));
    Simulation simulation(scene);
    EXPECT_EQ(simulation.substeps(0), substeps);
    simulation.run_until(0.34);
    EXPECT_THAT(simulation.failures(), testing::IsEmpty());
    EXPECT_LT(fastest(simulation), 300);
    EXPECT_LT(all_of(simulation).back().velocity.x, 200);
}

TEST(Balls, TheMouseDragsOneThroughAPileWithoutBurstingIt) {
    Scene scene = pouring("double");
    scene.systems[0].generators.erase(scene.systems[0].generators.begin());
    Simulation simulation = after(scene, 0.2);
    for (int step = 0; step <= 30; ++step) {
        simulation.apply(command::Grab{0, 0, {-0.55 + step / 30.0, 0.05 + step / 60.0, -0.55 + step / 30.0}});
        simulation.step();
        ASSERT_LT(fastest(simulation), 15);
    }
    simulation.step(20);
    EXPECT_VECTOR(simulation.particles()[0].position, Vec3(0.45, 0.55, 0.45), 0.02);
}

TEST(Balls, ThreadsLookingSavingAndRewindingChangeNoBit) {
    for (const char* precision : {"float", "double"}) {
        Simulation undisturbed(pouring(precision), {.threads = 1});
        undisturbed.step(24);
        Simulation watched(pouring(precision), {.threads = 3});
        for (int step = 0; step < 24; ++step) {
            watched.step();
            watched.engine(0).sample({}, step % 2 == 0 ? Quantity::acceleration : Quantity::potential);
            if (step % 7 == 3) watched = parse_checkpoint(to_checkpoint(watched), {.threads = 2 + step % 2});
            if (step % 7 == 5) watched = Simulation(watched, {.threads = 4});
        }
        EXPECT_EQ(watched.hash(), undisturbed.hash()) << precision;
        watched.seek(20);
        watched.step(4);
        EXPECT_EQ(watched.hash(), undisturbed.hash()) << precision;
    }
}

struct Thrower : LocalForceField<Thrower> {
    std::shared_ptr<int> calls_left = std::make_shared<int>(-1);
    Vec3 acceleration(Vec3 /*position*/, Vec3 /*velocity*/, double /*mass*/, double /*time*/) const {
        if (--*calls_left == 0) throw std::runtime_error("once");
        return Vec3(0);
    }
};

TEST(Balls, AStepThatThrowsLeavesFrictionAsItWas) {
    Scene scene = pouring("double");
    const Thrower thrower;
    scene.systems[0].forces.emplace_back(thrower);
    Simulation undisturbed(scene, {.threads = 1});
    undisturbed.step(6);
    Simulation interrupted(scene, {.threads = 1});
    interrupted.step(4);
    *thrower.calls_left = 20'000;
    EXPECT_THROW(interrupted.step(2), std::runtime_error);
    interrupted.step(6 - interrupted.steps());
    EXPECT_EQ(interrupted.hash(), undisturbed.hash());
}

TEST(Balls, LightOnesThatAreGivenByAProgramGetTheirSubsteps) {
    const NewParticles pair{
        .positions = {off_origin, off_origin + 0.3 * tilted}, .velocities = {tilted, Vec3(0)}, .masses = {1e-3}};
    const Force contact = ContactForceField({.stiffness = 1e4});
    Simulation emitted(scene_of("rk4", 0.01, {}, {contact}));
    emitted.emit(pair);
    Simulation edited(scene_of("rk4", 0.01, {}));
    edited.emit(pair);
    edit(edited, edited.scene(), [&](Scene& scene) { scene.systems[0].forces.push_back(contact); });
    for (Simulation* simulation : {&emitted, &edited}) {
        simulation->run_until(0.3);
        EXPECT_VECTOR(simulation->particles()[1].velocity, 0.75 * tilted, 0.003);
    }
    emitted.emit({.positions = {Vec3(0)}, .masses = {1e-20}});
    ASSERT_EQ(emitted.failures().size(), 1);
    EXPECT_THAT(emitted.failures()[0].cause, HasSubstr("substeps"));
}

TEST(Balls, ASliderKeepsWhatFrictionHolds) {
    Scene scene =
        scene_of("rk4", 0.01, {balls({0.2 * glm::normalize(Vec3(0.4, 1, 0)), Vec3(0)}, 0.1, {{"pinned", List({1})}})},
                 {GravityForceField(), ContactForceField({.friction = 0.5})});
    Simulation simulation = after(scene, 0.5);
    const Vec3 settled = simulation.particles()[0].position;
    for (int step = 0; step < 20; ++step) {
        edit(simulation, scene,
             [&](Scene& edited) { edited.systems[0].forces[1]->set("friction", 0.5 + step / 100.0); });
        simulation.step();
    }
    EXPECT_VECTOR(simulation.particles()[0].position, settled, 1e-9);
}

TEST(Balls, TheyMeetThroughAPeriodicWallAndNotBeforeTheirBirth) {
    Scene scene = scene_of(
        "rk4", 0.01, {balls({{0.8, 0, 0}, {-0.9, 0, 0}}, 0.1, {{"velocities", std::vector{Vec3(1, 0, 0), Vec3(0)}}})},
        {ContactForceField({.restitution = 1})});
    scene.systems[0].constraints.push_back(WrapConstraint());
    EXPECT_VECTOR(all_of(after(scene, 0.3))[1].velocity, Vec3(1, 0, 0), 1e-3);

    // Ten are born in each step, just clear of each other.
    scene = scene_of("rk4", 0.01, {HoseGenerator({.rate = 1000, .velocity = {110, 0, 0}})},
                     {ContactForceField({.stiffness = 1e8})});
    for (const Particle& p : all_of(after(scene, 0.05))) EXPECT_VECTOR(p.velocity, Vec3(110, 0, 0), 1e-9);
}

TEST(Balls, WhatCannotBeDoneIsRefusedWithItsCause) {
    const auto start = [](const Scene& scene) { return refusal([&] { Simulation{scene}; }); };
    EXPECT_THAT(start(head_on("implicit_euler", 1, {})),
                testing::AllOf(HasSubstr("implicit_euler"), HasSubstr("'contact'")));
    EXPECT_THAT(start(head_on("rk4", 1, {.stiffness = 1e16})),
                testing::AllOf(HasSubstr("stiffness"), HasSubstr("substeps")));
    EXPECT_THAT(start(head_on("rk4", 0, {})), HasSubstr("mass 0"));
    Scene far =
        scene_of("rk4", 0.01,
                 {balls({{5000, 0, 0}, {5000.3, 0, 0}}, 0.03, {{"velocities", std::vector{Vec3(5, 0, 0), Vec3(0)}}})},
                 {ContactForceField()});
    far.set("precision", "float");
    EXPECT_THAT(start(far), HasSubstr("lost in rounding"));
    Scene scene = head_on("rk4", 1, {});
    scene.systems[0].constraints.push_back(WrapConstraint({.min = {0, 0, 0}, .max = {1, 0.3, 1}}));
    EXPECT_THAT(start(scene), testing::AllOf(HasSubstr("'size'"), HasSubstr("on y")));
}

}  // namespace
}  // namespace motes
