#include <cmath>

#include "cpu/population.hpp"
#include "cpu/tiles.hpp"
#include "engine/given_particles.hpp"
#include "engine/outlook.hpp"
#include "platform/subnormals.hpp"

namespace motes {
namespace {

/// Steps in strides. An attempt at one makes its births and steps the coupled particles in scratch columns; committing
/// it steps the others in tiles, and stores all.
template <class T>
class CpuEngine final : public Engine {
public:
    using Engine::Engine;

    std::unique_ptr<Engine> clone() const override { return std::make_unique<CpuEngine>(*this); }
    std::size_t count() override { return particles().size(); }
    std::size_t slots() const override { return population_.particles.count; }
    std::size_t bytes() override { return slots() * bytes_per_particle(population_.particles); }

    ParticleView select(const Selection& selection) override {
        sweep();
        return {population_.select(selection), time()};
    }

    void advance(const Clock& start, std::int64_t steps) override {
        const Abandonment abandonment(plan_->abandoned);
        std::int64_t most = Stride::most_steps;
        for (Clock clock = start; steps > 0 && !failure();) {
            try {
                attempt(clock, std::min(steps, most));
            } catch (const Abandoned&) {
                abandon();
                throw;
            }
            if (failure() && pending_.stepper && stride_.steps > 1) {
                // Again, so that it halts with the particles as they were just before.
                abandon();
                most = 1;
                continue;
            }
            commit();
            clock.ticks += stride_.steps;
            steps -= stride_.steps;
        }
    }

    void attempt(const Clock& clock) override {
        const Abandonment abandonment(plan_->abandoned);
        attempt(clock, 1);
    }

    void commit() override {
        const Strain strain = interactions_.strain();
        interactions_.end_step(!failure());
        if (pending_.was_halted || (failure() && !pending_.stepper)) return;
        if (pending_.stepper) state_.varying_evaluations += pending_.stepper->varying_evaluations();
        if (pending_.stepper && !failure()) pending_.stepper->store();
        if (!all_step_together() && !failure()) step_in_tiles();
        state_.time = stride_.end();
        state_.substeps_taken += static_cast<std::uint32_t>(stride_.steps * stride_.substeps);
        steps_since_sweep_ += stride_.steps;
        own_generators_.step_accepted();
        if (interactions_.remembers() && !failure()) calm_down(strain.speed);
    }

    void abandon() override {
        if (!pending_.was_halted) state_.failure.reset();
        state_.schedule = pending_.schedule;
        interactions_.end_step(false);
        if (std::exchange(plan_, pending_.plan) != plan_) interactions_.tune(plan_->outlook);
        if (slots() == pending_.count) return;
        resize(population_.particles, pending_.count);
        pad(population_.particles);
        note_change_from(state_.schedule.next_id());
    }

private:
    bool all_step_together() const { return plan_->steps_together() && !group_.exists(); }

    ParticleRange<T> whole(Particles<T>& particles) const {
        return {&particles, 0, particles.count, births_.count > 0, plan_->has_pins, may_hold_mortals_ || has_dead_};
    }

    /// Takes at most so many steps.
    void attempt(const Clock& clock, std::int64_t steps) {
        pending_.stepper.reset();
        pending_.schedule = state_.schedule;
        pending_.plan = plan_;
        pending_.was_halted = failure().has_value();
        pending_.count = slots();
        if (failure()) return;
        if (group_is_stale_) follow_group();
        steps = longest_stride(clock, steps);
        pending_.count = slots();
        begin_stride(clock, steps);
        if (failure() || !plan_->steps_together()) return;
        if (group_.exists()) {
            if (births_.count > 0 && group_.has_unborn(pending_.schedule))
                group_.copy_from(population_.particles, time());
            step_together(group_.particles, group_.interactions);
        } else {
            step_together(population_.particles, interactions_);
            while (hardens_for_another_try(clock)) step_together(population_.particles, interactions_);
        }
    }

    bool hardens_for_another_try(const Clock& clock) {
        const Strain strain = interactions_.strain();
        bool hardened = false;
        if (strain.is_too_much && !failure())
            guard_memory(clock.time(1), [&] { hardened = expect({.speed = strain.speed}); });
        if (!hardened) return false;
        interactions_.end_step(false);
        divide_stride(clock.dt);
        return true;
    }

    void follow_group() {
        group_is_stale_ = false;
        group_.follow(*plan_, state_.schedule);
        plan_of_tiles_ = group_.exists() ? std::make_shared<const Plan>(plan_->without_interactions()) : plan_;
    }

