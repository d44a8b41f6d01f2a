#include "render/color_scale.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <utility>

#include "engine/engine.hpp"
#include "render/colors.hpp"
#include "render/framing.hpp"

namespace motes {
namespace {

/// In the order of ColorScale::Shown.
constexpr std::array<std::string_view, 5> names{"speed", "age", "density", "pressure", "neighbours"};
constexpr std::array titles{"speed (m/s)", "age (s)", "density (kg/m^3)", "pressure (Pa)", "neighbours", ""};

constexpr double strays = 0.03;  ///< The share of the values that may lie past an end.
constexpr double slack = 3;      ///< A scale may be this many times as wide as it needs to be.
/// Frames for which a wider one is kept, since pressures come in bursts.
constexpr int patience = 60;

}  // namespace

double steady_top(double before, double needed) {
    if (needed <= before && needed >= before / slack) return before;
    const double tenth = round_number_above(needed) / 10;
    return tenth * std::max(std::ceil(1.1 * needed / tenth), 1.0);
}

const char* ColorScale::title() const { return titles.at(static_cast<std::size_t>(shown_)); }

std::optional<double> ColorScale::value_of(const Particle& particle, const Surroundings* around) const {
    if (shown_ == Shown::speed) return glm::length(particle.velocity);
    if (shown_ == Shown::age) return particle.age;
    if (around == nullptr) return {};
    const std::size_t index = around->particles().find(particle.id);
    if (shown_ == Shown::neighbours) return around->neighbours(index);
    return shown_ == Shown::density ? around->density(index) : around->pressure(index);
}

Measurements ColorScale::follow(const Simulation& simulation, const std::string& color_by) {
    const auto shown = static_cast<Shown>(std::ranges::find(names, color_by) - names.begin());
    if (shown != shown_) *this = ColorScale();
    const bool is_playing = std::exchange(time_, simulation.time()) < simulation.time() && is_in_use_;
    shown_ = shown;
    Measurements measured(simulation.scene().systems.size());
    if (shown == Shown::nothing) return measured;

    const bool is_measured = shown != Shown::speed && shown != Shown::age;
    is_in_use_ = !is_measured;
    std::vector<double> values;
    for (std::size_t i = 0; i < measured.size(); ++i) {
        if (is_measured && !has_surroundings(simulation, i)) continue;
        if (is_measured) measured[i] = std::make_unique<Surroundings>(simulation, i);
        is_in_use_ = true;
        for (const Particle& particle : few_particles(simulation, i))
            values.push_back(value_of(particle, measured[i].get()).value_or(0));
    }
    if (is_measured) {
        fit_measured(values, is_playing);
    } else {
        high = steady_top(high, nearly_largest(values, strays));
    }
    return measured;
}

/// A liquid's density stays near its rest value, and an attraction makes a pressure negative, so both ends move.
void ColorScale::fit_measured(std::vector<double>& values, bool may_wait) {
    // The few balls of a gas that touch would otherwise count as strays.
    std::erase_if(values,
                  [&](double value) { return !std::isfinite(value) || (value == 0 && shown_ == Shown::pressure); });
    if (values.empty()) return;
    const double most = nearly_largest(values, strays);
    const double least = nearly_largest(values, 1 - strays);
    // Differences that are mere rounding get one colour.
    const double finest = shown_ == Shown::neighbours ? 1 : std::abs(most) / 50;
    const double span = std::max(most - least, finest);

    const bool holds_them = least >= low && most <= high;
    const bool is_too_wide = high - low > slack * std::max(span, 2 * finest);
    frames_too_wide_ = is_too_wide ? frames_too_wide_ + 1 : 0;
    const bool may_shrink = !may_wait || frames_too_wide_ > patience;
    if (holds_them && !(is_too_wide && may_shrink)) return;

    const double tick = std::max(round_number_above(span) / 10, shown_ == Shown::neighbours ? 1.0 : 0.0);
    const double margin = std::max(span / 10, (span - (most - least)) / 2);
    const bool starts_at_zero = least >= 0 && (least < span || shown_ == Shown::pressure);
    const double bottom = starts_at_zero ? 0 : tick * std::floor((least - margin) / tick);
    const double top = tick * std::ceil((most + margin) / tick);
    low = may_shrink ? bottom : std::min(low, bottom);
    high = may_shrink ? top : std::max(high, top);
    if (may_shrink) frames_too_wide_ = 0;
}

}  // namespace motes
