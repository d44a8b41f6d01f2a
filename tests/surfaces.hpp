#pragma once

#include "random_parts.hpp"

/// Contact against closed forms, on any back end. Each scene is run as written, and again tilted and off the origin.
namespace motes {

class Surfaces {
public:
    Surfaces(const char* precision, std::shared_ptr<Backend> backend = {})
        : precision_(precision), in_float_(precision_ == "float"), backend_(std::move(backend)) {}

    void a_rough_slope_is_slid_down() const {
        const double acceleration = g * (1 - 0.1 * 3) / std::sqrt(10);
        const Collider slope("plane", {{"normal", {1, 3, 0}}, {"friction", 0.1}});
        for (const double dt : {0.1, 0.01, 0.001}) {
            for (const Particle& p : ends(falling({point(Vec3(0), Vec3(0))}, {slope}, dt), 10))
                EXPECT_VECTOR(p.position, Vec3(3, -1, 0) * (50 * acceleration / std::sqrt(10)),
                              near(dt < 0.01 ? 1e3 : 100));
        }
        // Thrown up it, it comes back with friction the other way; on a gentler slope it stays where it stops.
        for (const double friction : {0.1, 0.5}) {
            const Vec3 up = Vec3(-3, 1, 0) / std::sqrt(10);
            const double rising = g * (1 + friction * 3) / std::sqrt(10);
            const double sinking = std::max(g * (1 - friction * 3) / std::sqrt(10), 0.0);
            const double distance = 2 / rising - sinking * std::pow(2 - 2 / rising, 2) / 2;
            const Collider rough("plane", {{"normal", {1, 3, 0}}, {"friction", friction}});
            for (const Particle& p : ends(falling({point(Vec3(0), 2.0 * up)}, {rough}), 2))
                EXPECT_VECTOR(p.position, up * distance, near());
        }
    }

    /// It obeys d(v^2)/d(angle) = 2 g (sin - mu cos) + 2 mu v^2 until v^2 = g cos, at t = 0.611468.
    void a_rough_ball_is_left_on_time() const {
        for (const auto& [dt, error] : {std::pair{0.01, 4e-4}, {0.001, 5e-6}}) {
            for (const Particle& p :
                 ends(falling({point({0, 1, 0}, {1, 0, 0})}, {Collider("sphere", {{"friction", 0.1}})}, dt), 0.7))
                EXPECT_VECTOR(p.position, Vec3(0.896778, 0.458527, 0), error + near());
        }
    }

    void a_bowl_is_a_pendulum() const {
        const Collider bowl("sphere", {{"hollow", true}});
        for (const Particle& p : ends(falling({point({1, 0, 0}, Vec3(0))}, {bowl}, 0.002), 2.367842 / 4)) {
            EXPECT_VECTOR(p.position, Vec3(0, -1, 0), 5e-5 + near());
            EXPECT_NEAR(glm::length(p.velocity), 4.429447, 1e-6 + near());
        }
        // Round a rough drum, the speed is v / (1 + mu v t / r), however many turns a step holds.
        const Collider drum("disc", {{"hollow", true}, {"thickness", 1}, {"friction", 0.01}});
        for (const Particle& p : ends(scene_of("rk4", 0.01, {point({1, 0, 0}, {0, 0, 1000})}, {}, {drum}), 0.1))
            EXPECT_NEAR(glm::length(p.velocity), 500, 0.5);
    }

    void every_wall_of_a_groove_rubs() const {
        const auto groove = [](double lean, double friction) {
            return std::vector{Collider("plane", {{"normal", {1, lean, 0}}, {"friction", friction}}),
                               Collider("plane", {{"normal", {-1, lean, 0}}, {"friction", friction / 2}})};
        };
        for (const double lean : {1.0, 0.1}) {
            const double braking = 0.75 * 0.3 * g * std::hypot(1, lean) / lean;
            for (const Particle& p : ends(falling({point(Vec3(0), {0, 0, 2})}, groove(lean, 0.3)), 2)) {
                EXPECT_VECTOR(p.position, Vec3(0, 0, 2 / braking), near());
                EXPECT_EQ(p.velocity, Vec3(0));
            }
        }
        for (const double lean : {0.0875, 0.01}) {
            for (const Particle& p : ends(falling({point({0.1 * lean, 1, 0}, {0, 0, 1})}, groove(lean, 0)), 3)) {
                EXPECT_VECTOR(p.position, Vec3(0, 0, 3), near(1 / lean));
                EXPECT_VECTOR(p.velocity, Vec3(0, 0, 1), near());
            }
        }
    }

