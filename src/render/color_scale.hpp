#pragma once

#include "motes/surroundings.hpp"

namespace motes {

/// For each system; null for one that was not measured.
using Measurements = std::vector<std::unique_ptr<Surroundings>>;

/// The number that colour shows, if it shows one, and its values at the ends of the colour map. These stay put until
/// the particles' values leave them or shrink to a small part of them, so that colours do not flicker.
class ColorScale {
public:
    /// Takes up a `color_by` and the present values, less a few strays. Returns what it had to measure for that.
    Measurements follow(const Simulation& simulation, const std::string& color_by);

    /// Whether any system is coloured by it.
    bool is_in_use() const { return is_in_use_; }
    /// Whether it is to show a number that no system has.
    bool is_unmet() const { return shown_ != Shown::nothing && !is_in_use_; }
    /// With the unit.
    const char* title() const;
    /// Unset if the particle keeps its own colour. `around` is what follow() gave for its system.
    std::optional<double> value_of(const Particle& particle, const Surroundings* around) const;
    double share_of(double value) const { return (value - low) / (high - low); }

    double low = 0;
    double high = 1;

private:
    enum class Shown { speed, age, density, pressure, neighbours, nothing };

    void fit_measured(std::vector<double>& values, bool may_wait);

    Shown shown_ = Shown::nothing;
    bool is_in_use_ = false;
    double time_ = 0;
    int frames_too_wide_ = 0;
};

/// The same for a scale that starts at 0: the top that follows `before`.
double steady_top(double before, double needed);

}  // namespace motes
