#include "integrators/order.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <stdexcept>

namespace motes {
namespace {

constexpr double start = 0.3;  ///< Of each trial step.

// Any smooth path will do that has no symmetry for an error to hide behind.
Vec3 path(double t) { return {std::sin(t + 1), std::exp(t / 2), 1 / (2 + t)}; }
Vec3 velocity(double t) { return {std::cos(t + 1), std::exp(t / 2) / 2, -std::pow(2 + t, -2)}; }
Vec3 acceleration(double t) { return {-std::sin(t + 1), std::exp(t / 2) / 4, 2 * std::pow(2 + t, -3)}; }

/// A force that is nonlinear and mixes the axes.
Vec3 push(const Vec3& x, const Vec3& v) {
    return {std::sin(x.y + v.z) - x.x, x.z * x.x + v.x * v.y, std::cos(x.x - v.y) * x.y};
}

/// How far one step strays from the path, under forces that are made so that the path is their exact solution.
double local_error(const Step& step, double h, bool with_velocity, std::size_t& evaluations) {
    const double drag = with_velocity ? 1 : 0;
    evaluations = 0;
    const State end = step({{path(start)}, {velocity(start)}}, start, h, [&](const State& s, double t) {
        if (++evaluations > 10'000) throw std::runtime_error("the step does not end");
        return Vec3Array{acceleration(t) + push(s.x[0], drag * s.v[0]) - push(path(t), drag * velocity(t))};
    });
    return glm::distance(end.x[0], path(start + h)) + glm::distance(end.v[0], velocity(start + h));
}

/// One step of a method of order p errs by h^(p + 1).
int order_of(const Step& step, bool with_velocity, std::size_t& evaluations) {
    double h = 0.4;
    double error = local_error(step, h, with_velocity, evaluations);
    double halved = local_error(step, h / 2, with_velocity, evaluations);
    // Smaller errors may be those of weights that were copied to a few digits.
    while (h > 1e-3 && halved > 1e-6 * h) {
        h /= 2;
        error = halved;
        halved = local_error(step, h / 2, with_velocity, evaluations);
    }
    const double order = std::log2(error / halved) - 1;
    return std::isfinite(order) ? std::max(0, static_cast<int>(std::lround(order))) : 0;
}

}  // namespace

Measured measure(const Step& step) {
    try {
        Measured measured;
        measured.order = order_of(step, false, measured.evaluations);
        measured.order_with_velocity = std::min(measured.order, order_of(step, true, measured.evaluations));
        return measured;
    } catch (const std::exception&) {
        return {};
    }
}

}  // namespace motes
