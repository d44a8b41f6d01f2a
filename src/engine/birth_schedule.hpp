#pragma once

#include "model/archive.hpp"
#include "motes/simulation.hpp"
#include "particles/births.hpp"

namespace motes {

struct Plan;

/// Decides when each particle of a system is born, for every back end.
class BirthSchedule {
public:
    static constexpr int removed = -1;

    /// Takes up `plan` at time `now`, and schedules the generators that make everything at once. Returns, for each
    /// generator index that particles may have, its new one, or `removed` if they must go.
    std::vector<int> follow(const Plan* before, const Plan& plan, double now, Births& births);
    /// The births of the next `steps` steps.
    void schedule(const Plan& plan, const Simulation::Clock& clock, std::int64_t steps, Births& births);

    /// Adds particles that a program has made, born at their `times` or else at `time`. `births` points to them.
    void add_given(const NewParticles& given, std::uint32_t generator, double time, Births& births);
    /// The births of Simulation::emit().
    void emit(const NewParticles& given, double now, Births& births);
    void walk(Archive& archive, const Plan& plan, double now);

    /// Roughly, in the step that starts at `time`.
    double births_per_step(const Plan& plan, double time, double dt) const;
    /// Roughly how many live at once in the long run. Those that never die are counted for `horizon` seconds.
    static double steady_population(const System& system, double horizon);
    /// The id of each generator's first particle.
    std::span<const std::uint64_t> first_ids() const { return first_ids_; }
    std::uint64_t next_id() const { return next_id_; }
    /// How many have come from emit().
    std::uint64_t emitted() const { return emitted_; }

private:
    struct Source {
        std::uint32_t stream = 0;
        std::uint64_t serial = 0;
        double rate = 0;
        double origin = 0;  ///< When the birth numbered `origin_serial` is due.
        std::uint64_t origin_serial = 0;
        double wait = 0;  ///< The share of an interval left until the next birth, at the last change of rate.
        bool follows_course = false;

        BirthRun next_run(std::size_t generator) const;
        void change_rate(double new_rate, double now);
    };

    void begin(Births& births) const;
    void add(BirthRun run, std::size_t count, Births& births);

    std::vector<Source> sources_;
    std::vector<std::uint64_t> first_ids_;
    std::uint64_t next_id_ = 0;
    std::uint64_t emitted_ = 0;
};

}  // namespace motes
