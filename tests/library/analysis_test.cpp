#include "analysis/monitor.hpp"
#include "support.hpp"

namespace motes {
namespace {

TEST(Compare, MeasuresEachOrderWithinAFifth) {
    Scene planet = load_scene("planet").scene;
    planet.systems[0].set("conserve_energy", false);
    const Scene kepler = scene_of("rk4", 0.01, {point({0.4, 0, 0}, {0, 2, 0})}, {AttractorForceField({0, 0, 0}, 1)});
    for (const auto& [scene, until] : {std::pair{planet, 10.0},
                                       {kepler, 2 * M_PI},
                                       {load_scene("circle.txt").scene, 10.0},
                                       {load_scene("figure-eight").scene, 3.0}}) {
        for (const Comparison& row : compare(scene, {.until = until})) {
            if (row.name == "rk45" && !row.order) continue;  // it may meet rounding before its order settles
            EXPECT_NEAR(row.order.value_or(0), Integrator::named(row.name).order, 0.2) << row.name << " to " << until;
        }
    }
}

TEST(Compare, SaysExactAndGivesTheErrorAtTheScenesStep) {
    const auto rows = compare(scene_of("rk4", 0.1, {point({0, 0, 0}, {1, 0, 0})}, {GravityForceField({0, -10, 0})}),
                              {{"euler", "midpoint", "rk4"}, 2});
    EXPECT_FALSE(rows[0].exact);
    EXPECT_NEAR(rows[0].error, 1, 1e-12);  // g t dt / 2
    EXPECT_NEAR(rows[0].energy_drift.value_or(0), 20, 1e-10);
    EXPECT_TRUE(rows[1].exact && rows[2].exact && !rows[2].order);
    EXPECT_EQ(rows[0].force_evaluations, 20);
    EXPECT_EQ(rows[2].force_evaluations, 80);
}

TEST(Compare, MeasuresDriftAgainstTheTrueMotion) {
    // Falling from rest at y = 0, the true energy is 0 and the kinetic energy reaches (g t)^2 / 2 = 200.
    // Each step of Euler adds (g dt)^2 / 2.
    const Scene fall = scene_of("rk4", 0.5, {point({0, 0, 0}, {0, 0, 0})}, {GravityForceField({0, -10, 0})});
    EXPECT_NEAR(compare(fall, {{"euler"}, 2})[0].energy_drift.value_or(0), 50.0 / 200, 1e-12);
    // On a spring, each step of Euler multiplies the energy by 1 + (omega dt)^2.
    const Scene spring = scene_of("rk4", 1, {point({1, 0, 0}, {0, 0, 0})}, {RadialForceField(1)});
    EXPECT_NEAR(compare(spring, {{"euler"}, 50})[0].energy_drift.value_or(0) / 0x1p50, 1, 1e-9);
}

TEST(Compare, GivesTheSameOrdersInAnyUnitsAndPlace) {
    const auto orders = [](double length, double time, double shift) {
        const Vec3 center(shift * length, 0, 0);
        const Scene scene =
            scene_of("rk4", 0.1 * time, {point(center + Vec3(0.4 * length, 0, 0), {0, 2 * length / time, 0})},
                     {AttractorForceField(center, length * length * length / (time * time))});
        std::vector<double> measured;
        for (const Comparison& row : compare(scene, {{"euler", "verlet"}, 3 * time})) {
            measured.push_back(row.order.value_or(0));
            measured.push_back(static_cast<double>(row.convergence.size()));
        }
        return measured;
    };
    const std::vector<double> plain = orders(1, 1, 0);
    EXPECT_NEAR(plain[0], 1, 0.1);
    EXPECT_NEAR(plain[2], 2, 0.1);
    EXPECT_THAT(orders(3e16, 1e14, 0), testing::Pointwise(testing::DoubleNear(0.01), plain));
    EXPECT_THAT(orders(1, 1, 1e4), testing::Pointwise(testing::DoubleNear(0.01), plain));
}

TEST(Compare, ASampleHoldsTheSameParticlesAsTheWhole) {
    const Scene scene = load_scene("fountain").scene;
    Simulation sampled(scene, {.sample_size = 100});
    sampled.run_until(2);
    const Simulation whole = after(scene, 2);
    EXPECT_THAT(sampled.particle_count(), testing::AllOf(testing::Gt(10), testing::Le(100)));
    for (const Particle& p : all_of(sampled))
        EXPECT_EQ(whole.particles()[whole.particles().find(p.id)].position, p.position);
}

TEST(Race, RunsTheSameParticlesAtEqualStepOrEqualWork) {
    const Scene scene = load_scene("wind").scene;
    const Simulation race = after(Race{{"euler", "midpoint"}}.applied_to(scene), 0.5);
    EXPECT_EQ(all_of(race, 1).front().position, all_of(after(scene, 0.5)).front().position);
    EXPECT_EQ(all_of(race, 0).back().mass, all_of(race, 1).back().mass);
    const Simulation equal(Race{{"euler", "midpoint", "rk4", "verlet"}, true}.applied_to(scene));
    EXPECT_THAT((std::array{equal.substeps(0), equal.substeps(1), equal.substeps(2), equal.substeps(3)}),
                testing::ElementsAre(4, 2, 1, 4));
}

std::vector<Plot> watched(const Scene& scene, int steps, std::size_t runners = 1) {
    Timeline timeline(scene);
    Monitor monitor(runners);
    for (int step = 0; step <= steps; step += 5) {
        timeline.seek(step);
        monitor.look(timeline, Pick{0, 0}, 0);
    }
    monitor.catch_up(timeline, forever);
    return monitor.plots();
}

TEST(LivePlots, BirthsAndDeathsAreNotDrift) {
    const auto plots =
        watched(scene_of("rk4", 0.01, {HoseGenerator({{"rate", 5000}, {"lifespan", 0.4}, {"velocity", {1, 9, 0}}})},
                         {GravityForceField()}),
                200);
    EXPECT_NEAR(plots[Monitor::energy].series[0].points.back().y, 0, 1e-8);
    EXPECT_LT(plots[Monitor::error].series[0].points.back().y, 1e-12);
    EXPECT_EQ(plots[Monitor::energy].remark, "");
    EXPECT_EQ(plots[Monitor::momentum].remark, "not conserved in this scene");
    EXPECT_EQ(watched(load_scene("rest-shape").scene, 0)[Monitor::energy].remark, "not conserved in this scene");
}

TEST(LivePlots, ARewindLosesNoPartOfTheChange) {
    // Euler multiplies a spring's energy by 1 + dt^2 in each step.
    for (const std::size_t count : {1, 1000}) {
        const Generator points =
            PointsGenerator({{"positions", std::vector(count, Vec3(1, 0, 0))}, {"velocity", {0, 1, 0}}});
        Timeline timeline(scene_of("euler", 0.1, {points}, {RadialForceField(1)}));
        Monitor monitor(1);
        for (const int step : {0, 10, 20, 30, 15, 25, 40}) {
            timeline.seek(step);
            monitor.look(timeline, {}, 0);
        }
        EXPECT_NEAR(monitor.plots()[Monitor::energy].series[0].points.back().y / count, std::pow(1.01, 40) - 1, 1e-12);
    }
}

TEST(LivePlots, ShowWhatEulerDoesToASpring) {
    const Scene spring = scene_of("rk4", 0.1, {point({1, 0, 0}, {0, 1, 0})}, {RadialForceField(1)});
    const auto plots = watched(Race{{"rk4", "euler"}}.applied_to(spring), 100, 2);
    const double growth = std::pow(1.01, 100);
    EXPECT_NEAR(plots[Monitor::energy].series[1].points.back().y, growth - 1, 1e-12);
    EXPECT_NEAR(plots[Monitor::angular_momentum].series[1].points.back().y, growth - 1, 1e-12);
    EXPECT_NEAR(plots[Monitor::error].series[1].points.back().y,
                std::sqrt(1 + growth - 2 * std::sqrt(growth) * std::cos(100 * std::atan(0.1) - 10)), 1e-9);
    EXPECT_NEAR(plots[Monitor::phase].series[0].points.back().y, -std::sin(10), 1e-4);
    EXPECT_THAT(plots[Monitor::energy].to_csv(), testing::StartsWith("series,time (s),change (J)\nrk4,0,0\n"));
}

}  // namespace
}  // namespace motes