    void a_funnel_brings_all_to_rest() const {
        for (const int walls : {3, 4, 7}) {
            std::vector<Collider> funnel;
            for (int i = 0; i < walls; ++i) {
                const double angle = 2 * M_PI * i / walls;
                funnel.emplace_back("plane", Assignments{{"normal", {std::cos(angle), 0.3, std::sin(angle)}}});
            }
            for (const Particle& p : ends(falling({point({0.1, 1, 0.05}, {0.3, 0, -0.2})}, funnel), 4)) {
                EXPECT_VECTOR(p.position, Vec3(0), near());
                EXPECT_VECTOR(p.velocity, Vec3(0), near());
            }
        }
    }

    /// In a box, the unfolded path is a straight line.
    void thousands_of_bounces_fit_in_a_step() const {
        const Vec3 velocity(5003, -7019, 1234.5);
        const auto folded = [](double x) { return std::abs(std::remainder(x + 0.05, 0.2)) - 0.05; };
        const Collider box("box", {{"min", Vec3(-0.05)}, {"max", Vec3(0.05)}, {"hollow", true}, {"restitution", 1}});
        // Too many bounces for one launch of the software renderer.
        const double time = 0.08;
        const Vec3 far = velocity * time;
        for (const Particle& p : ends(scene_of("rk4", 0.01, {point(Vec3(0), velocity)}, {}, {box}), time)) {
            EXPECT_NEAR(glm::length(p.velocity), glm::length(velocity), near(1e4));
            // Float cannot place the end of a path that is 7,000 boxes long.
            EXPECT_VECTOR(p.position, in_float_ ? Vec3(0) : Vec3(folded(far.x), folded(far.y), folded(far.z)),
                          in_float_ ? 0.0867 : near());
        }
        const Collider ball("sphere", {{"radius", 0.05}, {"hollow", true}, {"restitution", 1}});
        for (const Particle& p : ends(scene_of("rk4", 0.01, {point({0.03, 0, 0}, velocity)}, {}, {ball}), 0.02)) {
            EXPECT_NEAR(glm::length(p.velocity), glm::length(velocity), near(1e4));
            EXPECT_LE(glm::length(p.position), 0.05 + near());
        }
    }

    void a_step_that_cannot_be_finished_halts() const {
        const Collider slot("box",
                            {{"min", {-1, -1e-4, -1}}, {"max", {1, 1e-4, 1}}, {"hollow", true}, {"restitution", 1}});
        Scene scene = scene_of("rk4", 1, {point(Vec3(0), {0, 1e4, 0})}, {}, {slot});
        scene.set("precision", precision_);
        Simulation simulation(scene, {.threads = 1, .backend = backend_});
        simulation.step(3);
        EXPECT_THAT(simulation.explain(simulation.failures().at(0)),
                    testing::AllOf(HasSubstr("t = 1, particle 0"), HasSubstr("shorten the step")));
        EXPECT_EQ(simulation.particles()[0].velocity, Vec3(0, 1e4, 0));
        EXPECT_EQ(simulation.particles()[0].size, in_float_ ? 0.05F : 0.05);
    }

    void tiles_are_one_floor() const {
        const auto tile = [](double x, double z, double side, double depth) {
            return Collider("box", {{"min", {x, -depth, z}}, {"max", {x + side, 0, z + side}}});
        };
        const auto tiles = [&](double side, double depth) {
            return std::vector{tile(-side + 0.1, -side + 0.1, side, depth), tile(0.1, -side + 0.1, side, depth),
                               tile(-side + 0.1, 0.1, side, depth), tile(0.1, 0.1, side, depth)};
        };
        const std::vector<std::vector<Collider>> floors{
            tiles(4, 1),
            tiles(4, 0),
            {tile(-4, -4, 4.5, 1), tile(-0.5, -4, 5, 2), tile(-4, -0.3, 9, 0.5)},
            {Collider("plane"), tile(0.1, 0.1, 0.5, 1), Collider("disc", {{"radius", 0.3}})}};
        // On a seam, a corner and neither; at rest, across, along and aslant; dropped, laid down, and born inside.
        std::vector<Vec3> positions;
        std::vector<Vec3> velocities;
        for (const Vec3& place : {Vec3(0.1, 0, 0.1), Vec3(0.1, 0, -1), Vec3(-0.9, 0, -0.9), Vec3(-0.4, 0, 0.1)}) {
            for (const Vec3& velocity : {Vec3(0), Vec3(1, 0, 0), Vec3(0, 0, 1), Vec3(1, 0, 1), Vec3(0.001, 0, 0)}) {
                for (const double height : {0.2, 0.0}) {
                    positions.push_back(place + Vec3(0, height, 0));
                    velocities.push_back(velocity);
                }
            }
        }
        for (std::vector<Collider> floor : floors) {
            for (const double size : {0.0, 0.05}) {
                for (Collider& collider : floor) collider.set("use_size", true);
                const Generator points =
                    PointsGenerator({{"positions", positions}, {"velocities", velocities}, {"size", size}});
                for (const Particle& p : ends(falling({points}, floor), 2)) {
                    const Vec3 expected = (positions[p.id] + velocities[p.id] * 2.0) * Vec3(1, 0, 1) + Vec3(0, size, 0);
                    EXPECT_VECTOR(p.position, expected, near(3))
                        << floor.size() << " solids, size " << size << ", " << p.id;
                }
            }
        }
        for (const Particle& p : ends(falling({point({0.11, -0.3, -1}, Vec3(0))}, tiles(4, 1)), 1))
            EXPECT_VECTOR(p.position, Vec3(0.11, 0, -1), 0.02);
    }

