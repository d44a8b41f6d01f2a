#include <random>

#include "analysis/monitor.hpp"
#include "support.hpp"

/// Pairs for a user's force, what particles feel of their neighbours, and the analysis of particles that meet.
namespace motes {
namespace {

using testing::DoubleNear;

TEST(PairFinder, FollowsPointsThatMoveComeAndGoUnderAChangingRadius) {
    std::mt19937 random(1);
    const auto anywhere = [&] {
        std::uniform_real_distribution<double> axis(-1, 1);
        return Vec3{axis(random), axis(random), axis(random)};
    };
    const PeriodicBox box{{2, 0, 1.5}};
    std::vector<Vec3> points;
    PairFinder finder;
    for (int round = 0; round < 40; ++round) {
        while (points.size() < (round < 20 ? 150U : 203U)) points.push_back(anywhere() + Vec3(500, -70, 0));
        for (Vec3& point : points) point += 0.01 * anywhere();
        if (round % 7 == 0) std::swap(points[3], points[90]);
        const double radius = std::array{0.3, 0.3, 0.2, 0.3, 0.7, 0.1}.at(round / 2 % 6);
        const std::span<const NearPair> pairs = finder.find(points, radius, box.sides, 1 + round % 3);
        std::size_t next = 0;
        for (std::uint32_t i = 0; i < points.size(); ++i) {
            for (std::uint32_t j = i + 1; j < points.size(); ++j) {
                const Vec3 gap = box.shortest(points[j] - points[i], 0);
                if (glm::length(gap) > radius) continue;
                ASSERT_LT(next, pairs.size());
                ASSERT_EQ(std::pair(pairs[next].first, pairs[next].second), std::pair(i, j));
                EXPECT_VECTOR(pairs[next++].gap, gap, 1e-12);
            }
        }
        EXPECT_EQ(next, pairs.size());
    }
}

/// A spring of 6 N/m and no length.
struct Tie : PairwiseForceField<Tie> {
    static double cutoff() { return 1; }
    static Vec3 force(const Encounter& pair) { return 6 * pair.distance * pair.direction; }
    static double potential(const Encounter& pair) { return 3 * pair.distance * pair.distance; }
};

/// Masses of 2 and 6 that are 0.5 apart through a wall, and so swing at 2 rad/s.
Scene tied_through_a_wall(std::string_view integrator, double dt) {
    Scene scene = scene_of(integrator, dt, {point({14.8, 1, 1}, Vec3(0), 2), point({10.3, 1, 1}, Vec3(0), 6)}, {Tie()});
    scene.systems[0].constraints.push_back(WrapConstraint({.min = {10, 0, 0}, .max = {15, 5, 5}}));
    return scene;
}

double gap_in(const Simulation& simulation) { return PairFinder().find(simulation, 2)[0].gap.x; }

TEST(PairwiseForceField, ActsThroughThePeriodicBoxInEitherPrecision) {
    for (const char* precision : {"double", "float"}) {
        Scene scene = tied_through_a_wall("rk4", 0.01);
        scene.set("precision", precision);
        const Simulation simulation = after(scene, 1.2);
        EXPECT_NEAR(gap_in(simulation), 0.5 * std::cos(2.4), 2e-5);
        Ledger ledger;
        ledger.look(simulation.engine(0), {});
        EXPECT_NEAR(ledger.energy_scale(), 0.75, 1e-4);
    }
}

TEST(PairwiseForceField, ImplicitEulerDifferentiatesItInThePeriodicBox) {
    // One step from rest divides the gap by 1 + (omega dt)^2.
    EXPECT_NEAR(gap_in(after(tied_through_a_wall("implicit_euler", 1), 1)), 0.1, 1e-6);
}

Scene pile(double friction = 0.5) {
    const LatticeGenerator balls({.min = {0, 0, 0},
                                  .max = {0.4, 0.6, 0.4},
                                  .position_randomness = 0.004,
                                  .velocity_randomness = 0.3,
                                  .size = 0.045});
    return scene_of("verlet", 0.01, {balls}, {GravityForceField(), ContactForceField({.friction = friction})},
                    {PlaneCollider({.restitution = 0.2, .friction = 0.5})});
}

TEST(Surroundings, LookingChangesNoBitOfTheRunOrOfItsCheckpoint) {
    Simulation watched(pile());
    Simulation alone(pile());
    double highest = 0;
    for (int step = 0; step < 30; ++step) {
        watched.step();
        highest = std::max(highest, Surroundings(watched).pressure(0));
    }
    alone.step(30);
    EXPECT_GT(highest, 0);
    EXPECT_EQ(watched.hash(), alone.hash());
    EXPECT_EQ(watched.engine(0).bytes(), alone.engine(0).bytes());
    const TemporaryFolder folder;
    save_checkpoint(watched, folder.path / "a.motes");
    const Surroundings resumed(load_checkpoint(folder.path / "a.motes"));
    const Surroundings unbroken(alone);
    for (std::size_t i = 0; i < alone.particle_count(); ++i) EXPECT_EQ(resumed.pressure(i), unbroken.pressure(i));
}

TEST(Surroundings, PressuresAddAndBallsGiveTheCount) {
    const auto middle_of = [](std::vector<Force> forces) {
        const LatticeGenerator row({.min = {5, 5, 5}, .max = {10, 6, 6}, .spacing = 1, .size = 0.55});
        const Surroundings around(Simulation(scene_of("rk4", 0.01, {row}, std::move(forces))));
        return std::pair(around.pressure(2), around.neighbours(2));
    };
    const Force atoms = LennardJonesForceField();
    Force balls = ContactForceField({.stiffness = 100});
    EXPECT_EQ(middle_of({atoms}).second, 4);
    EXPECT_GT(middle_of({balls}).first, 0);
    EXPECT_EQ(middle_of({atoms, balls}),
              std::pair(middle_of({atoms}).first + middle_of({balls}).first, std::size_t{2}));
    balls->region = SphereShape();
    EXPECT_EQ(middle_of({balls}).first, 0);
    EXPECT_THAT(refusal([&] { middle_of({}); }), HasSubstr("need a built-in force between neighbours"));
}

Scene glancing_blow(const ContactForceKeys& contact) {
    const PointsGenerator balls({{"positions", std::vector<Vec3>{{7, 0, 0}, {7.3, 0.05, 0}}},
                                 {"velocities", std::vector<Vec3>{{1, 0, 0}, {0, 0, 0}}},
                                 {"size", 0.1}});
    return scene_of("rk4", 0.01, {balls}, {ContactForceField(contact)});
}

TEST(MeetingAnalysis, EveryRunnerOfARaceHasTheSameHardness) {
    for (const bool substeps_are_given : {false, true}) {
        Scene scene = glancing_blow({.restitution = 0.05});
        const Texts full = Simulation(scene).worked_out(0);
        if (substeps_are_given) scene.systems[0].set("substeps", 2);
        const Simulation race(Race{{"symplectic_euler", "rk4"}, true}.applied_to(scene));
        EXPECT_EQ(race.substeps(0), 4 * race.substeps(1));
        EXPECT_EQ(race.worked_out(0), full);
        EXPECT_EQ(race.worked_out(1), full);
    }
}

TEST(MeetingAnalysis, CompareKeepsTheHardnessAndTellsOfARefusal) {
    const auto rows = compare(glancing_blow({.restitution = 1}), {{"verlet", "implicit_euler"}, 0.2});
    // Softer balls would leave about a millimetre away.
    EXPECT_LT(rows[0].error, 1e-4);
    EXPECT_THAT(rows[0].energy_drift.value_or(1), DoubleNear(0, 0.01));
    ASSERT_GE(rows[0].convergence.size(), 3);
    EXPECT_LT(rows[0].convergence.back().error, rows[0].convergence.front().error / 10);
    EXPECT_EQ(rows[1].error, forever);
    EXPECT_THAT(rows[1].note, HasSubstr("implicit_euler cannot solve for the force 'contact'"));
}

TEST(MeetingAnalysis, CompareFindsTheOrdersOfTwoAtoms) {
    const Scene dimer =
        scene_of("rk4", 0.02, {point({3, 0, 0}, {0, 0.3, 0}), point({4.2, 0, 0}, Vec3(0))}, {LennardJonesForceField()});
    for (const Comparison& row : compare(dimer, {{"verlet", "rk4"}, 1}))
        EXPECT_NEAR(row.order.value_or(0), Integrator::named(row.name).order, 0.2) << row.name;
}

TEST(MeetingAnalysis, PlotsKnowWhatIsConserved) {
    const auto plots_of = [](const Scene& scene) {
        Timeline timeline(scene);
        Monitor monitor;
        for (int step = 0; step <= 30; step += 10) {
            timeline.seek(step);
            monitor.look(timeline, {}, 0);
        }
        monitor.catch_up(timeline, forever);
        return monitor.plots();
    };
    const auto rubbing = plots_of(glancing_blow({.friction = 0.5}));
    EXPECT_EQ(rubbing[Monitor::momentum].remark, "");
    EXPECT_LT(rubbing[Monitor::momentum].series[0].points.back().y, 1e-12);
    EXPECT_THAT(rubbing[Monitor::angular_momentum].remark, HasSubstr("do not spin"));
    EXPECT_LT(rubbing[Monitor::error].series[0].points.back().y, 5e-3);

    Scene periodic = glancing_blow({.restitution = 1});
    periodic.systems[0].constraints.push_back(WrapConstraint({.min = {6, -1, -1}, .max = {7.35, 1, 1}}));
    const auto elastic = plots_of(periodic);
    EXPECT_EQ(elastic[Monitor::energy].remark + elastic[Monitor::momentum].remark, "");
    EXPECT_NEAR(elastic[Monitor::energy].series[0].points.back().y, 0, 0.005);

    periodic.systems[0].set("substeps", 1);
    EXPECT_THAT(plots_of(periodic)[Monitor::error].remark, HasSubstr("soften"));
}

}  // namespace
}  // namespace motes
