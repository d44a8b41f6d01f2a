#include "gpu/block_store.hpp"
#include "graphics/context.hpp"
#include "graphics/driver_faults.hpp"
#include "random_formula.hpp"
#include "viewer/host.hpp"

namespace motes {
namespace {

class Gpu : public GraphicsTest {
protected:
    static Generator lively(const std::string& type = "box") {
        return Generator(type, {{"rate", 2003},
                                {"velocity_randomness", 2},
                                {"lifespan", 0.15},
                                {"lifespan_randomness", 0.8},
                                {"mass_randomness", 0.5},
                                {"size_randomness", 0.5}});
    }

    /// Moves each of the type's own numbers off its default, so that every argument takes part. Both back ends
    /// read the same table, so its order is for library/table_test.cpp to check.
    static void vary(Settings& settings) {
        double nudge = 0;
        for (const Parameter& parameter : settings.schema().parameters) {
            if (!parameter.group.empty() && parameter.group != "contact") continue;
            nudge += 0.07;
            if (parameter.kind == Kind::real)
                settings.set(parameter.name, std::min(settings.real(parameter.name), 12.0) + nudge);
            if (parameter.kind == Kind::vector || parameter.kind == Kind::direction) {
                settings.set(parameter.name,
                             settings.vector(parameter.name) * 0.8 + Vec3(0.1, 0.2 * nudge, 0.3 * nudge));
            }
        }
    }

    /// A particle that grazes an edge may be put on either side of it by rounding; `strays` of them are allowed.
    static void expect_alike(const Simulation& on_gpu, const Simulation& on_cpu, int strays = 0) {
        ASSERT_TRUE(on_gpu.engine(0).on_gpu());
        const auto expected = all_of(on_cpu);
        const auto actual = all_of(on_gpu);
        ASSERT_GT(expected.size(), 0);
        ASSERT_EQ(actual.size(), expected.size());
        for (std::size_t i = 0; i < actual.size(); ++i) {
            ASSERT_EQ(std::tie(actual[i].id, actual[i].style), std::tie(expected[i].id, expected[i].style));
            ASSERT_NEAR(actual[i].mass, expected[i].mass, 1e-6);
            ASSERT_NEAR(actual[i].age, expected[i].age, 1e-7);
            const bool close = glm::distance(actual[i].position, expected[i].position) <
                                   2e-5 * (1 + glm::length(expected[i].position)) &&
                               glm::distance(actual[i].velocity, expected[i].velocity) <
                                   2e-4 * (1 + glm::length(expected[i].velocity));
            ASSERT_TRUE(close || strays-- > 0) << "particle " << actual[i].id << " is off by "
                                               << glm::distance(actual[i].position, expected[i].position);
        }
    }

