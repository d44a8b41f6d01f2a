#pragma once

#include <numeric>
#include <set>

#include "engine/plan.hpp"
#include "random_parts.hpp"

/// Laws that every force, collider, constraint and integrator obeys, on any back end. The parts come from the tables,
/// so a new one is tested without a word here. MOTES_TEST_SEED picks other random scenes.
namespace motes {

class Properties {
public:
    Properties(const char* precision, std::shared_ptr<Backend> backend = {})
        : precision_(precision), in_float_(precision_ == "float"), backend_(std::move(backend)) {}

    void turning_changes_nothing() {
        const std::set<std::string> tied_to_axes{"vertical", "wind", "turbulence", "formula", "wrap", "respawn"};
        for_each_scene([&](const std::string& part, const Scene& scene) {
            if (!tied_to_axes.contains(part)) expect_same(scene, {.degrees = dice_.within(180)});
        });
    }

    void shifting_changes_nothing() {
        const std::set<std::string> tied_to_origin{"vertical", "wind", "turbulence", "formula"};
        for_each_scene([&](const std::string& part, const Scene& scene) {
            if (!tied_to_origin.contains(part)) expect_same(scene, {.shift = dice_.within(in_float_ ? 10 : 1000)});
        });
    }

    /// Float may refuse the more extreme, but only with that cause.
    void units_change_nothing() {
        const Change microbes{.metre = 1e-6, .second = 1e-3, .kilogram = 1e-15};
        const Change planets{.metre = 1.5e13, .second = 3e10, .kilogram = 6e3};
        const Change atoms{.metre = 5.3e-11, .second = 2.4e-17, .kilogram = 9.1e-31};
        const Change nuclei{.metre = 1e-15, .second = 3e-23, .kilogram = 1.7e-27};
        const Change galaxies{.metre = 3e20, .second = 3e15, .kilogram = 2e41};
        const Change huge{.metre = 1e140, .second = 1e120, .kilogram = 1e100};
        const Change tiny{.metre = 1e-140, .second = 1e-120, .kilogram = 1e-100};
        for_each_scene([&](const std::string& part, const Scene& scene) {
            if (part == "formula" || part == "pair") return;
            for (const Change& change : {microbes, planets}) expect_same(scene, change);
            for (const Change& change : {atoms, nuclei, galaxies, huge, tiny}) {
                // A density is out of the range of double itself there.
                if ((part == "buoyancy" || part == "liquid") && !std::isnormal(change.factor("kg/m^3"))) continue;
                const std::string refused = refusal([&] { expect_same(scene, change); });
                EXPECT_THAT(refused,
                            testing::AnyOf("accepted", HasSubstr(in_float_ ? "float cannot hold" : "accepted")));
            }
        });
    }

    void the_order_of_parts_changes_nothing() {
        for (const Integrator& integrator : integrators(0)) {
            Scene scene = base(integrator);
            System& system = scene.systems[0];
            for (const auto& type : ForceField::types()) {
                if (const Force force = random_force(type->name); takes(*force) && !force->traits().meets)
                    system.forces.push_back(force);
            }
            for (const auto& type : Collider::types()) system.colliders.push_back(random_collider(type->name, false));
            Scene reversed = scene;
            std::ranges::reverse(reversed.systems[0].colliders);
            EXPECT_EQ(run(reversed).hash(), run(scene).hash()) << integrator.name;
            std::ranges::reverse(reversed.systems[0].forces);
            expect_close(all_of(run(reversed)), all_of(run(scene)));
        }
    }

    void halving_the_step_converges() {
        for_each_scene([&](const std::string& part, Scene scene) {
            // One draws its places anew in each step, and the others choose their own substeps.
            if (part == "respawn" || has_neighbours(scene)) return;
            scene.systems[0].forces.emplace_back(RadialForceField(3));
            Scene exact = scene;
            exact.set("precision", "double");
            exact.set("dt", 1e-4);
            exact.systems[0].integrator = Integrator::named("rk45");
            const auto expected = all_of(after(exact, duration));
            const auto error = [&](double dt) {
                scene.set("dt", dt);
                const std::vector<double> all = distances(all_of(run(scene)), expected);
                // A few may pass an edge on its other side.
                return std::accumulate(all.begin(), all.end() - 3, 0.0) / count;
            };
            EXPECT_LE(error(0.02 / 16), std::max(0.3 * error(0.02), in_float_ ? 5e-5 : 1e-6));
        });
    }

