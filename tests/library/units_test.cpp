#include "support.hpp"

namespace motes {
namespace {

Scene in_float(Scene scene) {
    scene.set("precision", "float");
    return scene;
}

std::string verdict_on(const Scene& scene) {
    return refusal([&] { Simulation(scene).step(); });
}

TEST(Units, TheEarthGoesRoundTheSun) {
    const double total = 6.6743e-11 * (1.989e30 + 5.972e24);
    const double speed = std::sqrt(total / 1.496e11);
    const Scene scene =
        scene_of("rk4", 3600, {point(Vec3(0), Vec3(0), 1.989e30), point({1.496e11, 0, 0}, {0, speed, 0}, 5.972e24)},
                 {Force("nbody", {{"g", 6.6743e-11}})});
    for (const auto& [held, error] : {std::pair{scene, 1e-9}, {in_float(scene), 1e-4}}) {
        const auto bodies = all_of(after(held, M_PI * 1.496e11 / speed));
        EXPECT_VECTOR((bodies[1].position - bodies[0].position) / 1.496e11, Vec3(-1, 0, 0), error);
    }
}

TEST(Units, FloatHoldsOrbitsFarAndNear) {
    for (const auto& [radius, strength] : {std::pair{1.5e13, 1.327e20}, {5.29e-11, 253.3}, {1e18, 1e30}}) {
        const double speed = std::sqrt(strength / radius);
        const Generator planet = point({radius, 0, 0}, {0, 0, speed});
        Generator tracer = planet;
        tracer.set("mass", 0);
        const double dt = M_PI * radius / speed / 100;
        for (const Scene& scene :
             {scene_of("rk4", dt, {planet}, {AttractorForceField(Vec3(0), strength)}),
              scene_of("rk4", dt, {planet}, {RadialForceField(strength, -2)}),
              scene_of("rk4", dt, {tracer, point(Vec3(0), Vec3(0), strength)}, {Force("nbody")})}) {
            EXPECT_VECTOR(after(in_float(scene), 100 * dt).particles()[0].position / radius, Vec3(-1, 0, 0), 1e-4)
                << radius << scene.systems[0].forces[0]->type();
        }
    }
}

TEST(Units, FloatRefusesWhatItCannotHold) {
    const auto message = [](const Generator& generator, const std::vector<Force>& forces = {}, double dt = 0.01) {
        const Scene scene = scene_of("rk4", dt, {generator}, forces);
        EXPECT_EQ(verdict_on(scene), "accepted");
        return verdict_on(in_float(scene));
    };
    EXPECT_THAT(message(point(Vec3(0), Vec3(0), 2e41)), HasSubstr("'mass' is 2e+41"));
    EXPECT_THAT(message(point(Vec3(0), Vec3(0), 1e-45)), HasSubstr("'mass' is 1e-45"));
    for (const char* key : {"masses", "sizes"}) {
        EXPECT_THAT(message(PointsGenerator({{"positions", std::vector(2, Vec3(0))}, {key, List({1, 1e-45})}})),
                    HasSubstr("' is 1e-45"));
    }
    EXPECT_THAT(message(point({1e300, 0, 0}, Vec3(0))), HasSubstr("'positions' is 1e+300"));
    EXPECT_THAT(message(point({1.5e13, 0, 0}, {0, 0, 2974}), {formula("-1.327e20 * x / (x^2 + z^2)^1.5")}, 1.6e8),
                HasSubstr("goes through a number outside"));
    // Neither shows at the start: a comet that leaves the range on its way out, and an oil drop that drag keeps slow.
    Scene comet = scene_of("rk4", 4e4, {point({8.8e10, 0, 0}, {0, 54800, 0})},
                           {formula("-1.327e20 * x / (x^2 + y^2)^1.5", "-1.327e20 * y / (x^2 + y^2)^1.5")});
    comet.set("duration", 4e9);
    EXPECT_THAT(verdict_on(in_float(comet)), HasSubstr("goes through a number outside"));
    EXPECT_THAT(message(point({0, 0.005, 0}, Vec3(0), 3e-15),
                        {GravityForceField(), Force("drag", {{"linear", 3.4e-10}})}, 1e-6),
                HasSubstr("lost in rounding"));
    EXPECT_THAT(message(point({4e7, 0, 0}, {1, 0, 0})), HasSubstr("lost in rounding"));
    // A force too weak to matter may vanish, and so may a tiny component.
    EXPECT_EQ(message(point({15, 1e-60, 0}, {1, 0, 0}), {formula("exp(-x^2)")}), "accepted");
    EXPECT_EQ(message(point({4e7, 0, 0}, {0, 1, 0})), "accepted");
    EXPECT_THAT(refusal([] { point(Vec3(0), Vec3(0), forever); }), HasSubstr("must be finite"));
}

TEST(Units, AMassOfZeroIsATestParticle) {
    for (const Integrator& integrator : Integrator::all()) {
        const auto bodies =
            all_of(after(scene_of(integrator.name, 1e-3, {point(Vec3(0), Vec3(0)), point({1, 0, 0}, {0, 1, 0}, 0)},
                                  {Force("nbody")}),
                         M_PI / 2));
        EXPECT_EQ(bodies[0].position, Vec3(0)) << integrator.name;
        EXPECT_VECTOR(bodies[1].position, Vec3(0, 1, 0), integrator.order > 2 ? 1e-9 : 0.01) << integrator.name;
    }
    // Each force either takes one, or says that it cannot.
    for (const auto& type : ForceField::types()) {
        const Scene scene =
            scene_of("rk4", 0.01, {point({1, 2, 3}, {1, 0, 0}, 0), Generator("chain")}, {Force(type->name)});
        if (verdict_on(scene) == "accepted") {
            EXPECT_TRUE(after(scene, 0.1).failures().empty()) << type->name;
        } else {
            EXPECT_THAT(verdict_on(scene), HasSubstr("'" + type->name + "' divides by the mass"));
        }
    }
}

TEST(Units, Rk45KeepsItsErrorAtAnyAmplitude) {
    for (const double amplitude : {1e-200, 1e-9, 1.0, 1e200}) {
        const Scene scene = scene_of("rk45", 0.1, {point({amplitude, 0, 0}, Vec3(0))}, {RadialForceField(400)});
        EXPECT_NEAR(after(scene, 10).particles()[0].position.x / amplitude, std::cos(200), 1e-6) << amplitude;
    }
}

TEST(Units, Rk45SeesARegionOfAnyThickness) {
    for (const double thickness : {0.03, 1e-7}) {
        for (const Shape& region :
             {Shape("box", {{"min", {1.04, -9, -9}}, {"max", {1.04 + thickness, 9, 9}}}),
              Shape("disc", {{"center", {1.04, 0, 0}}, {"normal", {1, 0, 0}}, {"thickness", thickness}})}) {
            Force kick = GravityForceField({0, 3 / thickness, 0});
            kick->region = region;
            Scene scene = scene_of("rk45", 0.01, {point(Vec3(0), {10, 0, 0})}, {kick});
            EXPECT_NEAR(after(scene, 0.2).particles()[0].velocity.y, 0.3, 1e-6) << thickness;
            if (thickness > 1e-3) {
                EXPECT_NEAR(after(in_float(scene), 0.2).particles()[0].velocity.y, 0.3, 1e-4);
            }
            scene.systems[0].forces.emplace_back("nbody");
            EXPECT_NEAR(after(scene, 0.2).particles()[0].velocity.y, 0.3, 1e-6) << thickness;
        }
    }
}

TEST(Units, Rk45StartsFromRestAndComesToRest) {
    for (const double place : {0.0, 5.0}) {
        const Scene switched = scene_of("rk45", 0.01, {point({place, 0, 0}, Vec3(0))}, {formula("step(0.123, t)")});
        EXPECT_NEAR(after(switched, 1).particles()[0].velocity.x, 0.877, 1e-7);
        const Force spring("radial", {{"magnitude", 100}, {"center", {place, 0.0981, 0}}});
        const Scene damped = scene_of("rk45", 0.1, {point({place + 1, 0, 0}, Vec3(0))},
                                      {spring, GravityForceField(), Force("drag", {{"linear", 10}})});
        for (const Scene& scene : {damped, in_float(damped)}) {
            const Simulation rested = after(scene, 200);
            EXPECT_TRUE(rested.failures().empty());
            EXPECT_VECTOR(rested.particles()[0].position, Vec3(place, 0, 0), 1e-5);
        }
    }
}

TEST(Units, AnImplicitStepComesToRest) {
    const Generator ends =
        PointsGenerator({{"positions", std::vector<Vec3>{{0, 0, 0}, {1.1, 0, 0}}}, {"pinned", List({0})}});
    const Scene scene =
        scene_of("implicit_euler", 0.01, {ends},
                 {Force("springs", {{"pairs", List({0, 1}, 2)}, {"stiffness", 1e4}, {"rest_length", 1}})});
    for (const Scene& held : {scene, in_float(scene)}) {
        const Simulation rested = after(held, 30);
        EXPECT_TRUE(rested.failures().empty());
        EXPECT_NEAR(rested.particles()[1].position.x, 1, 1e-6);
    }
}

TEST(PeriodicBox, SpringsReachThroughItsWalls) {
    for (const Integrator& integrator : Integrator::all()) {
        for (const auto& [first, use_size] : {std::pair{0.5, false}, {0.9, false}, {0.5, true}}) {
            Scene scene =
                scene_of(integrator.name, 0.01,
                         {point({first, 0, 0}, {1, 0, 0}), point({std::remainder(first + 0.2, 2), 0, 0}, {1, 0, 0})},
                         {Force("springs", {{"pairs", List({0, 1}, 2)}, {"stiffness", 100}})});
            scene.systems[0].constraints.emplace_back("wrap", Assignments{{"use_size", use_size}});
            const Simulation simulation = after(scene, 3);
            EXPECT_NEAR(simulation.topology(0)->springs[0].rest_length, 0.2, 1e-15);
            for (const Particle& p : all_of(simulation))
                EXPECT_VECTOR(p.velocity, Vec3(1, 0, 0), 1e-9) << integrator.name;
        }
    }
}

TEST(PeriodicBox, AJellyCrossesItUnharmedOrIsRefused) {
    Scene scene = scene_of("rk4", 0.01, {Generator("jelly", {{"origin", Vec3(-0.5)}, {"velocity", {1, 2, 3}}})});
    scene.systems[0].constraints.emplace_back("wrap", Assignments{{"min", Vec3(-1.1)}});
    for (const Particle& p : all_of(after(scene, 2))) EXPECT_VECTOR(p.velocity, Vec3(1, 2, 3), 1e-9);
    scene.systems[0].generators[0] = Generator("chain", {{"resolution", 2}, {"end", {1.5, 0, 0}}});
    EXPECT_THAT(verdict_on(scene), HasSubstr("spans half of the box"));
}

TEST(Rotation, TurnsAboutXThenYThenZ) {
    const Generator line =
        BoxGenerator({{"count", 9}, {"min", {1, 1, 3}}, {"max", {1, 3, 3}}, {"rotation", {90, 30, 90}}});
    for (const Particle& p : all_of(Simulation(scene_of("rk4", 1, {line})))) {
        const Vec3 offset = p.position - Vec3(1, 2, 3);
        EXPECT_VECTOR(glm::cross(offset, Vec3(0, 0.5, std::sqrt(0.75))), Vec3(0), 1e-15);
        EXPECT_GT(glm::length(offset), 0);
    }
}

}  // namespace
}  // namespace motes
