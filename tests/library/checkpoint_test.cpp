#include "checkpoint_bytes.hpp"
#include "support.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace motes {
namespace {

/// A little of everything that a checkpoint holds, in few bytes. The stored file of version 1 is a run of it.
constexpr const char* mixture = R"toml(
title = "Ünïcode"
dt = 0.02
seed = 5
view = { look = "plain", camera = [1, 2, 9] }
integrator = [{ name = "ralston", a = [[0.6666666666666666]], b = [0.25, 0.75], color = [1, 0.5, 0] }]

[[system]]
integrator = "ralston"
generator = [{ type = "hose", rate = 23, position = [1, 2, 3], velocity_randomness = 1, lifespan = 0.2 }]
force = [{ type = "formula", acceleration = ["k * y", "-x", "t"], parameters = { k = 2 }, region = { type = "sphere", radius = 9 } },
         { type = "rest_shape", stiffness = 3 }]
collider = [{ type = "plane", normal = [0.1, 1, 0.2] }]
constraint = [{ type = "speed_limit", max_speed = 4 }]

[[system]]
integrator = "midpoint"
conserve_energy = true
generator = [{ type = "points", positions = [[1, 2, 3], [2, 2.5, 3]], masses = [1, 2], pinned = [0] }]
force = [{ type = "gravity" }, { type = "springs", pairs = [[0, 1]], damping = 0 }]
)toml";

Simulation stepped(const Scene& scene, std::int64_t steps) {
    Simulation simulation(scene, {.threads = 1});
    simulation.step(steps);
    return simulation;
}

void expect_same_future(Simulation unbroken, Simulation resumed) {
    EXPECT_EQ(resumed.hash(), unbroken.hash());
    unbroken.step(9);
    resumed.step(9);
    EXPECT_EQ(resumed.time(), unbroken.time());
    EXPECT_EQ(resumed.steps(), unbroken.steps());
    EXPECT_EQ(resumed.hash(), unbroken.hash());
    EXPECT_EQ(resumed.particle_steps(), unbroken.particle_steps());
}

void expect_to_resume(const Simulation& simulation) {
    const Simulation resumed = parse_checkpoint(to_checkpoint(simulation), {.threads = 2});
    EXPECT_EQ(resumed.scene(), simulation.scene());
    expect_same_future(simulation, resumed);
}

TEST(Checkpoint, EveryBuiltInSceneResumesToTheUnbrokenBits) {
    for (const std::string& name : built_in_scenes()) {
        SCOPED_TRACE(name);
        Scene scene = load_scene(name).scene;
        scene.scale_particles(0.1);
        expect_to_resume(stepped(scene, 7));
    }
}

TEST(Checkpoint, ARaceOfEveryIntegratorAndATableauOfOnesOwnResumes) {
    Texts names{"ralston"};
    for (const Integrator& integrator : Integrator::all()) names.push_back(integrator.name);
    for (const char* precision : {"float", "double"}) {
        Scene scene = Race{names}.applied_to(parse_toml(mixture));
        scene.set("precision", precision);
        expect_to_resume(stepped(scene, 13));
    }
}

TEST(Checkpoint, AnEditedRunResumes) {
    Simulation simulation = stepped(parse_toml(mixture), 5);
    edit(simulation, simulation.scene(), [](Scene& scene) {
        scene.set("dt", 0.013);
        scene.systems[0].generators[0].set("rate", 310);
        scene.systems[0].generators.insert(scene.systems[0].generators.begin(), point({4, 5, 6}, {-0.0, 1, 0}));
    });
    simulation.kill({simulation.emit({.positions = {{1, 3, 2}, {2, 3, 1}}, .lifespans = {0.3}}).front()});
    simulation.run_until(0.2);
    simulation.apply(command::Grab{1, 1, {3, 3, 3}});
    simulation.step(2);
    expect_to_resume(simulation);
}

TEST(Checkpoint, AChangedSceneIsAnEditAtItsTime) {
    const TemporaryFolder folder;
    Simulation simulation = stepped(parse_toml(mixture), 11);
    save_checkpoint(simulation, folder.path / "a.motes");
    const LoadedScene loaded = load_scene(folder.path / "a.motes");
    ASSERT_TRUE(loaded.run);
    EXPECT_EQ(loaded.run->time, 0.22);
    EXPECT_EQ(loaded.run->steps, 11);
    save_checkpoint(stepped(simulation.scene(), 1), folder.path / "a.motes");

    Scene wanted = loaded.scene;
    wanted.view.set("grid", true);
    expect_same_future(simulation, loaded.start(wanted));
    wanted.set("dt", 0.005);
    edit(simulation, simulation.scene(), [](Scene& scene) { scene.set("dt", 0.005); });
    expect_same_future(simulation, loaded.start(wanted));
}

TEST(Checkpoint, RunnersShareOneCopyOfTheirPoints) {
    constexpr std::size_t count = 10'000;
    const Scene scene = scene_of("rk4", 0.1, {PointsGenerator({{"positions", std::vector(count, Vec3(1, 2, 3))}})});
    const Simulation race(Race{Texts{"euler", "midpoint", "rk4"}}.applied_to(scene));
    EXPECT_LT(to_checkpoint(race).size() - to_run_state(race).size(), 1.1 * count * sizeof(Vec3));
}

