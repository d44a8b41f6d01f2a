#include "analysis/monitor.hpp"
#include "support.hpp"

/// Forces and integrators of a user's own.
namespace motes {
namespace {

/// Knows of no quantity but the acceleration.
class Direct : public ForceField {
public:
    explicit Direct(bool coupled, const std::string& name = "direct")
        : ForceField(Schema{name, "", {}}), coupled_(coupled) {}
    std::unique_ptr<ForceField> clone() const override { return std::make_unique<Direct>(*this); }
    ForceTraits traits() const override { return {.coupled = coupled_}; }
    void evaluate(const Query<float>& query) const override { pull(query); }
    void evaluate(const Query<double>& query) const override { pull(query); }

private:
    template <class T>
    static void pull(const Query<T>& query) {
        for (std::size_t i = 0; i < query.tile.count; ++i) query.put(i, -100.0 * query.tile.position.at(i));
    }

    bool coupled_;
};

struct Spring : LocalForceField<Spring> {
    static Vec3 acceleration(Vec3 position, Vec3 /*velocity*/, double mass, double /*time*/) {
        return -position / mass;
    }
    static double potential(Vec3 position, double mass) { return glm::dot(position, position) / (2 * mass); }
};

struct Boastful : LocalForceField<Boastful> {
    ForceTraits traits() const override { return {.has_potential = true, .dissipates = false}; }
    static Vec3 acceleration(Vec3 position, Vec3 /*velocity*/, double /*mass*/, double /*time*/) { return -position; }
};

/// x'' = 1 - x^3 - x' - x'^3, in a length and a time of any size.
struct Cubic : LocalForceField<Cubic> {
    Cubic(double length_unit, double time_unit) : length(length_unit), time(time_unit) {}
    Vec3 acceleration(Vec3 position, Vec3 velocity, double /*mass*/, double /*time*/) const {
        const double x = position.x / length;
        const double v = velocity.x * time / length;
        return {(1 - x * x * x - v - v * v * v) * length / (time * time), 0, 0};
    }
    double length;
    double time;
};

/// Backward Euler turns the phase of x'' = -100 x by atan(10 h) in each step, and shrinks it by the cosine of that.
double implicit_spring(double h, int steps) {
    return std::pow(1 + 100 * h * h, -steps / 2.0) * std::cos(steps * std::atan(10 * h));
}

TEST(OwnForce, NeedsToGiveNoDerivative) {
    for (const auto& [precision, tolerance] : {std::pair{"double", 1e-7}, {"float", 1e-4}}) {
        for (const bool coupled : {false, true}) {
            Scene scene = scene_of("implicit_euler", 0.01, {point({1, 0, 0}, {0, 0, 0})}, {Direct(coupled)});
            scene.set("precision", precision);
            EXPECT_NEAR(after(scene, 1).particles()[0].position.x, implicit_spring(0.01, 100), tolerance) << precision;
        }
    }
    const Scene kicked = scene_of("symplectic_euler", 1, {point({0, 0, 0}, {0, 0, 0})}, {Direct(false)});
    EXPECT_NEAR(Simulation(kicked).stable_step(0), 0.2, 1e-6);
}

TEST(OwnForce, IsDifferentiatedAlikeInAnyUnits) {
    const double h = 0.25;
    double x = 0;
    double v = 0;
    for (int step = 0; step < 8; ++step) {
        const double by_x = -3 * x * x;
        const double by_v = -1 - 3 * v * v;
        v += h * (1 - x * x * x - v - v * v * v + h * by_x * v) / (1 - h * by_v - h * h * by_x);
        x += h * v;
    }
    for (const auto& [length, time] : {std::pair{1.0, 1.0}, {1e-15, 1e-21}, {1e-9, 1e3}, {3e19, 1e15}}) {
        Simulation simulation(
            scene_of("implicit_euler", h * time, {point({0, 0, 0}, {0, 0, 0})}, {Cubic(length, time)}));
        simulation.step(8);
        EXPECT_NEAR(simulation.particles()[0].position.x / length, x, 1e-8) << length;
    }
}

TEST(OwnForce, GivesAPotentialOnlyIfItDefinesOne) {
    const auto circle = [](const Force& force) {
        return scene_of("euler", 0.1, {point({1, 0, 0}, {0, 1, 0})}, {force});
    };
    const auto drift = [&](const Force& force) { return compare(circle(force), {{"euler"}, 10})[0].energy_drift; };
    EXPECT_NEAR(drift(Spring()).value_or(0), std::pow(1.01, 100) - 1, 1e-10);
    EXPECT_FALSE(drift(Boastful()));

    Scene conserving = circle(Boastful());
    conserving.systems[0].set("conserve_energy", true);
    EXPECT_THAT(refusal([&] { conserving.validate(); }), HasSubstr("has no potential"));

    Monitor monitor;
    monitor.look(Timeline(circle(Boastful())), {}, 0);
    EXPECT_EQ(monitor.plots()[Monitor::energy].remark, "leaves out 'custom', which gives no potential");
    EXPECT_EQ(monitor.plots()[Monitor::angular_momentum].remark, "not known to be conserved");
}

TEST(OwnForce, MayHaveTheNameOfABuiltInOne) {
    for (const auto& type : ForceField::types()) {
        const Scene scene = scene_of("implicit_euler", 0.01, {point({1, 0, 0}, {0, 0, 0})}, {Direct(true, type->name)});
        Simulation simulation(scene);
        simulation.apply(command::MovePointer{{1, 2, 3}});
        simulation.step(10);
        EXPECT_NEAR(simulation.particles()[0].position.x, implicit_spring(0.01, 10), 1e-7) << type->name;
    }
}

TEST(BuiltInForceField, ServesEveryType) {
    const Generator pair = PointsGenerator({{"positions", std::vector<Vec3>{{0, 0, 0}, {2, 0, 0}}}});
    const auto first_kick = [&](const Force& force) {
        return after(scene_of("euler", 1, {pair}, {force}), 1).particles()[0].velocity.x;
    };
    EXPECT_NEAR(first_kick(BuiltInForceField("nbody", {{"g", 12}})), 3, 1e-12);
    EXPECT_NEAR(first_kick(BuiltInForceField("springs", {{"pairs", List({0, 1}, 2)}, {"rest_length", 0.5}})), 1.5,
                1e-12);
    EXPECT_EQ(first_kick(BuiltInForceField("formula", {{"acceleration", Texts{"7", "0", "0"}}})), 7);
}

TEST(OwnIntegrator, IsRefusedIfItsTableauIsMalformed) {
    const auto butcher = [](const std::vector<std::vector<double>>& a, const std::vector<double>& b,
                            const std::vector<double>& embedded = {}) {
        return refusal([&] { Tableau::runge_kutta(a, b, embedded); });
    };
    EXPECT_EQ(butcher({{2.0 / 3}}, {0.25, 0.75}, {1}), "accepted");
    EXPECT_THAT(butcher({{}, {0.5}}, {0, 1}), HasSubstr("row 1 of A has 0 entries"));
    EXPECT_THAT(butcher({{0.5, 0.5}}, {0, 1}), HasSubstr("row 1 of A has 2 entries"));
    EXPECT_THAT(butcher({{0}, {0.5}}, {0, 1}), HasSubstr("3 stages, but there are 2 weights"));
    EXPECT_THAT(butcher({{0.5}}, {1, 1}), HasSubstr("weights must sum to 1, not 2"));
    EXPECT_THAT(butcher({{0.5}}, {0, 1}, {0.5}), HasSubstr("embedded weights must sum to 1"));
    EXPECT_THAT(refusal([] { Tableau::splitting({1}, {1}); }), HasSubstr("one more drift"));
    EXPECT_THAT(refusal([] { Tableau::splitting({1, 1}, {1}); }), HasSubstr("drifts must sum to 1"));
    EXPECT_THAT(refusal([] { Tableau::splitting({0.5, 0.5}, {0.5}); }), HasSubstr("kicks must sum to 1"));
    // Heun's method less Euler's.
    EXPECT_THAT(Tableau::runge_kutta({{1}}, {0.5, 0.5}, {1}).error.velocity, testing::ElementsAre(-0.5, 0.5));
}

}  // namespace
}  // namespace motes
