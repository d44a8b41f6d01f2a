#include <complex>

#include "analysis/monitor.hpp"
#include "motes/checkpoint.hpp"
#include "support.hpp"

namespace motes {
namespace {

constexpr Vec3 x0{1, -2, 0.5};
constexpr Vec3 v0{0.3, 0.7, -1.1};

Scene springs(std::size_t count) {
    const Generator hose = HoseGenerator({{"count", count}, {"position", x0}, {"velocity", v0}, {"lifespan", 100}});
    return scene_of("euler", 0.1, {hose}, {formula("-x", "-y", "-z")});
}

/// Euler's steps multiply x + i v by 1 - i dt, and the true motion by exp(-i dt).
double error_of_euler(const Vec3& x, const Vec3& v, int steps) {
    const std::complex<double> gap = std::pow(std::complex(1.0, -0.1), steps) - std::polar(1.0, -0.1 * steps);
    return glm::length(gap.real() * x - gap.imag() * v);
}

double plotted_error(Monitor& monitor, const Timeline& timeline) {
    monitor.look(timeline, {}, 0);
    monitor.catch_up(timeline, forever);
    const auto& points = monitor.plots()[Monitor::error].series.at(0).points;
    return points.at(points.size() - 1).y;
}

TEST(LivePlots, MeasureAResumedRunFromWhereItWasResumed) {
    for (const std::size_t count : {1, 3000}) {
        Timeline timeline(parse_checkpoint(to_checkpoint(after(springs(count), 2))));
        const Particle start = timeline.simulation().particles()[0];
        timeline.step(15);
        Monitor monitor;
        EXPECT_NEAR(plotted_error(monitor, timeline), error_of_euler(start.position, start.velocity, 15), 1e-9);
    }
}

TEST(LivePlots, FollowEmitKillAndSet) {
    Timeline timeline(springs(1));
    Simulation& simulation = timeline.simulation();
    Monitor monitor;
    simulation.run_until(0.75);
    const auto ids = simulation.emit({.positions = {v0}, .velocities = {x0}});
    simulation.kill({0});
    EXPECT_EQ(plotted_error(monitor, timeline), 0);
    simulation.step(7);
    EXPECT_NEAR(plotted_error(monitor, timeline), error_of_euler(v0, x0, 7), 1e-9);
    simulation.step();
    simulation.set(ids, {x0}, {v0});
    EXPECT_EQ(plotted_error(monitor, timeline), 0);
    simulation.step(12);
    EXPECT_NEAR(plotted_error(monitor, timeline), error_of_euler(x0, v0, 12), 1e-9);
}

TEST(Compare, GoesOnFromALaterTimeOnASample) {
    const Simulation earlier = after(springs(3000), 2);
    const auto go_on = [&](const Scene& scene, const SimulationOptions& options) {
        Simulation simulation(earlier, options);
        simulation.apply(command::Edit{std::make_shared<Scene>(scene)});
        return simulation;
    };
    const Comparison row = compare(earlier.scene(), {.integrators = {"midpoint"}, .until = 3.5, .start = go_on}).at(0);
    EXPECT_NEAR(row.order.value_or(0), 2, 0.1);
    EXPECT_EQ(row.force_evaluations, 3000 / 4 * 15 * 2);
    const Particle start = earlier.particles()[0];
    EXPECT_NEAR(compare(earlier.scene(), {.integrators = {"euler"}, .until = 3.5, .start = go_on}).at(0).error,
                error_of_euler(start.position, start.velocity, 15), 1e-9);
    EXPECT_THAT(refusal([&] { compare(earlier.scene(), {.until = 1, .start = go_on}); }), HasSubstr("starts at 2"));
}

}  // namespace
}  // namespace motes