    /// Sweeps first, if that is due. A birth or death among coupled particles changes the forces of all of them, so it
    /// ends a stride.
    std::int64_t longest_stride(const Clock& clock, std::int64_t steps) {
        const double births = state_.schedule.births_per_step(*plan_, clock.time(), clock.dt);
        if (all_step_together()) {
            sweep();
            return may_hold_mortals_ || births > 0 || interactions_.remembers() ? 1 : steps;
        }
        // Sweeping a little early is cheaper than cutting a stride in two.
        const double wanted = std::min(births * static_cast<double>(steps), birth_allowance() / 4);
        if (static_cast<double>(born_since_sweep_) + std::max(births, wanted) > birth_allowance() ||
            steps_since_sweep_ >= 256)
            sweep();
        if (group_.exists()) {
            group_.copy_from(population_.particles, time());
            if (plan_->kills || has_mortals(group_.particles) || (births > 0 && group_.has_unborn(state_.schedule)))
                return 1;
        }
        const double affordable = (birth_allowance() - static_cast<double>(born_since_sweep_)) / births;
        return births > 0 ? static_cast<std::int64_t>(std::clamp(affordable, 1.0, static_cast<double>(steps))) : steps;
    }

    /// Until the next sweep. The dead may then take an eighth as much room as the living, which keeps a particle in
    /// float under 64 bytes.
    double birth_allowance() const { return std::max(256.0, static_cast<double>(survivors_) / 8); }

    /// Lays out the next steps, and makes their births.
    void begin_stride(const Clock& clock, std::int64_t steps) {
        count_steps_of(clock.dt);
        stride_.steps = steps;
        for (std::int64_t step = 0; step <= steps; ++step) stride_.times[step] = clock.time(step);
        stride_.slack = birth_slack * clock.dt;
        stride_.first_salt = state_.substeps_taken;
        state_.schedule.schedule(*plan_, clock, steps, births_);
        own_generators_.add_births(*plan_, clock, state_.schedule, births_);
        stride_.first_young = births_.count > 0 ? slots() : std::numeric_limits<std::size_t>::max();
        guard_memory(clock.time(1), [this] { add_births(); });
        divide_stride(clock.dt);
        born_since_sweep_ += births_.count;
        if (std::exchange(state_.energy_is_stale, false)) forget_energies(population_.particles);
    }

    void divide_stride(double dt) {
        stride_.substeps = plan_->substeps;
        stride_.h = dt / static_cast<double>(plan_->substeps);
    }

    void add_births() {
        if (births_.count == 0) return;
        population_.add(births_, *plan_, threads_);
        note_change_from(births_.first_id);
        may_hold_mortals_ |= std::ranges::any_of(births_.runs, &BirthRun::is_given_mortal);
        expect_of(slots() - births_.count);
    }

    /// Hardens the forces for the particles from this index on, if need be. It looks at all, so the dead must be gone.
    void expect_of(std::size_t first) {
        if (!plan_->traits.meets) return;
        const ParticleView all(population_.particles, time());
        guard_memory(time(), [&] { expect(outlook_of(all, first, plan_->system(), arguments_)); });
    }

    void expect_of_all() {
        if (plan_->traits.meets) sweep();
        expect_of(0);
    }

    void step_together(Particles<T>& particles, Interactions& interactions) {
        if (particles.count == 0) return;
        const auto prepare = [&] {
            interactions.attach({particles, time()}, state_.schedule.first_ids());
            workspace_.reset(particles.count);
            pending_.stepper.emplace(*plan_, arguments_, interactions, workspace_, threads_);
        };
        guard_memory(stride_.times[1], std::cref(prepare));  // by reference, it allocates nothing
        if (failure()) return;
        const FlushSubnormals flush;
        const auto step = [&] { halt_at(take_stride(*pending_.stepper, stride_, whole(particles))); };
        guard_memory(stride_.times[1], std::cref(step));
    }

    void step_in_tiles() {
        Particles<T>& all = population_.particles;
        const Abandonment abandonment(plan_->abandoned);
        const auto pinned = group_.pin_in(all);
        try {
            halt_at(step_tiles(*plan_of_tiles_, arguments_, stride_, whole(all), group_, threads_,
                               state_.varying_evaluations));
        } catch (const Abandoned&) {
            halt_at(Failure{0, time(), {}, "it was stopped in the middle of a step"});
            throw;
        }
    }

    void halt_at(std::optional<Failure> failure) {
        if (failure) failure->system = plan_->index;
        state_.failure = std::move(failure);
    }

