#include "graphics/context.hpp"
#include "graphics/driver_faults.hpp"
#include "render/framing.hpp"
#include "viewer/offscreen_renderer.hpp"

namespace motes {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Fallback : public GraphicsTest {
protected:
    /// Large enough for `auto` to want the GPU. Under RK4 each particle follows its parabola exactly.
    static Scene crowd(const Assignments& emission = {{"count", 200'000}}) {
        Generator hose = HoseGenerator({{"position", {3, 40, -2}}, {"velocity", {1, 2, 3}}});
        for (const auto& [key, value] : emission) hose.set(key, value);
        Scene scene = scene_of("rk4", 0.01, {hose}, {GravityForceField()});
        scene.set("precision", "float");
        return scene;
    }

    static void expect_parabolas(const Simulation& simulation, std::size_t count) {
        EXPECT_THAT(simulation.failures(), IsEmpty());
        const ParticleView particles = simulation.particles();
        ASSERT_EQ(particles.size(), count);
        for (std::size_t i = 0; i < count; i += 997) {
            const double age = particles[i].age;
            ASSERT_EQ(particles[i].id, i);
            ASSERT_LE(glm::distance(particles[i].position, Vec3(3 + age, 40 + (2 - 4.905 * age) * age, -2 + 3 * age)),
                      2e-4);
        }
    }

    void expect_cpu_because(const Simulation& simulation, const std::string& cause) {
        EXPECT_FALSE(simulation.engine(0).on_gpu());
        EXPECT_THAT(fallbacks, ElementsAre(AllOf(HasSubstr("system 0 runs on the CPU"), HasSubstr(cause))));
    }

    Image draw(const Simulation& simulation) {
        Renderer renderer(as_card(), note_fallback);
        Frame frame;
        frame.capture(simulation, simulation.scene().view, {}, can);
        OffscreenRenderer(renderer).photograph(frame, first_camera(simulation), {128, 128});
        return OffscreenRenderer(renderer).photograph(frame, first_camera(simulation), {128, 128});
    }

    static double mean_difference(const Image& a, const Image& b) {
        double sum = 0;
        for (std::size_t i = 0; i < a.pixels.size(); ++i) sum += std::abs(a.pixels[i] - b.pixels[i]);
        return sum / static_cast<double>(a.pixels.size());
    }

    static Scene ball(const char* blend, double size) {
        Scene scene =
            scene_of("euler", 0.1, {Generator("sphere", {{"count", 20'000}, {"size", size}, {"color_randomness", 1}})});
        scene.set("precision", "float");
        scene.systems[0].set("blend", blend);
        return scene;
    }

    SimulationOptions automatic{.backend =
                                    std::make_shared<GpuBackend>(as_card(), BackendChoice::automatic, note_fallback)};
};

TEST_F(Fallback, ASoundDriverIsTrustedWithEveryBuiltInSceneThatItCanRun) {
    int tried = 0;
    for (const std::string& name : built_in_scenes()) {
        auto scene = std::make_shared<Scene>(load_scene(name).scene);
        scene->set("precision", "float");
        for (std::size_t i = 0; i < scene->systems.size(); ++i) {
            const Plan plan(scene, i);
            if (!gpu->reason_against(plan).empty()) continue;
            EXPECT_NO_THROW(gpu->takes(plan)) << name;
            ++tried;
        }
    }
    EXPECT_GT(tried, 20);
    Simulation simulation(crowd(), automatic);
    simulation.step(30);
    EXPECT_TRUE(simulation.engine(0).on_gpu());
    EXPECT_THAT(fallbacks, IsEmpty());
    expect_parabolas(simulation, 200'000);
}

TEST_F(Fallback, AForceThatIsOffByAFewPercentIsCaught) {
    const auto fault = miscompile("{ return acceleration; }", "{ return 1.03 * acceleration; }");
    Simulation simulation(crowd(), automatic);
    simulation.step(30);
    expect_cpu_because(simulation, "disagreed");
    expect_parabolas(simulation, 200'000);
    EXPECT_THAT([&] { Simulation(crowd(), {.backend = gpu}).step(); },
                testing::ThrowsMessage<RunError>(HasSubstr("disagreed")));
}

TEST_F(Fallback, WrongBirthsAreCaught) {
    const auto fault =
        miscompile("put(VELOCITY, slot, p.v);\n    put(MASS", "put(VELOCITY, slot, p.v.zyx);\n    put(MASS");
    Simulation simulation(crowd({{"rate", 1e5}}), automatic);
    simulation.step(30);
    expect_cpu_because(simulation, "disagreed");
    expect_parabolas(simulation, 30'000);
}

TEST_F(Fallback, StepsThatALaunchLosesAreCaught) {
    const auto fault = miscompile("step < end_step; ++step", "step < min(end_step, 4); ++step");
    expect_cpu_because(Simulation(crowd(), automatic), "disagreed");
}

TEST_F(Fallback, AFaultThatShowsOnlyLateInTheRunIsCaught) {
    const auto fault = miscompile("q.v = path.v;", "q.v = 0.9 * path.v;");
    Scene scene = crowd({{"count", 200'000}, {"velocity_randomness", 3}});
    scene.systems[0].colliders.emplace_back("plane");
    expect_cpu_because(Simulation(scene, automatic), "disagreed");
}

TEST_F(Fallback, ARefusedShaderLeavesTheRunToTheCpu) {
    const auto fault = refuse_shaders_with("uniform int block_index;");
    Simulation simulation(crowd(), automatic);
    simulation.step(30);
    expect_cpu_because(simulation, "refused a shader");
    expect_parabolas(simulation, 200'000);
}

TEST_F(Fallback, AShaderRefusedOnlyAtAnEditLosesNoParticle) {
    Scene scene = crowd();
    scene.systems[0].generators.push_back(HoseGenerator({{"count", 5}}));
    Simulation simulation(scene, automatic);
    simulation.step(10);
    const auto fault = refuse_shaders_with("uniform int new_indices");
    edit(simulation, scene, [](Scene& s) { s.systems[0].generators.pop_back(); });
    simulation.step(20);
    expect_cpu_because(simulation, "refused a shader");
    expect_parabolas(simulation, 200'000);
}

TEST_F(Fallback, ACardThatIsFullAtTheStartLeavesTheRunToTheCpu) {
    const FullCard fault(8 << 20);
    Simulation simulation(crowd(), automatic);
    simulation.step(30);
    expect_cpu_because(simulation, "no room on the GPU");
    expect_parabolas(simulation, 200'000);
}

TEST_F(Fallback, ACardThatFillsUpHandsOverEveryParticleAndStep) {
    const FullCard fault(8 << 20);
    Simulation simulation(crowd({{"rate", 5e5}}), automatic);
    simulation.step(10);
    ASSERT_TRUE(simulation.engine(0).on_gpu());
    simulation.step(50);
    simulation.apply(command::MovePointer{Vec3(0)});
    expect_cpu_because(simulation, "no room on the GPU");
    expect_parabolas(simulation, 300'000);
    EXPECT_NEAR(simulation.particles()[0].age, 0.6, 1e-9);
    EXPECT_NEAR(simulation.particle_steps(), 300'000 * 30, 100);
}

TEST_F(Fallback, RewindingOnACardThatHasFilledUpGoesOnOnTheCpu) {
    Timeline timeline(crowd(), automatic);
    while (timeline.snapshot_bytes() == 0 && timeline.end() < 100'000) timeline.step(32);
    ASSERT_GT(timeline.snapshot_bytes(), 0);
    const std::int64_t goal = timeline.end();
    timeline.step();
    const FullCard fault(8 << 20);
    timeline.seek(goal);
    expect_cpu_because(timeline.simulation(), "no room on the GPU");
    Simulation on_cpu(crowd());
    on_cpu.step(goal);
    EXPECT_EQ(timeline.simulation().hash(), on_cpu.hash());
}

TEST_F(Fallback, AResetOrADroppedDispatchHaltsTheSystem) {
    Simulation dropped(crowd(), automatic);
    Simulation reset = dropped;
    {
        const Hook<glad_glDispatchCompute> fault([](GLuint, GLuint, GLuint) {});
        dropped.step();
    }
    EXPECT_THAT(dropped.explain(dropped.failures().at(0)), HasSubstr("dropped a step"));
    const Hook<glad_glGetError> context_lost([] { return 0x0507; });
    reset.step();
    EXPECT_THAT(reset.explain(reset.failures().at(0)), HasSubstr("was reset"));
}

TEST_F(Fallback, SplatsThatAreRefusedOrWrongGiveWayToQuads) {
    const Simulation simulation(ball("additive", 0.004));
    const Image sound = draw(simulation);
    EXPECT_THAT(fallbacks, IsEmpty());
    const auto expect_quads = [&](const char* cause) {
        // Quads spread the same light a little wider.
        EXPECT_LT(mean_difference(draw(simulation), sound), 6);
        EXPECT_THAT(std::exchange(fallbacks, {}), ElementsAre(AllOf(HasSubstr("slower way"), HasSubstr(cause))));
    };
    for (const char* text : {"void add_light(", "uniform int width;"}) {
        const auto fault = refuse_shaders_with(text);
        expect_quads("refused a shader");
    }
    {
        const auto fault = miscompile("atomicAdd(sums[at], amount);", "sums[at]; sums[at] = amount / 2u;");
        expect_quads("of the right light");
    }
    const FullCard fault(150'000);
    fallbacks.clear();
    EXPECT_THROW(draw(simulation), RunError) << "the particles themselves do not fit";
    EXPECT_THAT(fallbacks, IsEmpty());
}

TEST_F(Fallback, ASortThatIsRefusedOrWrongIsDoneOnTheCpu) {
    const Simulation simulation(ball("alpha", 0.05), {.backend = gpu});
    const Image sound = draw(simulation);
    for (const char* wrong : {"\n#error no\n", "shift + bit < top - 1u"}) {
        const auto fault = miscompile("shift + bit < top", wrong);
        EXPECT_LT(mean_difference(draw(simulation), sound), 0.01);
        EXPECT_THAT(std::exchange(fallbacks, {}), ElementsAre(HasSubstr("sorted on the CPU")));
    }
}

TEST_F(Fallback, RefusedBloomIsLeftOutAndRefusedQuadsGiveThePlainLook) {
    const auto expect_as_if = [&](const char* refused, const char* key, const Value& value, const char* note) {
        Scene scene = ball("additive", 0.02);
        const Simulation simulation(scene);
        scene.view.set(key, value);
        const Image expected = draw(Simulation(scene));
        const auto fault = refuse_shaders_with(refused);
        EXPECT_EQ(draw(simulation).pixels, expected.pixels);
        EXPECT_THAT(std::exchange(fallbacks, {}), ElementsAre(HasSubstr(note)));
    };
    expect_as_if("uniform float threshold;", "bloom", 0, "no bloom");
    expect_as_if("uniform float sway;", "look", "plain", "look is plain");
}

}  // namespace
}  // namespace motes
