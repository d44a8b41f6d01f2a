#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "random_formula.hpp"

namespace motes {
namespace {

/// Enough particles for both widths of the formula machine.
double value_of(const Force& force, const Vec3& at = Vec3(2, 3, 4)) {
    const Generator start = HoseGenerator({{"count", 150}, {"position", at}, {"mass", 5}});
    const auto particles = all_of(after(scene_of("euler", 1, {start}, {force}), 1));
    EXPECT_EQ(particles.front().velocity, particles.back().velocity);
    return particles.front().velocity.x;
}

TEST(Formula, FollowsTheUsualRules) {
    for (const auto& [text, value] : std::vector<std::pair<std::string, double>>{
             {"1 + x * y", 7},
             {"-x^2", -4},
             {"x^y^2", 512},
             {"x^-1", 0.5},
             {"z / x / x", 1},
             {"z - y - x", -1},
             {" +.5e1 * mass", 25},
             {"cos(pi * y)", -1},
             {"(-x)^y", -8},
             {"mod(-y, x)", 1},
             {"sign(-z) + step(x, x) + ceil(x / y) + floor(-x / y)", 0},
             {"tan(x)", std::tan(2)},
             {"asin(x / y) - acos(-x / z)", std::asin(2.0 / 3) - std::acos(-0.5)},
             {"atan2(-y, -x)", std::atan2(-3, -2)},
             {"sinh(x) + cosh(y)", std::sinh(2) + std::cosh(3)},
             {"log10(50 * x)", 2},
             {"ln(x) + log2(z)", std::log(2) + 2},
             {"arcsin(1 / x) + arccos(1 / y) + arctan(x) + arctan2(y, -x)",
              std::asin(0.5) + std::acos(1.0 / 3) + std::atan(2) + std::atan2(3, -2)},
             {"power(x, y) + minimum(x, y) * maximum(y, z) + clip(z, 0, y)", 19},
             {"sgn(-x) * fabs(-y) + ceiling(1 / x)", -2},
             {"sin(12345 * x)", std::sin(24690)}}) {
        EXPECT_NEAR(value_of(formula(text)), value, 1e-12) << text;
    }
    EXPECT_EQ(value_of(Force("formula", {{"acceleration", Texts{"k * x^power", "0", "0"}},
                                         {"parameters", NamedNumbers{{"k", 3}, {"power", 4}}}})),
              48);
}

TEST(Formula, AnErrorPointsToItsColumn) {
    const auto message = [](const std::string& text) { return refusal([&] { formula("0", text)->check(); }); };
    EXPECT_THAT(message("x + mas"), HasSubstr("along y, column 5: unknown name 'mas'; did you mean 'mass'?"));
    EXPECT_THAT(message("2 x"), HasSubstr("column 3: expected one of"));
    EXPECT_THAT(message("(x"), HasSubstr("column 3: expected ')'"));
    EXPECT_THAT(message("min(x)"), HasSubstr("column 6: min takes 2 arguments"));
    EXPECT_THAT(message("x; } void main() {"), HasSubstr("column 2"));
    EXPECT_THAT(message(""), HasSubstr("column 1"));
    EXPECT_THAT(message(std::string(60, '(')), HasSubstr("limit of 50"));
    EXPECT_THAT(message(std::string(2001, '1')), HasSubstr("limit of 2000"));
    EXPECT_THAT(refusal([] {
                    Force("formula", {{"parameters", NamedNumbers{{"x", 1}}}})->check();
                }),
                HasSubstr("cannot be called 'x'"));
}

TEST(Formula, AChargeCirclesInAMagneticField) {
    const Particle p =
        after(scene_of("rk4", 0.001, {point({1, 0, 0}, {0, -2, 1})}, {formula("2 * vy", "-2 * vx")}), 3).particles()[0];
    EXPECT_VECTOR(p.position, Vec3(std::cos(6), -std::sin(6), 3), 1e-11);
}

RC_GTEST_PROP(Formula, AgreesWithPlainScalarArithmetic, (unsigned seed)) {
    std::mt19937 random(seed);
    const Vec3 at(0.75, -1.25, 0.5);
    const RandomFormula expected = RandomFormula::make(random, at, 4);
    RC_PRE(expected.text.size() <= limits::formula_length);
    RC_LOG() << expected.text;
    RC_ASSERT(std::abs(value_of(formula(expected.text), at) - expected.value) < 1e-11 * (1 + std::abs(expected.value)));
}

}  // namespace
}  // namespace motes