    void sweep() {
        if (steps_since_sweep_ == 0 && !has_dead_) return;
        if (std::exchange(has_dead_, false) || may_hold_mortals_) {
            const std::size_t before = slots();
            const std::size_t first_dead = population_.sweep(time(), threads_);
            if (slots() != before) note_change_from(first_dead == 0 ? 0 : population_.particles.id[first_dead - 1] + 1);
        }
        survivors_ = slots();
        born_since_sweep_ = 0;
        steps_since_sweep_ = 0;
    }

    /// After births or deaths. Coupled particles keep only their total energy, which has then changed.
    void note_change_from(std::uint64_t id) {
        interactions_.note_change_from(id);
        state_.energy_is_stale |= plan_->traits.coupled;
    }

    void load(AnyParticles particles) override {
        population_.particles = in_precision<T>(std::move(particles));
        may_hold_mortals_ = has_dead_ = has_mortals(population_.particles);
        survivors_ = slots();
        counted_time_ = population_.time_lived(time());
    }

    void rearrange(const std::vector<int>& new_indices, const Plan* before) override {
        Particles<T>& particles = population_.particles;
        const bool renumbered = renumbers(new_indices, before);
        if (renumbered) population_.renumber(new_indices, time());
        if (particles.optional != plan_->optional) use_optional_columns(particles, plan_->optional);
        if (before != nullptr && before->held && before->held != plan_->held) {
            const std::size_t i = particles.find(*before->held);
            if (i < particles.count && (particles.style[i] & style_pinned) != 0)
                particles.velocity.data().set(i, Vec3(0));
        }
        population_.impose_mass_and_size(plan_->system(), 0, particles.count);
        may_hold_mortals_ |= plan_->mortal;
        if (renumbered || births_.count > 0) {
            interactions_.note_change_from(0);
            group_.interactions.note_change_from(0);
            has_dead_ |= renumbered;
            sweep();  // to make room
            add_births();
            survivors_ = slots();
            has_dead_ = plan_->mortal;  // a random lifespan may be 0
        }
        if (before != nullptr && !before->traits.meets) expect_of_all();
        // So that a lack of memory for them refuses the edit.
        follow_group();
        if (!group_.exists()) interactions();
    }

    void add_emitted() override {
        if (plan_->traits.meets) sweep();
        add_births();
        survivors_ += births_.count;
        group_is_stale_ |= plan_->traits.coupled;
    }

    void change(const std::variant<command::Kill, command::Set>& command) override {
        std::visit([&](const auto& one) { carry_out(one, population_.particles, time()); }, command);
        has_dead_ |= std::holds_alternative<command::Kill>(command);
        if (std::holds_alternative<command::Set>(command)) expect_of_all();
    }

    double uncounted_steps() const override {
        return counting_dt_ > 0 ? (population_.time_lived(time()) - counted_time_) / counting_dt_ : 0;
    }

    /// Steps are reckoned from the time lived, which takes a pass over the particles only when their length changes.
    void count_steps_of(double dt) {
        if (counting_dt_ > 0 && counting_dt_ != dt) {
            const double lived = population_.time_lived(time());
            state_.particle_steps += (lived - counted_time_) / counting_dt_;
            counted_time_ = lived;
        }
        counting_dt_ = dt;
    }

    /// A stride between attempt() and commit(). A copy starts empty.
    struct Pending {
        Pending() = default;
        Pending(const Pending& /*other*/) {}
        Pending& operator=(const Pending&) = delete;
        ~Pending() = default;

        std::optional<Stepper<T>> stepper;
        BirthSchedule schedule;
        std::shared_ptr<const Plan> plan;
        std::size_t count = 0;
        bool was_halted = false;
    };

    Population<T> population_;
    CoupledGroup<T> group_;
    bool group_is_stale_ = false;
    std::shared_ptr<const Plan> plan_of_tiles_;
    Stride stride_;
    Pending pending_;
    Workspace<T> workspace_;

    double counted_time_ = 0;    ///< The part of the time lived that the state's `particle_steps` holds.
    double counting_dt_ = 0;     ///< The length of the steps since then; 0 before the first.
    std::size_t survivors_ = 0;  ///< Of the last sweep.
    std::size_t born_since_sweep_ = 0;
    std::int64_t steps_since_sweep_ = 0;
    bool may_hold_mortals_ = false;  ///< Even after an edit has made all new particles immortal.
    bool has_dead_ = false;          ///< That no step has made.
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(bool in_float, int threads) {
    if (in_float) return std::make_unique<CpuEngine<float>>(threads);
    return std::make_unique<CpuEngine<double>>(threads);
}

}  // namespace motes
