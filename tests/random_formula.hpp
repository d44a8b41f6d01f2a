#pragma once

#include <random>

#include "support.hpp"

namespace motes {

/// A random smooth expression in x, y and z, with its value at one point by plain scalar arithmetic.
struct RandomFormula {
    std::string text;
    double value;

    static RandomFormula make(std::mt19937& random, const Vec3& at, int depth) {
        const auto pick = [&](unsigned count) { return static_cast<int>(random() % count); };
        if (depth == 0) {
            const int leaf = pick(4);
            const double constant = (pick(16) + 1) / 8.0;
            return leaf < 3 ? RandomFormula{std::string(1, "xyz"[leaf]), at[leaf]}
                            : RandomFormula{fmt::to_string(constant), constant};
        }
        const RandomFormula first = make(random, at, depth - 1);
        const RandomFormula second = make(random, at, pick(depth));
        const double a = first.value;
        const double b = second.value;
        const std::vector<std::pair<const char*, double>> forms{
            {"{0} + {1}", a + b},
            {"{0} - {1}", a - b},
            {"{0} * {1}", a * b},
            {"-{0} * {1} + {0}", -a * b + a},
            {"{0} - {0} * {1}", a - a * b},
            {"2 * {0} / (1 + {1}^2)^1.5", 2 * a / std::pow(1 + b * b, 1.5)},
            {"{0} / sqrt(2 + {1} ** 2)^3", a / std::pow(2 + b * b, 1.5)},
            {"(1 + abs({0}))^-0.7", std::pow(1 + std::abs(a), -0.7)},
            {"sin({0})^3", std::pow(std::sin(a), 3)},
            {"cos({0})", std::cos(a)},
            {"tanh({0})", std::tanh(a)},
            {"exp(-{0}^2)", std::exp(-a * a)},
            {"log(1 + {0} * {0})", std::log(1 + a * a)},
            {"min({0}, {1})", std::min(a, b)},
            {"max({0}, {1})", std::max(a, b)},
            {"atan({0})", std::atan(a)},
            {"hypot({0}, {1})", std::hypot(a, b)},
            {"clamp({0}, -1, 0.5)", std::clamp(a, -1.0, 0.5)}};
        const auto& [form, value] = forms[pick(forms.size())];
        return {"(" + fmt::format(fmt::runtime(form), first.text, second.text) + ")", value};
    }
};

}  // namespace motes