    /// In a uniform field, a step gains no more than the integrator itself does in free flight.
    void contact_adds_no_energy() {
        for_each_collider([&](Scene scene) {
            System& system = scene.systems[0];
            Scene free_flight = scene;
            free_flight.systems[0].colliders.clear();
            const double own_gain = std::max(energy_changes(free_flight).second, 0.0);
            system.colliders.push_back(random_collider("plane", false));
            system.colliders.push_back(random_collider("sphere", false));
            system.colliders[1].set("point", {0, -0.6, 0});
            system.colliders[2].set("radius", 0.3);
            EXPECT_LE(energy_changes(scene).second, own_gain + energy_rounding());
        });
    }

    /// Without friction a collider takes only the speed along its normal, and at a restitution of 1 not even that.
    void a_smooth_collider_takes_no_speed() {
        for_each_collider([&](Scene scene) {
            System& system = scene.systems[0];
            system.colliders[0].set("friction", 0);
            system.colliders[0].set("restitution", 1);
            Scene forceless = scene;
            forceless.systems[0].forces.clear();
            EXPECT_GE(energy_changes(forceless).first, -energy_rounding());

            // Those born inside are put on the surface. They then slide, under a pull that is all that does work.
            if (system.integrator.order < 2) return;
            system.generators[0].set("velocities", {});
            const double last_hop =
                std::pow(glm::length(system.forces[0]->vector("acceleration")) * scene.real("dt") / 4, 2) / 2;
            EXPECT_GE(energy_changes(scene).first, -last_hop - energy_rounding());
        });
    }

    /// With births, deaths, commands, and enough free particles that springs are stepped apart from them.
    void checkpoints_and_rewinding_keep_the_bits() {
        for_each_scene([&](const std::string& part, Scene scene) {
            const bool sums_all_pairs = part == "nbody" || has_neighbours(scene);
            // Atoms that are born overlapping explode.
            if (part == "lennard_jones") scene.systems[0].forces[0]->set("sigma", 0.02);
            scene.systems[0].generators.push_back(HoseGenerator({.position = {0.1, 0.2, 0.3},
                                                                 .position_randomness = 0.3,
                                                                 .rate = sums_all_pairs ? 500 : 24'000,
                                                                 .velocity_randomness = 1,
                                                                 .lifespan = 0.05,
                                                                 .lifespan_randomness = 0.5}));
            Simulation unbroken(scene, {.threads = 1});
            unbroken.step(7);
            unbroken.set(unbroken.emit({.positions = {{0.3, 0.2, 0.1}}, .lifespans = {0.04}}), {}, {{1, 2, 3}});
            unbroken.kill({1});
            Simulation resumed = parse_checkpoint(to_checkpoint(unbroken), {.threads = 2});
            unbroken.step(8);
            const std::uint64_t hash = unbroken.hash();
            for (Simulation* again : {&resumed, &unbroken}) {
                for (again->seek(9); again->steps() < 15; again->particle_count()) again->step();
                EXPECT_EQ(again->hash(), hash);
            }
        });
    }

    /// With pins and births, which take no step and part of one.
    void a_step_as_written_moves_as_its_tableau_does() {
        struct Untraceable : Integrator {
            State step(State s, double t, double h, const Acceleration& a) const override {
                return h < 1 ? tableau_step.step(s, t, h, a) : s;
            }
            Integrator tableau_step;
        };
        for_each_scene([&](const std::string& /*part*/, Scene scene) {
            System& system = scene.systems[0];
            if (system.integrator.method != Integrator::Method::fixed_step) return;
            system.generators[0].set("pinned", List({2, 9}));
            if (has_neighbours(scene)) {
                // Only a tableau can reuse an acceleration, and its substeps can be worked out.
                if (system.evaluations_per_step() <
                    tableau_for(system.integrator, system.forces[0]->traits()).stages.size())
                    return;
                system.set("substeps", 20);
            }
            system.generators.push_back(HoseGenerator({.position = Vec3(has_neighbours(scene) ? 1.5 : 0),
                                                       .position_randomness = has_neighbours(scene) ? 0.01 : 0.3,
                                                       .rate = 37,
                                                       .velocity = {5, 2, 0}}));
            scene.set("duration", 0.2);
            const std::vector<Particle> expected = all_of(run(scene));
            Untraceable twin;
            twin.tableau_step = system.integrator;
            system.integrator = twin;
            ASSERT_EQ(system.integrator.method, Integrator::Method::as_written);
            const std::vector<Particle> actual = all_of(run(scene));
            ASSERT_EQ(actual.size(), count + 8);
            expect_close(actual, expected);
            expect_close({actual.rbegin(), actual.rend()}, {expected.rbegin(), expected.rend()});
        });
    }

private:
    static constexpr std::size_t count = 32;
    static constexpr double duration = 0.6;

