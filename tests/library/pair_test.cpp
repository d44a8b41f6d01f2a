#include <random>
#include <regex>

#include "engine/engine.hpp"
#include "random_formula.hpp"
#include "support.hpp"

namespace motes {
namespace {

const std::string lennard_jones = "4 * epsilon * ((sigma / r)^12 - (sigma / r)^6)";
const NamedNumbers reduced{{"epsilon", 1}, {"sigma", 1}};
const Vec3 slant = Vec3(2, -3, 6) / 7.0;

Force pair(const std::string& potential, double cutoff = forever, const NamedNumbers& parameters = {}) {
    return Force("pair", {{"potential", potential}, {"cutoff", cutoff}, {"parameters", parameters}});
}

std::vector<Vec3> sampled(const Scene& scene, Quantity quantity = Quantity::acceleration) {
    return Simulation(scene).engine(0).sample({}, quantity).values;
}

/// Of 2 and 3 kg, at rest off the origin.
Scene two_apart(double r, const Force& force) {
    const Vec3 first(1, 2, -1);
    return scene_of("rk4", 0.01, {point(first, Vec3(0), 2), point(first + r * slant, Vec3(0), 3)}, {force});
}

/// 6^3 atoms near the sites of a cubic lattice, in a periodic box.
Scene crystal(const Force& force, double sigma, double mass, double speed, const char* precision) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> any(-1, 1);
    const auto shake = [&] { return Vec3{any(random), any(random), any(random)}; };
    std::vector<Vec3> positions;
    std::vector<Vec3> velocities;
    for (int i = 0; i < 216; ++i) {
        positions.push_back((glm::floor(Vec3(i % 6, i / 6 % 6, i / 36.0)) + 0.5 + 0.05 * shake()) * 1.1 * sigma);
        velocities.push_back(shake() * speed);
    }
    const Generator atoms = PointsGenerator({{"positions", positions}, {"velocities", velocities}, {"mass", mass}});
    Scene scene = scene_of("verlet", 0.01 * sigma / speed, {atoms}, {force});
    scene.set("precision", precision);
    scene.systems[0].constraints.push_back(WrapConstraint({{"min", Vec3(0)}, {"max", Vec3(6.6 * sigma)}}));
    return scene;
}

TEST(Pair, TheForceIsMinusTheSlope) {
    constexpr double r = 1.3;
    const double morse = std::exp(-2 * (r - 1));
    for (const auto& [text, energy, slope] : std::vector<std::tuple<std::string, double, double>>{
             {"4 * (r^-12 - r^-6)", 4 * (std::pow(r, -12) - std::pow(r, -6)),
              24 * std::pow(r, -7) - 48 * std::pow(r, -13)},
             {"-m1 * m2 / r", -6 / r, 6 / (r * r)},
             {"m1 * r", 2.5 * r, 2.5},
             {"q1 * q2 / r + 7", 7, 0},
             {"5 * (1 - exp(-2 * (r - 1)))^2", 5 * (1 - morse) * (1 - morse), 20 * (1 - morse) * morse},
             {"exp(-r) / r", std::exp(-r) / r, -std::exp(-r) * (1 + r) / (r * r)},
             {"-1 / sqrt(r^2 + 1)", -1 / std::hypot(r, 1), r / std::pow(r * r + 1, 1.5)},
             {"max(0, 2 - r)^2.5 + max(0, 1 - r)^1.2", std::pow(0.7, 2.5), -2.5 * std::pow(0.7, 1.5)},
             {"min(r^-12, r) + abs(1 - r) - log(r)", std::pow(r, -12) + 0.3 - std::log(r),
              -12 * std::pow(r, -13) + 1 - 1 / r},
             {"(1.2 / r)^50 + 2^r", std::pow(1.2 / r, 50) + std::exp2(r),
              -50 * std::pow(1.2 / r, 50) / r + std::log(2) * std::exp2(r)}}) {
        SCOPED_TRACE(text);
        const Scene scene = two_apart(r, pair(text));
        EXPECT_VECTOR(2.0 * sampled(scene)[0], slope * slant, 1e-12);
        EXPECT_VECTOR(3.0 * sampled(scene)[1], -slope * slant, 1e-12);
        const std::vector<Vec3> shares = sampled(scene, Quantity::potential);
        EXPECT_NEAR(2 * shares[0].x + 3 * shares[1].x, energy, 1e-12);
    }
}

TEST(Pair, RandomPotentialsKeepTheirValuesAndSlopes) {
    for (unsigned seed = 0; seed < 60; ++seed) {
        // The same draws give the same text at any place.
        const auto at = [&](double r) {
            std::mt19937 random(seed);
            return RandomFormula::make(random, Vec3(r, 1 / r, r * r), 3);
        };
        std::string text = at(0.8).text;
        for (const auto& [name, meaning] : {std::pair{"\\bx\\b", "r"}, {"\\by\\b", "(1 / r)"}, {"\\bz\\b", "(r^2)"}})
            text = std::regex_replace(text, std::regex(name), meaning);
        SCOPED_TRACE(text);
        Scene scene = two_apart(0.8, pair(text));
        scene.systems[0].set("substeps", 1);
        const double slope = (at(0.8 + 1e-6).value - at(0.8 - 1e-6).value) / 2e-6;
        EXPECT_NEAR(4 * sampled(scene, Quantity::potential)[0].x, at(0.8).value, 1e-11 * (1 + std::abs(at(0.8).value)));
        EXPECT_VECTOR(2.0 * sampled(scene)[0], slope * slant, 1e-6 * (1 + std::abs(slope)));
    }
}

TEST(Pair, NothingComesFromBeyondTheCutoffOrFromNoDistance) {
    EXPECT_EQ(sampled(two_apart(1.001, pair("(1 - r)^2.5", 1)))[0], Vec3(0));
    EXPECT_EQ(sampled(two_apart(1.001, pair("(1 - r)^2.5", 1)), Quantity::potential)[0], Vec3(0));
    for (const char* text : {"-1 / r", "r^-12 - r^-6", "exp(-r) / r", "(1 - r)^2", "r^2 + 1"})
        EXPECT_EQ(sampled(two_apart(0, pair(text)))[0], Vec3(0)) << text;
    EXPECT_EQ(sampled(two_apart(0, pair("-1 / r")), Quantity::potential)[0].x, 0);
    EXPECT_EQ(sampled(two_apart(0, pair("r^2 + 8")), Quantity::potential)[0].x, 2);

    Scene capped = two_apart(1e-4, pair("min(r^-12, 100)"));
    capped.set("precision", "float");
    EXPECT_EQ(sampled(capped)[0], Vec3(0));
}

TEST(Pair, TypedArgonIsTheBuiltInOneEvenInFloat) {
    const NamedNumbers argon{{"epsilon", 1.65e-21}, {"sigma", 3.4e-10}};
    const Force built_in("lennard_jones", {{"epsilon", 1.65e-21}, {"sigma", 3.4e-10}, {"cutoff", 8.5e-10}});
    for (const std::string& text : {lennard_jones, std::string("4 * epsilon * (sigma^12 / r^12 - sigma^6 / r^6)")}) {
        for (const Quantity quantity : {Quantity::acceleration, Quantity::potential, Quantity::surroundings}) {
            const auto expected = sampled(crystal(built_in, 3.4e-10, 6.6e-26, 300, "double"), quantity);
            const auto typed = sampled(crystal(pair(text, 8.5e-10, argon), 3.4e-10, 6.6e-26, 300, "float"), quantity);
            double largest = 0;
            for (const Vec3& value : expected) largest = std::max(largest, glm::length(value));
            for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_VECTOR(typed[i], expected[i], 1e-4 * largest);
        }
    }
}

TEST(Pair, AnEndlessForceIgnoresTheBoxAsGravityDoes) {
    const auto expected = sampled(crystal(Force("nbody"), 1, 2, 1, "double"));
    const auto typed = sampled(crystal(pair("-m1 * m2 / r"), 1, 2, 1, "double"));
    for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_VECTOR(typed[i], expected[i], 1e-11);
}

TEST(Pair, NeitherThreadsNorASnapshotChangeABit) {
    const Scene scene = crystal(pair(lennard_jones + " + m1 * exp(-r)", 2.5, reduced), 1, 1, 2, "float");
    Simulation unbroken(scene, {.threads = 1});
    unbroken.step(7);
    Simulation resumed(unbroken, {.threads = 2});
    unbroken.step(40);
    resumed.step(40);
    EXPECT_EQ(resumed.hash(), unbroken.hash());
}

TEST(Pair, OnlyAWallAsksForSubsteps) {
    EXPECT_EQ(Simulation(crystal(pair(lennard_jones, 2.5, reduced), 1, 1, 2, "float")).substeps(0), 1);
    for (const char* orbit :
         {"-m1 * m2 / r", "-1 / r + 1e-6 / r^2", "-1 / sqrt(r^2 + 1e-12)", "1 / r", "(1 - exp(-r)) / r"})
        EXPECT_EQ(Simulation(two_apart(1, pair(orbit))).substeps(0), 1) << orbit;

    // They would pass through each other, or blow up, in whole steps.
    for (const Force& wall :
         {pair(lennard_jones, forever, reduced), pair("1e6 * max(0, 1 - r)^2"), pair("100 * (1 - exp(3 - 3 * r))^2")}) {
        const Simulation met = after(
            scene_of("rk4", 0.01, {point(-5.0 * slant, 50.0 * slant), point(5.0 * slant, -50.0 * slant)}, {wall}), 0.3);
        EXPECT_VECTOR(met.particles()[0].velocity, -50.0 * slant, 2);
    }
}

TEST(Pair, AParameterCanChangeInARun) {
    const Scene scene = two_apart(5, pair("pull * r", forever, {{"pull", 2}}));
    Simulation simulation = after(scene, 0.5);
    edit(simulation, scene, [](Scene& s) { s.systems[0].forces[0]->set("parameters", NamedNumbers{{"pull", -6}}); });
    simulation.run_until(1);
    EXPECT_VECTOR(simulation.particles()[0].velocity, -slant, 1e-12);
}

TEST(Pair, BadInputIsNamed) {
    const auto message = [](const Force& force) {
        return refusal([&] { Simulation{crystal(force, 1, 1, 1, "double")}; });
    };
    EXPECT_THAT(message(pair("1 / r + x")), HasSubstr("'potential', column 9: unknown name 'x'"));
    EXPECT_THAT(message(pair("r", 1, {{"m1", 1}})), HasSubstr("cannot be called 'm1'"));
    EXPECT_THAT(message(pair("1 / r", 4)), HasSubstr("'cutoff'"));
    EXPECT_EQ(message(pair("size / r", 1, {{"size", 1}})), "accepted");
}

}  // namespace
}  // namespace motes
