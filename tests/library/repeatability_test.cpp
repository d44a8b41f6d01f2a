#include "support.hpp"

namespace motes {
namespace {

/// Births, deaths, kills, bounces and forces of every dependence, over enough particles to use threads.
Scene busy_scene(const std::string& integrator, const char* precision) {
    const Assignments keys{{"rate", 9001},
                           {"velocity_randomness", 3},
                           {"lifespan", 0.6},
                           {"lifespan_randomness", 0.9},
                           {"mass_randomness", 0.5}};
    Scene scene = scene_of(integrator, 0.01, {Generator("sphere", keys), Generator("ring", keys)},
                           {AttractorForceField({0, 5, 0}, 3), AttractorForceField({0, -5, 0}, 9), WindForceField(2),
                            formula("sin(9 * y + t)", "atan2(x, z)", "exp(-age)")},
                           {Collider("plane", {{"point", {0, -1.1, 0}}, {"friction", 0.2}}),
                            Collider("sphere", {{"center", {2, 0, 0}}, {"kill", true}})});
    scene.set("precision", precision);
    scene.systems[0].set("tolerance", 1e-4);
    scene.systems[0].set("substeps", 2);
    scene.systems[0].constraints.emplace_back(
        "respawn", Assignments{{"min", {-2, -2, -2}}, {"max", {2, 2, 2}}, {"start_max", {1, 1, 1}}});
    return scene;
}

std::uint64_t hash_after(const Scene& scene, int steps, int every, int threads) {
    Simulation simulation(scene, {.threads = threads});
    run(simulation, {.steps = steps, .every = every, .on_frame = [](const Simulation& now) { now.hash(); }});
    return simulation.hash();
}

TEST(Repeatability, LookingAndThreadsChangeNothing) {
    for (const Integrator& integrator : Integrator::all()) {
        for (const char* precision : {"float", "double"}) {
            const Scene scene = busy_scene(integrator.name, precision);
            const std::uint64_t hash = hash_after(scene, 50, 1, 1);
            EXPECT_EQ(hash_after(scene, 50, 7, 4), hash) << integrator.name << precision;
            EXPECT_EQ(hash_after(scene, 50, 100, 3), hash) << integrator.name << precision;
        }
    }
}

TEST(Repeatability, EveryBuiltInSceneGivesOneHashAndSurvivesSaving) {
    for (const std::string& name : built_in_scenes()) {
        const Scene scene = load_scene(name).scene;
        const std::uint64_t hash = hash_after(scene, 40, 1, 1);
        EXPECT_EQ(hash_after(scene, 40, 100, 3), hash) << name;
        const Scene reloaded = parse_toml(to_toml(scene));
        EXPECT_TRUE(reloaded == scene) << name;
        EXPECT_EQ(hash_after(reloaded, 40, 0, 2), hash) << name;
    }
}

TEST(Repeatability, ARestoredOrRestartedRunGivesTheSameBits) {
    for (const Integrator& integrator : Integrator::all()) {
        Scene cloth = scene_of(integrator.name, 1e-4,
                               {Generator("cloth", {{"resolution", List({40, 40})}, {"pinned", List({0})}})},
                               {GravityForceField()});
        for (const Scene& scene : {busy_scene(integrator.name, "double"), cloth}) {
            Simulation simulation(scene, {.threads = 2});
            simulation.step(7);
            Simulation snapshot = simulation;
            simulation.step(9);
            snapshot.step(9);
            EXPECT_EQ(snapshot.hash(), simulation.hash()) << integrator.name;
            snapshot.restart();
            snapshot.step(16);
            EXPECT_EQ(snapshot.hash(), simulation.hash()) << integrator.name;
            EXPECT_EQ(hash_after(scene, 16, 0, 1), simulation.hash()) << integrator.name;
        }
    }
}

TEST(Repeatability, TheSeedMatters) {
    Scene scene = load_scene("hoses").scene;
    const std::uint64_t hash = hash_after(scene, 5, 0, 1);
    scene.set("seed", 1);
    EXPECT_NE(hash_after(scene, 5, 0, 1), hash);
}

/// Drags the pointer from step 300, grabs a flake at 500, and edits at 600. Returns the hash at each step.
std::vector<std::uint64_t> first_pass(Timeline& timeline) {
    std::vector<std::uint64_t> hashes;
    for (int step = 0; step <= 1000; ++step) {
        if (step >= 300 && step < 340) timeline.apply(command::MovePointer{{step, 100, 0}});
        if (step == 500) timeline.apply(command::Grab{0, 7, {10, 10, 0}});
        if (step == 520) timeline.apply(command::Release{});
        if (step == 600) edit(timeline, timeline.simulation().scene(), [](Scene& scene) { scene.set("dt", 0.5); });
        hashes.push_back(timeline.simulation().hash());
        if (step < 1000) timeline.step();
    }
    return hashes;
}

TEST(Timeline, SeekingReplaysTheMouseAndEditsWithinAnyBudget) {
    const Scene scene = load_scene("snow").scene;
    for (const std::size_t budget : {0, 200'000, 100'000'000}) {
        Timeline timeline(scene, {}, budget);
        const auto hashes = first_pass(timeline);
        EXPECT_NE(hashes[400], after(scene, 400).hash());
        EXPECT_LE(timeline.snapshot_bytes(), budget);
        for (const int step : {250, 777, 776, 320, 0, 510, 600, 1000}) {
            timeline.seek(step);
            EXPECT_EQ(timeline.simulation().hash(), hashes[step]) << step;
        }
    }
}

TEST(Timeline, AChangeInThePastGoesOnFromThere) {
    const Scene scene = load_scene("snow").scene;
    Timeline timeline(scene);
    first_pass(timeline);
    timeline.seek(250);
    timeline.apply(command::MovePointer{{0, 0, 0}});
    EXPECT_EQ(timeline.end(), 250);
    timeline.seek(700);
    Simulation expected = after(scene, 250);
    expected.apply(command::MovePointer{{0, 0, 0}});
    expected.step(450);
    EXPECT_EQ(timeline.simulation().hash(), expected.hash());
}

TEST(Repeatability, AnEditToTheSameSceneLoadedAgainChangesNothing) {
    for (const char* name : {"fire", "hoses.txt", "flag", "bounce"}) {
        Simulation edited(load_scene(name).scene);
        Simulation left_alone = edited;
        edited.step(20);
        edit(edited, load_scene(name).scene, [](Scene&) {});
        edited.step(5);
        left_alone.step(25);
        EXPECT_EQ(edited.hash(), left_alone.hash()) << name;
    }
}

TEST(Repeatability, ASceneBuiltAfreshKeepsTheParticlesOfThePartsThatItStillHas) {
    const Generator slow = HoseGenerator({{"rate", 10}});
    const auto count_after = [&](const char* title, std::vector<Generator> generators) {
        Simulation simulation = after(scene_of("euler", 0.1, {slow, BoxGenerator({{"rate", 100}})}), 1);
        edit(simulation, scene_of("rk4", 0.1, std::move(generators)), [&](Scene& s) { s.set("title", title); });
        return simulation.particle_count();
    };
    EXPECT_EQ(count_after("", {HoseGenerator({{"rate", 99}}), BoxGenerator({{"rate", 100}})}), 110);
    EXPECT_EQ(count_after("", {BoxGenerator({{"rate", 100}})}), 100);
    EXPECT_EQ(count_after("", {HoseGenerator({{"rate", 1}}), Generator("ring", {{"rate", 1}})}), 10);
    EXPECT_EQ(count_after("Another scene", {HoseGenerator({{"rate", 10}})}), 0);
}

#ifdef __x86_64__
TEST(Repeatability, ACoupledSystemFlushesSubnormalsOnEveryThread) {
    // Euler halves each speed in a step, so the last of these would leave 2^-130.
    Scene scene = scene_of("euler", 1, {BoxGenerator({{"count", 4000}, {"velocity", {0x1p-120, 0, 0}}})},
                           {Force("drag", {{"linear", 0.5}}), Force("springs")});
    scene.set("precision", "float");
    const auto speeds = [&](int threads) {
        Simulation simulation(scene, {.threads = threads});
        simulation.step(10);
        std::vector<double> all;
        for (const Particle& p : all_of(simulation)) all.push_back(p.velocity.x);
        return all;
    };
    // Half of the least normal number is flushed, and so never subtracted.
    for (const int threads : {1, 3}) EXPECT_THAT(speeds(threads), testing::Each(0x1p-126));
    volatile float least = 0x1p-126F;
    EXPECT_GT(least / 2, 0);
}
#endif

}  // namespace
}  // namespace motes