    static unsigned seed() {
        const char* text = std::getenv("MOTES_TEST_SEED");
        return text != nullptr ? std::stoul(text) : 1;
    }

    static bool has_neighbours(const Scene& scene) {
        return std::ranges::any_of(scene.systems[0].forces, [](const Force& force) { return force->traits().meets; });
    }
    double energy_rounding() const { return in_float_ ? 2e-4 : 1e-8; }
    bool takes(const ForceField& force) const { return !backend_ || !force.traits().coupled; }

    /// All of them; or on the GPU, where each pairing compiles a shader, one in turn.
    std::vector<Integrator> integrators(std::size_t turn) const {
        std::vector<Integrator> all = Integrator::all();
        if (!backend_) return all;
        std::erase_if(all, [](const Integrator& one) { return one.method != Integrator::Method::fixed_step; });
        return {all[(turn + seed()) % all.size()]};
    }

    Scene base(const Integrator& integrator) {
        Scene scene = scene_of(integrator.name, 0.01, {dice_.cloud(count, 1.4, 3)});
        scene.set("precision", precision_);
        scene.set("duration", duration);
        return scene;
    }

    Force random_force(const std::string& type) {
        Force force(type);
        dice_.vary(*force);
        if (type == "formula") force->set("acceleration", Texts{"vy - x", "sin(t) - vx", "-z^3"});
        // The cloud's points may be near each other, and its speeds are a few metres a second.
        if (type == "lennard_jones") force->set_keys(LennardJonesKeys{.epsilon = 0.5, .sigma = 0.12, .cutoff = 0.6});
        // Soft, since in float each substep adds a rounding.
        if (type == "contact") force->set("stiffness", 1000);
        if (type == "pair") force->set("potential", "m1 * m2 * exp(-r^2)");
        if (force->schema().find("pairs") != nullptr) force->set("pairs", List({0, 1, 1, 2, 2, 30, 5, 17}, 2));
        return force;
    }

    Collider random_collider(const std::string& type, bool hollow) {
        Collider collider(type, {{"hollow", hollow}});
        dice_.vary(collider);
        if (hollow && collider.schema().find("thickness") != nullptr) collider.set("thickness", 1.5);
        return collider;
    }

    template <class Check>
    void with_each_integrator(const std::string& part, const std::function<void(System&)>& add, const Check& check) {
        for (const Integrator& integrator : integrators(turn_++)) {
            SCOPED_TRACE(fmt::format("{}, {}, {}, seed {}", part, integrator.name, precision_, seed()));
            Scene scene = base(integrator);
            add(scene.systems[0]);
            const bool is_refused = integrator.method == Integrator::Method::implicit;
            // Those that take hundreds of substeps are left to the tests of each force.
            if (has_neighbours(scene) && (is_refused || integrator.order_with_velocity < 2)) continue;
            check(scene);
        }
    }

    void for_each_collider(const std::function<void(const Scene&)>& check) {
        turn_ = 0;
        for (const auto& type : Collider::types()) {
            for (const bool hollow : {false, true}) {
                const auto add = [&](System& system) {
                    system.forces.push_back(random_force("gravity"));
                    system.colliders.push_back(random_collider(type->name, hollow));
                };
                with_each_integrator((hollow ? "hollow " : "") + type->name, add, check);
            }
        }
    }