    void a_ramp_typed_to_five_decimals_is_smooth() const {
        const Change tilt{.degrees = {0, 0, 17}};
        const Vec3 up = tilt.turn() * Vec3(1, 0, 0);
        std::vector<Collider> ramp;
        for (int i = 0; i < 5; ++i) {
            Collider& tile =
                ramp.emplace_back("box", Assignments{{"min", {i - 0.5, -0.2, -1}}, {"max", {i + 0.5, 0, 1}}});
            tilt.apply(tile);
            for (const char* key : {"min", "max"}) tile.set(key, glm::round(tile.vector(key) * 1e5) / 1e5);
        }
        Scene scene = falling({point({0, 1e-4, 0}, 5.0 * up)}, ramp);
        scene.set("precision", precision_);
        Simulation simulation(scene, {.threads = 1, .backend = backend_});
        simulation.step(300);
        EXPECT_VECTOR(simulation.particles()[0].position, up * (15 - 4.5 * g * up.y), 1e-4 + near());
    }

    /// A step's forces are those of a flight that goes on through the wall, so each bounce would add a little.
    void an_elastic_bounce_adds_no_energy() const {
        const Collider floor("plane", {{"restitution", 1}});
        const auto energy = [](const Particle& p) { return glm::dot(p.velocity, p.velocity) / 2; };
        for (const char* integrator : {"rk4", "verlet"}) {
            const Scene tethered =
                scene_of(integrator, 0.01, {point({0, 0.2, 0}, Vec3(0))}, {RadialForceField(2000)}, {floor});
            for (const Particle& p : ends(tethered, 20))
                EXPECT_LE(energy(p) + 1000 * glm::dot(p.position, p.position), 40 * 1.1) << integrator;
        }
        const Force drag("drag", {{"linear", 5}});
        for (const Particle& p : ends(scene_of("rk4", 0.01, {point({0, 1e-3, 0}, {0, -10, 0})}, {drag}, {floor}), 0.01))
            EXPECT_NEAR(p.velocity.y, 10 * std::exp(-0.05), 1e-6 + near());
    }

    void edges_are_met_on_time() const {
        const Collider table("box", {{"min", {-1, -1, -1}}, {"max", {0.123, 0, 1}}});
        for (const Collider& top : {table, Collider("disc", {{"radius", 0.123}})}) {
            for (const Particle& p : ends(falling({point(Vec3(0), {1, 0, 0})}, {top}, 0.1), 0.5))
                EXPECT_VECTOR(p.position, Vec3(0.5, -g * std::pow(0.5 - 0.123, 2) / 2, 0), near());
        }
        const Collider mat("box", {{"min", {0.123, -1, -1}}, {"max", {3, 0, 1}}, {"friction", 0.2}});
        for (const Collider& floor : {table, Collider("plane")}) {
            for (const Particle& p : ends(falling({point(Vec3(0), {1, 0, 0})}, {floor, mat}, 0.1), 1))
                EXPECT_VECTOR(p.position, Vec3(0.123 + 1 / (0.4 * g), 0, 0), near());
        }
    }

