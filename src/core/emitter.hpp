#pragma once

#include <span>

#include "core/selection.hpp"
#include "motes/simulation.hpp"

namespace motes {

struct Plan;

/// The finaliser of SplitMix64.
constexpr std::uint64_t mix_bits(std::uint64_t h) {
    h = (h ^ (h >> 30U)) * 0xbf58476d1ce4e5b9U;
    h = (h ^ (h >> 27U)) * 0x94d049bb133111ebU;
    return h ^ (h >> 31U);
}

/// A birth this near the end of a step, as a share of dt, belongs to the next, whichever way the times were rounded.
inline constexpr double birth_slack = 1e-9;

/// Consecutive births of one generator.
struct Brood {
    std::uint32_t generator = 0;
    std::uint32_t stream = 0;
    std::uint64_t first_serial = 0;  ///< How many the generator made before.
    std::size_t count = 0;
    double origin = 0;
    double first_offset = 0;
    double rate = forever;
    double course_dt = 0;  ///< Of the step that they end, under the course's rule; otherwise 0.

    double birth(std::size_t index) const { return origin + (first_offset + static_cast<double>(index)) / rate; }
    Brood part(std::size_t first, std::size_t length) const {
        return {generator, stream,   first_serial + first, length, origin, first_offset + static_cast<double>(first),
                rate,      course_dt};
    }
};

/// The broods of some steps, and their ids.
class Births {
public:
    std::vector<Brood> broods;
    std::size_t count = 0;
    std::uint64_t first_id = 0;

    /// Indices into the broods laid end to end, in order of birth. Empty where that is the order they are in.
    std::span<const std::uint32_t> order();
    /// Leaves a brood of one for each selected birth, in order, and returns their ids.
    std::vector<std::uint64_t> keep(const Selection& selection);

private:
    using Entry = std::pair<double, std::uint32_t>;
    std::vector<Entry> entries_;
    std::vector<Entry> merged_;
    std::vector<std::uint32_t> order_;
};

/// Decides when each particle of a system is born, for every back end.
class Emitter {
public:
    static constexpr int removed = -1;

    /// Takes up `plan` at time `now`, and schedules the generators that make everything at once. Returns, for each
    /// generator of `before`, its new index, or `removed` if its particles must go.
    std::vector<int> follow(const Plan* before, const Plan& plan, double now, Births& births);
    /// The births of the next `steps` steps.
    void schedule(const Plan& plan, const Simulation::Clock& clock, std::int64_t steps, Births& births);

    /// Roughly, in the step that starts at `time`.
    double births_per_step(const Plan& plan, double time, double dt) const;
    /// Roughly how many live at once in the long run. Those that never die are counted for `horizon` seconds.
    static double steady_population(const System& system, double horizon);
    /// The id of a body's first particle.
    std::uint64_t first_id(std::size_t generator) const { return sources_.at(generator).first_id; }

private:
    struct Source {
        std::uint32_t stream = 0;
        std::uint64_t serial = 0;
        double rate = 0;
        double origin = 0;  ///< When the birth numbered `origin_serial` is due.
        std::uint64_t origin_serial = 0;
        double wait = 0;  ///< The share of an interval left until the next birth, at the last change of rate.
        std::uint64_t first_id = 0;
        bool follows_course = false;

        Brood next_brood(std::size_t generator) const;
        void change_rate(double new_rate, double now);
    };

    void begin(Births& births) const;
    void add(Brood brood, std::size_t count, Births& births);

    std::vector<Source> sources_;
    std::uint64_t next_id_ = 0;
};

}  // namespace motes