    void for_each_scene(const std::function<void(const std::string& part, const Scene&)>& check) {
        for_each_collider([&](const Scene& scene) { check("collider", scene); });
        const auto with = [&](const std::string& part, const std::function<void(System&)>& add) {
            with_each_integrator(part, add, [&](const Scene& scene) { check(part, scene); });
        };
        for (const auto& type : ForceField::types()) {
            if (takes(*Force(type->name)))
                with(type->name, [&](System& s) { s.forces.push_back(random_force(type->name)); });
        }
        for (const auto& type : Shape::types()) {
            with("region " + type->name, [&](System& system) {
                dice_.vary(system.forces.emplace_back(GravityForceField())->region.emplace(type->name));
            });
        }
        for (const auto& type : Constraint::types()) {
            with(type->name, [&](System& system) {
                Constraint& constraint = system.constraints.emplace_back(type->name);
                dice_.vary(constraint);
                if (type->name == "respawn") constraint.set("start_max", {0.5, 0.5, 0.5});
            });
        }
    }

    Simulation run(const Scene& scene) const {
        Simulation simulation(scene, {.threads = 1, .backend = backend_});
        simulation.step(std::llround(scene.real("duration") / scene.real("dt")));
        for (const Failure& failure : simulation.failures()) ADD_FAILURE() << simulation.explain(failure);
        return simulation;
    }

    /// In order of size.
    static std::vector<double> distances(const std::vector<Particle>& a, const std::vector<Particle>& b) {
        std::vector<double> all;
        for (std::size_t i = 0; i < count; ++i) {
            const double distance = glm::distance(a.at(i).position, b.at(i).position);
            all.push_back(std::isnan(distance) ? forever : distance);
        }
        std::ranges::sort(all);
        return all;
    }

    /// Rounding may put one that grazes an edge on either side of it, and in float a few.
    void expect_close(const std::vector<Particle>& a, const std::vector<Particle>& b) const {
        EXPECT_LE(distances(a, b).at(count - (in_float_ ? 4 : 2)), in_float_ ? 1e-3 : 2e-5);
    }

    void expect_same(const Scene& scene, const Change& change) const {
        SCOPED_TRACE(fmt::format("with a metre of {}", change.metre));
        expect_close(change.undo(all_of(run(change(scene)))), all_of(run(scene)));
    }

    /// The least and greatest change of a particle's energy in one step, after the first has put all in the open.
    std::pair<double, double> energy_changes(const Scene& scene) const {
        const std::vector<Force>& forces = scene.systems[0].forces;
        const Vec3 gravity = forces.empty() ? Vec3(0) : forces[0]->vector("acceleration");
        const auto energy = [&](const Particle& p) {
            return glm::dot(p.velocity, p.velocity) / 2 - glm::dot(gravity, p.position);
        };
        Simulation simulation(scene, {.threads = 1, .backend = backend_});
        simulation.step();
        std::pair changes{forever, -forever};
        for (auto before = all_of(simulation); simulation.steps() < 200;) {
            simulation.step();
            const auto now = all_of(simulation);
            for (std::size_t i = 0; i < count; ++i) {
                const double change = energy(now.at(i)) - energy(before[i]);
                changes = {std::min(changes.first, change), std::max(changes.second, change)};
            }
            before = now;
        }
        for (const Failure& failure : simulation.failures()) ADD_FAILURE() << simulation.explain(failure);
        return changes;
    }

    std::string precision_;
    bool in_float_;
    std::shared_ptr<Backend> backend_;
    Dice dice_{seed()};
    std::size_t turn_ = 0;
};

/// A test of each law, for a fixture that has `properties()`.
#define MOTES_TEST_PROPERTIES(TEST_MACRO, Fixture)                                                            \
    TEST_MACRO(Fixture, TurningChangesNothing) { properties().turning_changes_nothing(); }                    \
    TEST_MACRO(Fixture, ShiftingChangesNothing) { properties().shifting_changes_nothing(); }                  \
    TEST_MACRO(Fixture, UnitsChangeNothing) { properties().units_change_nothing(); }                          \
    TEST_MACRO(Fixture, TheOrderOfPartsChangesNothing) { properties().the_order_of_parts_changes_nothing(); } \
    TEST_MACRO(Fixture, HalvingTheStepConverges) { properties().halving_the_step_converges(); }               \
    TEST_MACRO(Fixture, ContactAddsNoEnergy) { properties().contact_adds_no_energy(); }                       \
    TEST_MACRO(Fixture, ASmoothColliderTakesNoSpeed) { properties().a_smooth_collider_takes_no_speed(); }

}  // namespace motes
