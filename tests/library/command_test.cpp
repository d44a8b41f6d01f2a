#include <random>

#include "engine/history.hpp"
#include "support.hpp"

/// emit(), kill(), set() and seek(), and generators of a user's own.
namespace motes {
namespace {

const Vec3 tilted_gravity{1, -9, 2};

Scene falling(const std::vector<Generator>& generators = {}) {
    return scene_of("rk4", 0.01, generators, {GravityForceField(tilted_gravity)});
}

Vec3 flight(const Vec3& start, const Vec3& velocity, double time) {
    return start + velocity * time + tilted_gravity * (time * time / 2);
}

Particle by_id(const Simulation& simulation, std::uint64_t id) {
    const ParticleView view = simulation.particles();
    return view.find(id) < view.size() ? view[view.find(id)] : throw std::out_of_range("no such particle");
}

TEST(Commands, EmittedParticlesFlyFromTheirBirthAndTakeTheNextIds) {
    Simulation simulation(falling({HoseGenerator({{"rate", 100}})}));
    simulation.step(30);
    const auto ids = simulation.emit({.positions = {{5, 6, 7}, {-1, 2, 3}},
                                      .velocities = {{1, 2, 3}},
                                      .masses = {2, 3},
                                      .lifespans = {forever, 0.25}});
    EXPECT_THAT(ids, testing::ElementsAre(30, 31));
    EXPECT_EQ(by_id(simulation, 31).mass, 3);
    simulation.step(20);
    EXPECT_LT(glm::distance(by_id(simulation, 31).position, flight({-1, 2, 3}, {1, 2, 3}, 0.2)), 1e-12);
    simulation.step(20);
    EXPECT_LT(glm::distance(by_id(simulation, 30).position, flight({5, 6, 7}, {1, 2, 3}, 0.4)), 1e-12);
    EXPECT_EQ(simulation.particle_count(), 71);
}

TEST(Commands, EmittedParticlesOutliveEveryGenerator) {
    Scene scene = falling({HoseGenerator({{"count", 5}}), BoxGenerator({{"count", 7}})});
    Simulation simulation(scene);
    simulation.emit({{{1, 2, 3}}});
    for (const std::size_t left : {8, 1}) {
        scene.systems[0].generators.erase(scene.systems[0].generators.begin());
        simulation.apply(command::Edit{std::make_shared<Scene>(scene)});
        EXPECT_EQ(simulation.particle_count(), left);
    }
}

TEST(Commands, KillingAnEndCutsItsSpringAndSettingMovesAPin) {
    const Generator ends =
        PointsGenerator({{"positions", std::vector<Vec3>{{3, 0, 0}, {5, 0, 0}}}, {"pinned", List({0.0})}});
    Simulation simulation(scene_of("rk4", 0.001, {ends}, {Force("springs", {{"pairs", List({0, 1}, 2)}})}));
    simulation.set({0}, {{2, 0, 0}}, {{9, 9, 9}});
    simulation.step(1000);
    EXPECT_EQ(by_id(simulation, 0).position, Vec3(2, 0, 0));
    EXPECT_NEAR(by_id(simulation, 1).position.x, 4 + std::cos(1), 1e-10);
    simulation.kill({0, 0});
    simulation.step(1000);
    EXPECT_EQ(simulation.particle_count(), 1);
    EXPECT_TRUE(simulation.topology(0)->springs.empty());
    EXPECT_NEAR(by_id(simulation, 1).position.x, 4 + std::cos(1) - std::sin(1), 1e-10);
    simulation.set({0}, {{0, 0, 0}});
    EXPECT_EQ(simulation.particle_count(), 1);
}

TEST(Commands, SettingASpeedIsNotUndoneByConserveEnergy) {
    Scene scene = falling({point({1, 2, 3}, {0, 0, 0})});
    scene.systems[0].set("conserve_energy", true);
    Simulation simulation(scene);
    simulation.step(5);
    simulation.set({0}, {}, {{20, 0, 0}});
    simulation.step(10);
    EXPECT_LT(glm::distance(by_id(simulation, 0).velocity, Vec3(20, 0, 0) + tilted_gravity * 0.1), 1e-9);
}

TEST(Commands, BadOnesAreRefusedAndChangeNothing) {
    Simulation simulation(scene_of("rk4", 0.01, {point({1, 2, 3}, {0, 0, 0})}, {Force("drag", {{"linear", 1}})}));
    const std::uint64_t hash = simulation.hash();
    const auto emit = [&](const NewParticles& particles) { return refusal([&] { simulation.emit(particles); }); };
    const std::vector<Vec3> three(3, Vec3(1));
    EXPECT_THAT(emit({.positions = three, .masses = {1, 2}}), HasSubstr("'masses' has 2 rows for 3 particles"));
    EXPECT_THAT(emit({.positions = three, .masses = {0}}), HasSubstr("divides by the mass"));
    EXPECT_THAT(emit({.positions = {{0, std::nan(""), 0}}}), HasSubstr("'positions' must be finite"));
    EXPECT_THAT(emit({.positions = three, .colors = {{255, 0, 0}}}), HasSubstr("from 0 to 1"));
    EXPECT_THAT(refusal([&] { simulation.emit({three}, 1); }), HasSubstr("no system 1"));
    EXPECT_THAT(refusal([&] { simulation.kill({0, 1}); }), HasSubstr("the id 1"));
    EXPECT_THAT(refusal([&] { simulation.set({0}, three); }), HasSubstr("3 rows for 1"));
    EXPECT_THAT(refusal([&] { simulation.seek(-1); }), HasSubstr("only to step 0"));
    EXPECT_EQ(simulation.hash(), hash);
    EXPECT_THAT(simulation.emit({three}), testing::ElementsAre(1, 2, 3));
}

/// Draws from an engine of its own, so that a run which forgot its state would differ.
struct Scatter : Generator {
    NewParticles emit(double t, double /*h*/) override {
        return {.positions = {{t, std::uniform_real_distribution()(engine), 0}}, .lifespans = {0.3}};
    }
    std::mt19937 engine;
};

TEST(Commands, EveryStepOfAMixedRunIsFoundAgain) {
    for (const char* name : {"fountain", "cloth-on-sphere", "circle.txt", "two-stars"}) {
        Scene scene = load_scene(name).scene;
        scene.scale_particles(0.02);
        scene.systems[0].generators.push_back(Scatter());
        Simulation simulation(scene);
        std::vector<std::uint64_t> hashes;
        for (int step = 0; step < 70; ++step) {
            if (step % 7 == 3) {
                const auto ids =
                    simulation.emit({.positions = {{0.1, 3, step}, {0.2, 4, step}}, .lifespans = {0.2, 9}});
                simulation.set({ids[1]}, {}, {{1, 0, 0}});
                simulation.kill({ids[0] / 2});
            }
            if (step == 40) {
                scene.set("dt", scene.real("dt") / 2);
                simulation.apply(command::Edit{std::make_shared<Scene>(scene)});
            }
            hashes.push_back(simulation.hash());
            step % 16 == 10 ? simulation.run_until(simulation.time() + simulation.dt() / 3) : simulation.step();
        }
        const double end = simulation.time();
        const std::uint64_t last = simulation.hash();
        for (const int step : {69, 0, 10, 11, 45, 3, 64, 33, 40}) {
            simulation.seek(step);
            EXPECT_EQ(simulation.hash(), hashes[step]) << name << " at " << step;
        }
        simulation.seek(1);
        simulation.run_until(end);
        EXPECT_EQ(simulation.steps(), 70) << name;
        EXPECT_EQ(simulation.hash(), last) << name;
    }
}

TEST(Commands, OneInThePastForgetsWhatCameAfter) {
    Simulation simulation(falling());
    simulation.step(10);
    simulation.emit({{{1, 0, 0}, {2, 0, 0}}});
    Simulation copy = simulation;
    simulation.seek(5);
    simulation.emit({{{3, 0, 0}}});
    simulation.seek(20);
    EXPECT_EQ(simulation.particle_count(), 1);
    copy.seek(0);
    copy.seek(20);
    EXPECT_EQ(copy.particle_count(), 2);
}

TEST(Commands, TheLogStaysWithinItsLimit) {
    Simulation simulation(falling({HoseGenerator({{"count", 1}})}));
    // The log counts each use, though they share their ids.
    const command::Kill kill{0, std::make_shared<std::vector<std::uint64_t>>(limits::log_bytes / 8 / 50, 0)};
    std::vector<std::uint64_t> hashes;
    for (int step = 0; step < 70; ++step) {
        simulation.emit({{{step, 0, 0}}});
        simulation.apply(kill);
        hashes.push_back(simulation.hash());
        simulation.step();
    }
    const std::int64_t earliest = simulation.earliest_step();
    EXPECT_GT(earliest, 0);
    EXPECT_THAT(refusal([&] { simulation.seek(earliest - 1); }), HasSubstr("reaches back only"));
    for (const std::int64_t step : {earliest, std::int64_t{69}}) {
        simulation.seek(step);
        EXPECT_EQ(simulation.hash(), hashes[step]);
    }
}

TEST(Commands, ASliderAndTheMouseRebuildNothing) {
    Scene scene = falling({ClothGenerator({.pinned = {0, 15}})});
    scene.systems[0].forces.push_back(AttractorForceField({.softening = 1, .follow_pointer = true}));
    Simulation simulation(scene);
    const auto springs = simulation.topology(0);
    simulation.apply(command::Grab{0, 40, {1, 1, 1}});
    const Plan* plan = &simulation.engine(0).plan();
    simulation.apply(command::MovePointer{{0, 2, 0}});
    simulation.apply(command::Grab{0, 40, {0.5, 0.1, 0.2}});
    EXPECT_EQ(&simulation.engine(0).plan(), plan);
    simulation.step(30);
    EXPECT_VECTOR(by_id(simulation, 40).position, Vec3(0.5, 0.1, 0.2), 0.5);
    edit(simulation, scene, [](Scene& edited) {
        edited.systems[0].forces[0]->set("acceleration", {0, -3, 0});
        edited.systems[0].generators[0].set("color", {1, 0, 0});
    });
    EXPECT_EQ(simulation.topology(0), springs);
}

TEST(Commands, ARunThatKeepsNoPastRefusesToSeekBack) {
    Simulation simulation(falling(), {.keeps_past = false});
    simulation.emit({{{1, 2, 3}}});
    simulation.seek(5);
    EXPECT_TRUE(simulation.history().log().empty());
    EXPECT_THAT(refusal([&] { simulation.seek(4); }), HasSubstr("only to step 5"));
}

struct Pair : Generator {
    NewParticles emit(double t, double h) override {
        if (t >= fails_from) return {.positions = {{forever, 0, 0}}};
        return {.positions = {{1, 2, 3}, {4, 5, 6}}, .times = {t + 0.75 * h, t}};
    }
    double fails_from = forever;
};

TEST(OwnGenerator, ItsParticlesFlyFromTheirTimesInOrderOfBirth) {
    Pair pair;
    pair.set("velocity", {0, 3, 0});
    for (const char* integrator : {"rk4", "verlet", "rk45"}) {
        Scene scene = falling({HoseGenerator({{"rate", 230}})});
        scene.systems[0].generators.push_back(pair);
        scene.systems[0].integrator = Integrator::named(integrator);
        const Simulation simulation = after(scene, 0.5);
        const ParticleView view = simulation.particles();
        ASSERT_EQ(view.size(), 100 + 115);
        for (std::size_t i = 0; i < view.size(); ++i) {
            const Particle p = view[i];
            EXPECT_LE(p.age, view[i > 0 ? i - 1 : 0].age);
            if (generator_of(p.style) == 0) continue;
            const bool is_late = std::abs(std::remainder(p.age, 0.01)) > 1e-9;
            EXPECT_LT(glm::distance(p.position, flight(is_late ? Vec3(1, 2, 3) : Vec3(4, 5, 6), {0, 3, 0}, p.age)),
                      1e-11);
        }
    }
}

TEST(OwnGenerator, AFaultLeavesEverySystemAtTheStepBefore) {
    Scene scene = falling({Scatter()});
    Pair pair;
    pair.fails_from = 0.095;
    scene.systems.push_back(falling({pair}).systems[0]);
    Simulation simulation(scene);
    EXPECT_THAT(refusal([&] { simulation.step(50); }), HasSubstr("at t = 0.1: 'positions' must be finite"));
    EXPECT_EQ(simulation.steps(), 10);
    EXPECT_EQ(simulation.hash(), after(scene, 0.1).hash());
}

TEST(OwnGenerator, MakesTheSameParticlesAtEveryStepOfAComparison) {
    const Scene scene = scene_of("rk4", 0.1, {Scatter()}, {RadialForceField(1)});
    const auto rows = compare(scene, {{"euler", "rk4"}, 2.1});
    EXPECT_NEAR(rows[0].order.value_or(0), 1, 0.2);
    EXPECT_NEAR(rows[1].order.value_or(0), 4, 0.2);
}

}  // namespace
}  // namespace motes