    void a_wall_of_no_thickness_holds() const {
        const Generator rain = Dice(3).cloud(64, 0.5, 2);
        const Collider bowl("sphere", {{"hollow", true}, {"center", {0.3, 0, 0}}, {"radius", 1.5}, {"restitution", 0}});
        const Collider wall("box", {{"min", {0, -9, -9}}, {"max", {0, 9, 9}}, {"restitution", 0}});
        for (const char* integrator : {"euler", "symplectic_euler", "implicit_euler", "rk4"}) {
            if (backend_ && Integrator::named(integrator).method != Integrator::Method::fixed_step) continue;
            const Scene scene = scene_of(integrator, 0.02, {rain}, {GravityForceField({-4, -9, 0})}, {bowl, wall});
            for (const Particle& p : ends(scene, 4))
                EXPECT_GT(p.position.x * rain.list("positions").vector(p.id).x, 0) << integrator << p.id;
        }
    }

    void a_killing_floor_spares_what_leaves_it() const {
        for (Collider floor : {Collider("plane"), Collider("box", {{"max", {1, 0, 1}}})}) {
            floor.set("kill", true);
            const Scene scene = falling({point(Vec3(0), {0, 8, 0})}, {floor});
            for (const Particle& p : ends(scene, 1)) EXPECT_NEAR(p.position.y, 3.095, near());
            EXPECT_EQ(ends(scene, 1.63).size(), 2);
            EXPECT_EQ(ends(scene, 1.64).size(), 0);
        }
    }

private:
    static constexpr double g = 9.81;

    /// The rounding that a run gathers, for lengths of about `size`.
    double near(double size = 1) const { return size * (in_float_ ? 5e-4 : 1e-8); }

    static Scene falling(std::vector<Generator> generators, std::vector<Collider> colliders, double dt = 0.01) {
        return scene_of("rk4", dt, std::move(generators), {GravityForceField()}, std::move(colliders));
    }

    std::vector<Particle> ends(Scene scene, double time) const {
        scene.set("precision", precision_);
        std::vector<Particle> all;
        for (const Change& change : {Change{}, Change{.degrees = {20, -35, 50}, .shift = {3, -2, 1}}}) {
            Simulation simulation(change(scene), {.threads = 1, .backend = backend_});
            simulation.run_until(time);
            for (const Failure& failure : simulation.failures()) ADD_FAILURE() << simulation.explain(failure);
            std::ranges::copy(change.undo(all_of(simulation)), std::back_inserter(all));
        }
        return all;
    }

    std::string precision_;
    bool in_float_;
    std::shared_ptr<Backend> backend_;
};

/// A test of each case, for a fixture that has `surfaces()`.
#define MOTES_TEST_SURFACES(TEST_MACRO, Fixture)                                                                    \
    TEST_MACRO(Fixture, ARoughSlopeIsSlidDown) { surfaces().a_rough_slope_is_slid_down(); }                         \
    TEST_MACRO(Fixture, ARoughBallIsLeftOnTime) { surfaces().a_rough_ball_is_left_on_time(); }                      \
    TEST_MACRO(Fixture, ABowlIsAPendulum) { surfaces().a_bowl_is_a_pendulum(); }                                    \
    TEST_MACRO(Fixture, EveryWallOfAGrooveRubs) { surfaces().every_wall_of_a_groove_rubs(); }                       \
    TEST_MACRO(Fixture, AFunnelBringsAllToRest) { surfaces().a_funnel_brings_all_to_rest(); }                       \
    TEST_MACRO(Fixture, ThousandsOfBouncesFitInAStep) { surfaces().thousands_of_bounces_fit_in_a_step(); }          \
    TEST_MACRO(Fixture, AStepThatCannotBeFinishedHalts) { surfaces().a_step_that_cannot_be_finished_halts(); }      \
    TEST_MACRO(Fixture, TilesAreOneFloor) { surfaces().tiles_are_one_floor(); }                                     \
    TEST_MACRO(Fixture, ARampTypedToFiveDecimalsIsSmooth) { surfaces().a_ramp_typed_to_five_decimals_is_smooth(); } \
    TEST_MACRO(Fixture, AnElasticBounceAddsNoEnergy) { surfaces().an_elastic_bounce_adds_no_energy(); }             \
    TEST_MACRO(Fixture, EdgesAreMetOnTime) { surfaces().edges_are_met_on_time(); }                                  \
    TEST_MACRO(Fixture, AWallOfNoThicknessHolds) { surfaces().a_wall_of_no_thickness_holds(); }                     \
    TEST_MACRO(Fixture, AKillingFloorSparesWhatLeavesIt) { surfaces().a_killing_floor_spares_what_leaves_it(); }

}  // namespace motes
