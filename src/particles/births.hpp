#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "motes/limits.hpp"
#include "motes/new_particles.hpp"
#include "particles/selection.hpp"

namespace motes {

/// The finaliser of SplitMix64.
constexpr std::uint64_t mix_bits(std::uint64_t h) {
    h = (h ^ (h >> 30U)) * 0xbf58476d1ce4e5b9U;
    h = (h ^ (h >> 27U)) * 0x94d049bb133111ebU;
    return h ^ (h >> 31U);
}

/// A birth this near the end of a step, as a share of dt, belongs to the next, whichever way the times were rounded.
inline constexpr double birth_slack = 1e-9;

/// The generator index of the particles that Simulation::emit() adds.
inline constexpr std::uint32_t no_generator = limits::generators - 1;

/// Consecutive births of one generator.
struct BirthRun {
    std::uint32_t generator = 0;
    std::uint32_t stream = 0;
    std::uint64_t first_serial = 0;  ///< How many the generator made before.
    std::size_t count = 0;
    double origin = 0;
    double first_offset = 0;
    double rate = forever;
    double course_dt = 0;                 ///< Of the step that they end, under the course's rule; otherwise 0.
    const NewParticles* given = nullptr;  ///< If a program made them: its rows, from `first_serial` on.

    double birth(std::size_t index) const { return origin + (first_offset + static_cast<double>(index)) / rate; }
    bool is_given_mortal() const {
        const auto ends = [](double lifespan) { return lifespan < forever; };
        if (given == nullptr) return false;
        const std::span<const double> lifespans = given->lifespans;
        return std::ranges::any_of(lifespans.size() > 1 ? lifespans.subspan(first_serial, count) : lifespans, ends);
    }
    BirthRun part(std::size_t first, std::size_t length) const {
        BirthRun part = *this;
        part.first_serial += first;
        part.first_offset += static_cast<double>(first);
        part.count = length;
        return part;
    }
};

/// The runs of some steps, and their ids.
class Births {
public:
    std::vector<BirthRun> runs;
    std::size_t count = 0;
    std::uint64_t first_id = 0;

    /// Indices into the runs laid end to end, in order of birth. Empty where that is the order they are in.
    std::span<const std::uint32_t> order();
    /// Leaves a run of one for each selected birth, in order, and returns their ids.
    std::vector<std::uint64_t> keep(const Selection& selection);

private:
    using Entry = std::pair<double, std::uint32_t>;
    std::vector<Entry> entries_;
    std::vector<Entry> merged_;
    std::vector<std::size_t> bounds_;
    std::vector<std::uint32_t> order_;
};

}  // namespace motes