/// Never replace this file: users keep theirs. A new version of the format gets a new file beside it.
TEST(Checkpoint, VersionOneStillOpens) {
    Simulation stored = load_checkpoint(TEST_FOLDER "/data/version-1.motes");
    EXPECT_EQ(stored.scene(), parse_toml(mixture));
    EXPECT_EQ(stored.time(), 0.24);
    stored.step(8);
    const Simulation unbroken = stepped(parse_toml(mixture), 20);
    for (std::size_t system = 0; system < 2; ++system) {
        const std::vector<Particle> expected = all_of(unbroken, system);
        const std::vector<Particle> found = all_of(stored, system);
        ASSERT_EQ(found.size(), expected.size());
        for (std::size_t i = 0; i < found.size(); ++i) {
            EXPECT_EQ(std::tuple(found[i].id, found[i].style), std::tuple(expected[i].id, expected[i].style));
            EXPECT_VECTOR(found[i].position, expected[i].position, 1e-12);
            EXPECT_VECTOR(found[i].velocity, expected[i].velocity, 1e-12);
        }
    }
}

struct Pull : LocalForceField<Pull> {
    static Vec3 acceleration(Vec3 position, Vec3 /*velocity*/, double /*mass*/, double time) {
        return -position * time;
    }
};

struct Drip : Generator {
    NewParticles emit(double t, double /*h*/) override { return {.positions = {{t, 1, 2}}}; }
};

struct Forgetful : Integrator {
    State step(State s, double t, double h, const Acceleration& a) const override {
        return {s.x + h * s.v, s.v + a(s, t)};
    }
};

TEST(Checkpoint, CodeIsRefusedBeforeTheRunAndTouchesNoFile) {
    const TemporaryFolder folder;
    const auto path = folder.write("a.motes", "earlier");
    const auto refusal_of = [&](const std::function<void(System&)>& change) {
        Scene scene = parse_toml(mixture);
        change(scene.systems[0]);
        std::string cause = refusal([&] { open_exporter(path)->check(scene); });
        EXPECT_EQ(refusal([&] { save_checkpoint(Simulation(scene), path); }), cause);
        return cause;
    };
    EXPECT_THAT(refusal_of([](System& s) { s.forces.emplace_back(Pull()); }), HasSubstr("force 'custom' is code"));
    EXPECT_THAT(refusal_of([](System& s) { s.generators.push_back(Drip()); }), HasSubstr("the generator"));
    EXPECT_THAT(refusal_of([](System& s) { s.integrator = Forgetful(); }), HasSubstr("the integrator"));
    EXPECT_EQ(read_file(path, 100), "earlier");
}

TEST(Checkpoint, TheRunStateAloneResumesBesideASceneWithCode) {
    Scene scene = parse_toml(mixture);
    scene.systems[0].forces.emplace_back(Pull());
    const Simulation simulation = stepped(scene, 12);
    const std::string state = to_run_state(simulation);
    expect_same_future(simulation, parse_run_state(state, scene));
    EXPECT_THAT(refusal([&] { parse_checkpoint(state); }), HasSubstr("not its scene"));
    scene.systems.pop_back();
    EXPECT_THAT(refusal([&] { parse_run_state(state, scene); }), HasSubstr("impossible length"));
}

TEST(Checkpoint, ACutOrAlteredOneIsRefusedAtEveryOffset) {
    const std::string whole = to_checkpoint(stepped(parse_toml(mixture), 12));
    const auto refusal_of = [](const std::string& bytes) { return refusal([&] { parse_checkpoint(bytes); }); };
    EXPECT_THAT(refusal_of(whole + "x"), HasSubstr("too long"));
    for (std::size_t at = 0; at < whole.size(); ++at) {
        ASSERT_THAT(refusal_of(whole.substr(0, at)), HasSubstr(at == 0 ? "empty" : "cut short")) << at;
        std::string altered = whole;
        altered[at] ^= 0x10;
        const char* cause = at < 8                          ? "not a Motes checkpoint"
                            : at < 16                       ? "later Motes"
                            : at < sizeof(CheckpointHeader) ? "the checkpoint is"
                                                            : "checksum";
        ASSERT_THAT(refusal_of(altered), HasSubstr(cause)) << at;
    }
}

void forge_from(const std::string& whole, std::size_t first) {
    ASSERT_EQ(resealed(whole), whole);
    const auto fuzz = [](const std::string& bytes) {
        const std::string input = "m" + bytes;
        LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(input.data()), input.size());
    };
    for (std::size_t at = first; at < whole.size(); ++at) {
        ASSERT_NE(refusal([&] { parse_checkpoint(resealed(whole.substr(0, at))); }), "accepted") << at;
        for (const char bits : {'\x01', '\xff'}) {
            std::string altered = whole;
            altered[at] = static_cast<char>(altered[at] ^ bits);
            ASSERT_NO_THROW(fuzz(altered)) << at;
        }
    }
}

TEST(Checkpoint, AForgedOneIsRefusedOrRunsAtEveryOffset) {
    forge_from(to_checkpoint(stepped(parse_toml(mixture), 12)), 0);
}

TEST(Checkpoint, SoIsWhatParticlesThatMeetRemember) {
    const std::string whole = to_checkpoint(stepped(parse_toml(R"toml(
[[system]]
integrator = "verlet"
substeps = 2
generator = [{ type = "points", positions = [[0, 0.1, 0], [0, 0, 0]], pinned = [1] }]
force = [{ type = "gravity" }, { type = "contact", friction = 1 }, { type = "liquid" }]
)toml"),
                                                    3));
    constexpr std::size_t state_bytes = 800;
    forge_from(whole, whole.size() - state_bytes);
}

}  // namespace
}  // namespace motes