    void expect_agreement(Scene scene, int strays = 0) {
        scene.set("precision", "float");
        Simulation on_gpu(scene, {.backend = gpu});
        Simulation on_cpu(scene);
        for (const int steps : {1, 16, 3, 10}) on_gpu.step(steps);
        on_cpu.step(30);
        expect_alike(on_gpu, on_cpu, strays);
    }
};

TEST_F(Gpu, EveryLocalForceAgreesWithTheCpu) {
    for (const auto& type : ForceField::types()) {
        SCOPED_TRACE(type->name);
        Force force(type->name);
        if (force->traits().coupled) continue;
        vary(*force);
        expect_agreement(scene_of("midpoint", 0.01, {lively()}, {force}));
    }
}

TEST_F(Gpu, CountsTheStepsThatParticlesLive) {
    const auto counted = [&](const Generator& generator) {
        Scene scene = scene_of("rk4", 0.01, {generator});
        scene.set("precision", "float");
        Simulation simulation(scene, {.backend = gpu});
        simulation.step(100);
        return simulation.particle_steps();
    };
    EXPECT_EQ(counted(HoseGenerator({{"count", 1000}, {"lifespan", 0.05}})), 5000);
    // More ticks than one word of the counter holds.
    EXPECT_EQ(counted(HoseGenerator({{"count", 40'000}, {"lifespan", 0.05}})), 200'000);
    // 951 live all their 5 steps, and the last 49 live 4.9, 4.8, ..., 0.1 of them.
    EXPECT_NEAR(counted(HoseGenerator({{"rate", 1000}, {"lifespan", 0.05}})), 951 * 5 + 122.5, 0.5);
}

TEST_F(Gpu, EveryGeneratorAgreesWithTheCpu) {
    for (const auto& type : Generator::types()) {
        SCOPED_TRACE(type->name);
        if (Generator(type->name).is_body()) continue;
        Generator generator = lively(type->name);
        vary(generator);
        for (const char* key : {"radial_speed", "orbit_speed", "size_power"}) generator.set(key, 1.5);
        expect_agreement(scene_of("euler", 0.01, {generator, lively("hose")}, {GravityForceField()}));
    }
    const Generator points =
        PointsGenerator({{"positions", std::vector<Vec3>{{1, 2, 3}, {4, 5, 6}}}, {"pinned", List({1})}});
    expect_agreement(scene_of("euler", 0.01, {HoseGenerator({{"count", 5}}), points, lively()}, {GravityForceField()}));
    for (const char* name : {"hoses.txt", "ring.txt", "wind.txt"}) expect_agreement(load_scene(name).scene);
}

TEST_F(Gpu, EveryFixedStepIntegratorAgreesWithTheCpu) {
    for (const Integrator& integrator : Integrator::all()) {
        SCOPED_TRACE(integrator.name);
        if (integrator.method != Integrator::Method::fixed_step) continue;
        Scene scene = scene_of(integrator.name, 0.01, {lively()},
                               {RadialForceField(90), formula("vy + sin(40 * t)", "-9 * vy", "age")});
        scene.systems[0].set("substeps", 2);
        expect_agreement(scene);
    }
    Scene rescaled = scene_of("euler", 0.01, {lively()}, {RadialForceField(20), GravityForceField()});
    rescaled.systems[0].set("conserve_energy", true);
    expect_agreement(rescaled, 3);
}

TEST_F(Gpu, EveryColliderRegionAndConstraintAgreesWithTheCpu) {
    Generator rain = lively("plane");
    rain.set("point", {0, 1.5, 0});
    rain.set("velocity", {0, -12, 0});
    for (const auto& type : Collider::types()) {
        SCOPED_TRACE(type->name);
        Collider collider(type->name);
        vary(collider);
        expect_agreement(scene_of("rk4", 0.01, {rain}, {GravityForceField()}, {collider}), 3);
        Force confined = GravityForceField();
        confined->region = Shape(type->name);
        confined->set("scale_by_size", true);
        expect_agreement(scene_of("euler", 0.01, {lively()}, {confined}), 1);
    }
    expect_agreement(scene_of("rk4", 0.01, {rain}, {}, {Collider("sphere", {{"kill", true}, {"use_size", true}})}));
    for (const auto& type : Constraint::types()) {
        SCOPED_TRACE(type->name);
        Scene scene = scene_of("euler", 0.01, {lively()});
        vary(scene.systems[0].constraints.emplace_back(type->name));
        if (type->name == "respawn") scene.systems[0].constraints[0].set("start_max", {0.5, 0.5, 0.5});
        expect_agreement(scene, 1);
    }
}

TEST_F(Gpu, RandomFormulasAgreeWithPlainScalarArithmetic) {
    std::mt19937 random(5);
    const Vec3 at(0.75, -1.25, 0.5);
    for (int trial = 0; trial < 12; ++trial) {
        const std::array f{RandomFormula::make(random, at, 3), RandomFormula::make(random, at, 3),
                           RandomFormula::make(random, at, 3)};
        Scene scene = scene_of("euler", 1, {point(at, Vec3(0))}, {formula(f[0].text, f[1].text, f[2].text)});
        scene.set("precision", "float");
        Simulation simulation(scene, {.backend = gpu});
        simulation.step();
        EXPECT_VECTOR(simulation.particles()[0].velocity, Vec3(f[0].value, f[1].value, f[2].value), 1e-4)
            << f[0].text << f[1].text << f[2].text;
    }
}

TEST_F(Gpu, AnglesAreRightToRoundingWithoutTheDriversOwnFunctions) {
    std::vector<Vec3> places;
    for (const float scale : {1e-6F, 0.01F, 0.3F, 1.0F, 7.0F, 900.0F, 3e4F}) {
        for (int i = -40; i <= 40; ++i)
            places.emplace_back(scale * 0.0253F * static_cast<float>(i), scale * std::sin(1.0F * i), 0);
    }
    const auto broken = miscompile(
        "uniform uint count;",
        "uniform uint count;\n#define sin(x) 0.\n#define cos(x) 0.\n#define atan(y, x) 0.\n#define tanh(x) 0.");
    const auto expect_right = [&](const char* text, const std::function<double(const Vec3&)>& right, double absolute) {
        Scene scene = scene_of("euler", 1, {PointsGenerator({{"positions", places}})}, {formula(text)});
        scene.set("precision", "float");
        Simulation simulation(scene, {.backend = gpu});
        simulation.step();
        for (std::size_t i = 0; i < places.size(); ++i) {
            ASSERT_NEAR(simulation.particles()[i].velocity.x, right(places[i]),
                        absolute + 1e-6 * std::abs(right(places[i])))
                << text << " at " << places[i].x << ", " << places[i].y;
        }
    };
    expect_right(
        "sin(x)", [](const Vec3& p) { return std::sin(p.x); }, 1e-8);
    expect_right(
        "cos(x)", [](const Vec3& p) { return std::cos(p.x); }, 1e-8);
    expect_right(
        "atan2(y, x)", [](const Vec3& p) { return std::atan2(p.y, p.x); }, 0);
    expect_right(
        "tanh(x)", [](const Vec3& p) { return std::tanh(p.x); }, 0);
}

TEST_F(Gpu, AStepOfManySubstepsIsTakenWholeInBoundedLaunches) {
    Scene scene = scene_of("verlet", 2, {point({0, 0, 0}, {0, 1, 0})}, {RadialForceField(1)});
    scene.set("precision", "float");
    scene.systems[0].set("substeps", 100'000);
    Simulation simulation(scene, {.keep_previous = true, .backend = gpu});
    int dispatches = 0;
    const auto counting = Hook<glad_glDispatchCompute>::watching([&](auto...) { ++dispatches; });
    simulation.step();
    EXPECT_GE(dispatches, 100'000 / 1024);
    // Float rounds each of the 100,000 additions.
    EXPECT_NEAR(simulation.particles()[0].position.y, std::sin(2), 1e-3);
    simulation.particles().visit([](const auto& p) { EXPECT_EQ(p.previous[1][0], 0); });
}

TEST_F(Gpu, ReadsBackAnyNumberInOrderAPieceAtATime) {
    // The few that never die leave wide gaps among the old ids.
    Scene scene =
        scene_of("euler", 0.01, {HoseGenerator({{"rate", 3e6}, {"lifespan", 0.05}}), HoseGenerator({{"rate", 300}})});
    scene.set("precision", "float");
    Simulation simulation(scene, {.backend = gpu});
    simulation.step(30);
    std::vector<std::uint64_t> ids;
    simulation.engine(0).for_each_piece([&](const ParticleView& piece) {
        EXPECT_LE(piece.size(), 65536);
        for (std::size_t i = 0; i < piece.size(); ++i) ids.push_back(piece[i].id);
    });
    const std::uint64_t hash_of_pieces = simulation.hash();
    const Simulation on_cpu = after(scene, 0.3);
    ASSERT_EQ(ids.size(), on_cpu.particle_count());
    for (std::size_t i = 0; i < ids.size(); ++i) {
        ASSERT_EQ(ids[i], on_cpu.particles()[i].id);
        ASSERT_EQ(ids[i], simulation.particles()[i].id);
    }
    EXPECT_EQ(simulation.hash(), hash_of_pieces);
}

TEST_F(Gpu, RestartingAndSeekingFreeTheOldParticlesFirst) {
    Scene scene = scene_of("euler", 0.01, {BoxGenerator({{"count", 300'000}})}, {GravityForceField()});
    scene.set("precision", "float");
    Timeline timeline(scene, {.backend = gpu}, 0);
    timeline.step(3);
    const std::uint64_t hash = timeline.simulation().hash();
    SharedBlocks in_a_frame;
    int allocations = 0;
    const auto hook = Hook<glad_glBufferData>::watching([&](GLenum, GLsizeiptr bytes, auto...) {
        if (bytes < 300'000 * 56) return;
        ++allocations;
        EXPECT_EQ(in_a_frame.at(0)->buffer.bytes(), 0);
    });
    in_a_frame = store_of(timeline.simulation().engine(0)).blocks();
    timeline.restart(scene, {.backend = gpu});
    timeline.step(5);
    in_a_frame = store_of(timeline.simulation().engine(0)).blocks();
    timeline.seek(3);
    EXPECT_EQ(allocations, 2);
    scene.set("precision", "double");
    EXPECT_THROW(timeline.restart(scene, {.backend = gpu}), InputError);
    EXPECT_EQ(timeline.simulation().hash(), hash);
}

TEST_F(Gpu, AClickFindsTheParticleThatItDoesOnTheCpu) {
    Scene scene = scene_of("euler", 0.01,
                           {BoxGenerator({{"count", 300}, {"min", {9, 19, 4}}, {"max", {11, 21, 6}}, {"size", 0.03}})});
    scene.set("precision", "float");
    const Simulation on_gpu(scene, {.backend = gpu});
    const Simulation on_cpu(scene);
    const Camera camera(View({{"camera", {13, 22, 9}}, {"target", {10, 20, 5}}}));
    int hits = 0;
    for (int i = 0; i < 40; ++i) {
        const Probe probe{camera, {800, 600}, {150 + 12 * i, 100 + i * 97 % 400}};
        const auto expected = pick_particle(on_cpu, probe);
        const auto found = pick_particle(on_gpu, probe);
        ASSERT_EQ(found.has_value(), expected.has_value());
        hits += found && found->first == expected->first ? 1 : 0;
        EXPECT_TRUE(!found || found->first == expected->first);
    }
    EXPECT_GT(hits, 10);
    EXPECT_LT(hits, 40);
}

TEST_F(Gpu, OnlyAnEditThatCanMoveASystemToTheCardNeedsTheWindowsThread) {
    Scene scene = load_scene("fountain").scene;
    Host host(scene, 1, std::make_shared<GpuBackend>(as_card(), BackendChoice::automatic));
    Reply report;
    host.perform({}, report);
    const auto needs_context = [&] {
        Request order;
        order.commands = {command::Edit{std::make_shared<Scene>(scene)}};
        return host.needs_context(order);
    };
    EXPECT_FALSE(needs_context());
    scene.scale_particles(100);
    EXPECT_TRUE(needs_context());
}

TEST_F(Gpu, RepeatsExactlyThroughRestartsSnapshotsAndAnyLooking) {
    Simulation simulation(load_scene("fountain").scene, {.backend = gpu});
    simulation.step(150);
    Simulation snapshot = simulation;
    simulation.step(150);
    snapshot.step(150);
    EXPECT_EQ(snapshot.hash(), simulation.hash());
    snapshot.restart();
    run(snapshot, {.steps = 300, .every = 7});
    EXPECT_EQ(snapshot.hash(), simulation.hash());
}

TEST_F(Gpu, ASliderCompilesNothingAndEditsAgreeWithTheCpu) {
    Scene scene =
        scene_of("rk4", 0.01, {lively("hose"), lively()},
                 {Force("formula", {{"acceleration", Texts{"k", "0", "0"}}, {"parameters", NamedNumbers{{"k", 1}}}})});
    scene.set("precision", "float");
    Simulation on_gpu(scene, {.backend = gpu});
    Simulation on_cpu(scene);
    const auto both = [&](const std::function<void(Scene&)>& change) {
        for (Simulation* simulation : {&on_gpu, &on_cpu}) {
            edit(*simulation, simulation->scene(), change);
            simulation->step(6);
        }
        expect_alike(on_gpu, on_cpu);
    };
    both([](Scene&) {});
    const std::size_t programs = gpu->programs.size();
    both([](Scene& s) {
        s.systems[0].forces[0]->set("parameters", NamedNumbers{{"k", 5}});
        s.systems[0].generators[0].set("rate", 777);
        s.set("dt", 0.004);
    });
    EXPECT_EQ(gpu->programs.size(), programs);
    both([](Scene& s) { s.systems[0].generators.erase(s.systems[0].generators.begin()); });
    both([](Scene& s) { s.systems[0].forces.emplace_back("rest_shape"); });
}

TEST_F(Gpu, SplitsASceneLargerThanOneStorageBlock) {
    const auto count = static_cast<double>(std::min<std::size_t>(can.buffer_words, 1U << 25U)) / 14;
    Scene scene = scene_of(
        "euler", 0.01,
        {BoxGenerator({{"count", std::ceil(count)}, {"lifespan", 0.1}, {"lifespan_randomness", 0.9}}), lively()},
        {GravityForceField()});
    scene.set("precision", "float");
    Simulation on_gpu(scene, {.backend = gpu});
    on_gpu.step(3);
    const Simulation on_cpu = after(scene, 0.03);
    EXPECT_GT(store_of(on_gpu.engine(0)).blocks().size(), 1);
    EXPECT_NEAR(static_cast<double>(on_gpu.particle_count()), static_cast<double>(on_cpu.particle_count()), 2);
    const auto sample = on_gpu.engine(0).sample({4096}).particles;
    const auto expected = on_cpu.engine(0).sample({4096}).particles;
    ASSERT_EQ(sample.size(), expected.size());
    for (std::size_t i = 0; i < sample.size(); ++i) EXPECT_VECTOR(sample[i].position, expected[i].position, 1e-5);
}

TEST_F(Gpu, AnEditTooLargeForMemoryLeavesTheSceneRunning) {
    Scene scene = scene_of("euler", 0.01, {BoxGenerator({{"count", 100}})}, {GravityForceField()});
    scene.set("precision", "float");
    Timeline timeline(scene, {.backend = std::make_shared<GpuBackend>(as_card(), BackendChoice::gpu)});
    timeline.step(40);
    const std::uint64_t hash = timeline.simulation().hash();
    const auto crowd = [](Scene& s) { s.systems[0].generators[0].set("count", 1e9); };
    if (gl::has_room_for(can, 60e9)) GTEST_SKIP() << "a billion particles might fit here";
    EXPECT_THAT([&] { edit(timeline, scene, crowd); }, testing::ThrowsMessage<RunError>(HasSubstr("GB of memory")));
    EXPECT_EQ(timeline.simulation().hash(), hash);
    timeline.step();
    EXPECT_TRUE(timeline.simulation().failures().empty());
}

TEST_F(Gpu, NamesABlowUpAsTheCpuDoes) {
    Scene scene = scene_of("euler", 0.1, {point({0, 0, 0}, {0, 0, 0}), point({0, 0, 0}, {1, 0, 0})},
                           {formula("0", "sqrt(1.25 - x)")});
    scene.set("precision", "float");
    Simulation simulation(scene, {.backend = gpu});
    simulation.step(50);
    EXPECT_EQ(simulation.explain(simulation.failures().at(0)), simulation.explain(after(scene, 5).failures().at(0)));
}

TEST_F(Gpu, RefusesWhatItCannotRunAndAutoAvoidsSoftware) {
    const auto message = [&](const char* name) {
        return refusal([&] { Simulation(load_scene(name).scene, {.backend = gpu}).step(); });
    };
    EXPECT_THAT(message("cluster"), HasSubstr("'nbody' couples particles"));
    EXPECT_THAT(message("two-stars"), HasSubstr("rk45 is not an explicit integrator with a fixed step"));
    EXPECT_THAT(message("planet"), HasSubstr("needs precision \"float\""));
    Scene crowd = load_scene("fountain").scene;
    crowd.scale_particles(100);
    EXPECT_EQ(
        Simulation(crowd, {.backend = std::make_shared<GpuBackend>(can, BackendChoice::automatic)}).engine(0).on_gpu(),
        !can.is_software);
}

}  // namespace
}  // namespace motes
