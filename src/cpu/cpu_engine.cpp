#include <unistd.h>

#include <cmath>
#include <mutex>

#include "cpu/population.hpp"
#include "cpu/stepper.hpp"
#include "particles/storage.hpp"
#include "platform/subnormals.hpp"

namespace motes {
namespace {

constexpr std::int64_t longest_batch = 64;

/// The steps that each tile takes before the next tile is loaded.
struct Batch {
    std::int64_t steps = 0;
    std::array<double, longest_batch + 1> times{};
    double h = 0;
    double slack = 0;
    std::size_t first_young = 0;  ///< The index of the first particle born in these steps.
};

template <class T>
class CpuEngine final : public Engine {
public:
    using Engine::Engine;
    using Clock = Simulation::Clock;

    std::unique_ptr<Engine> clone() const override { return std::make_unique<CpuEngine>(*this); }
    std::size_t count() override { return particles().size(); }
    std::size_t slots() const override { return population_.particles.count; }
    std::size_t bytes() override { return slots() * bytes_per_particle(population_.particles); }

    ParticleView select(const Selection& selection) override {
        sweep();
        return {population_.select(selection), time_};
    }

    void advance(const Clock& start, std::int64_t steps) override {
        const Abandonment abandonment(plan_->abandoned);
        try {
            plan_->traits.coupled ? advance_coupled(start, steps) : advance_tiles(start, steps);
        } catch (const Abandoned&) {
            // Tiles are stored one by one, but a coupled system only when its step is complete.
            if (plan_->traits.coupled) {
                abandon();
            } else {
                failure_ = {plan_->index, time_, {}, "it was stopped in the middle of a step"};
            }
            throw;
        }
    }

    void attempt(const Clock& clock) override {
        const Abandonment abandonment(plan_->abandoned);
        attempt(clock, 1);
    }

    void commit() override {
        if (pending_.was_halted) return;
        if (pending_.stepper) varying_evaluations_ += pending_.stepper->varying_evaluations();
        if (pending_.stepper && !failure_) pending_.stepper->store();
        complete();
        sweep();
    }

    void abandon() override {
        if (!pending_.was_halted) failure_.reset();
        schedule_ = pending_.schedule;
        if (slots() == pending_.count) return;
        resize(population_.particles, pending_.count);
        pad(population_.particles);
        follow_population(0);
    }

private:
    /// A tile stays in the L1 cache through all the steps of a batch. The births of a batch are made first.
    void advance_tiles(const Clock& start, std::int64_t steps) {
        for (Clock clock = start; steps > 0 && !failure_;) {
            const double births = schedule_.births_per_step(*plan_, clock.time(), clock.dt);
            // Sweeping a little early is cheaper than cutting a batch in two.
            const double wanted =
                std::min(births * static_cast<double>(std::min(steps, longest_batch)), birth_allowance() / 4);
            if (static_cast<double>(born_since_sweep_) + std::max(births, wanted) > birth_allowance() ||
                steps_since_sweep_ >= 256)
                sweep();
            const double affordable = (birth_allowance() - static_cast<double>(born_since_sweep_)) / births;
            const auto batch = static_cast<std::int64_t>(
                std::clamp<double>(affordable, 1, static_cast<double>(std::min(steps, longest_batch))));
            begin_batch(clock, batch);
            if (failure_) return;
            step_tiles();
            complete();
            clock.ticks += batch;
            steps -= batch;
        }
    }

    /// A birth or death changes every particle's forces, so only a system that has neither takes steps in batches.
    void advance_coupled(Clock clock, std::int64_t steps) {
        const bool steady = !may_hold_mortals_ && schedule_.births_per_step(*plan_, clock.time(), clock.dt) == 0;
        for (std::int64_t most = steady ? longest_batch : 1; steps > 0 && !failure_;) {
            const std::int64_t batch = std::min(steps, most);
            attempt(clock, batch);
            if (failure_ && batch > 1) {
                // Again, so that it halts with the particles as they were just before.
                abandon();
                most = 1;
                continue;
            }
            commit();
            clock.ticks += batch;
            steps -= batch;
        }
    }

    void attempt(const Clock& clock, std::int64_t steps) {
        pending_.stepper.reset();
        pending_.schedule = schedule_;
        pending_.was_halted = failure_.has_value();
        pending_.count = slots();
        if (failure_) return;
        begin_batch(clock, steps);
        if (births_.count > 0) follow_population(births_.first_id);
        if (failure_ || slots() == 0) return;
        guard_memory(clock.time(1), [&] {
            workspace_.reset(slots());
            pending_.stepper.emplace(*plan_, terms_, interactions_, workspace_, threads_);
        });
        if (failure_) return;
        const FlushSubnormals flush;
        failure_ = run(*pending_.stepper, 0, slots(), steps == 1);
    }

    void load(const ParticleView& view) override {
        view.visit([&](const auto& from) { gather(population_.particles, from, from.count, std::identity{}); });
        may_hold_mortals_ = true;
        counted_time_ = population_.time_lived(time_);
    }

    double uncounted_steps() const override {
        return counting_dt_ > 0 ? (population_.time_lived(time_) - counted_time_) / counting_dt_ : 0;
    }

    /// Steps are reckoned from the time lived, which takes a pass over the particles only when their length changes.
    void count_steps_of(double dt) {
        if (counting_dt_ > 0 && counting_dt_ != dt) {
            const double lived = population_.time_lived(time_);
            particle_steps_ += (lived - counted_time_) / counting_dt_;
            counted_time_ = lived;
        }
        counting_dt_ = dt;
    }

    void rearrange(const std::vector<int>& new_indices, const Plan* before) override {
        Particles<T>& particles = population_.particles;
        bool renumbered = false;
        for (std::size_t i = 0; i < new_indices.size(); ++i) renumbered |= new_indices[i] != static_cast<int>(i);
        if (renumbered) population_.renumber(new_indices, time_);
        if (renumbered || may_hold_mortals_) population_.sweep(time_, threads_);
        use_optional_columns(particles, plan_->optional);
        forget_energies(particles);
        if (renumbered || births_.count > 0 || particles.count != survivors_) interactions_.note_change_from(0);
        if (before != nullptr && before->held && before->held != plan_->held) {
            const std::size_t i = particles.find(*before->held);
            if (i < particles.count && (particles.style[i] & style_pinned) != 0)
                particles.velocity.data().set(i, Vec3(0));
        }
        population_.add(births_, *plan_, threads_);
        survivors_ = particles.count;
        steps_since_sweep_ = 1;
        update_whole_system();
        sweep();
    }

    /// Until the next sweep. The dead may then take an eighth as much room as the living, which keeps a particle in
    /// float under 64 bytes.
    double birth_allowance() const { return std::max(256.0, static_cast<double>(survivors_) / 8); }

    /// Lays out the next steps, and makes their births.
    void begin_batch(const Clock& clock, std::int64_t steps) {
        count_steps_of(clock.dt);
        batch_.steps = steps;
        for (std::int64_t step = 0; step <= steps; ++step) batch_.times[step] = clock.time(step);
        batch_.h = clock.dt / static_cast<double>(plan_->substeps);
        batch_.slack = birth_slack * clock.dt;
        const std::size_t first_young = slots();
        schedule_.schedule(*plan_, clock, steps, births_);
        guard_memory(clock.time(1), [this] { population_.add(births_, *plan_, threads_); });
        batch_.first_young = births_.count > 0 ? first_young : std::numeric_limits<std::size_t>::max();
        born_since_sweep_ += births_.count;
    }

    void complete() {
        time_ = batch_.times[batch_.steps];
        substeps_taken_ += static_cast<std::uint32_t>(batch_.steps * plan_->substeps);
        steps_since_sweep_ += batch_.steps;
    }

    void sweep() {
        if (steps_since_sweep_ == 0) return;
        if (may_hold_mortals_) {
            const std::size_t before = slots();
            const std::size_t first_dead = population_.sweep(time_, threads_);
            if (slots() != before)
                follow_population(first_dead == 0 ? 0 : population_.particles.id[first_dead - 1] + 1);
        }
        survivors_ = slots();
        born_since_sweep_ = 0;
        steps_since_sweep_ = 0;
    }

    /// Brings what depends on the whole system up to date, after births or deaths.
    void follow_population(std::uint64_t first_id) {
        const Abandonment postponed(Abandonment::none);  // it is part of committing a step, or of taking one back
        interactions_.note_change_from(first_id);
        update_whole_system();
    }

    void update_whole_system() {
        may_hold_mortals_ |= plan_->mortal;
        interactions_.attach({population_.particles, time_}, schedule_.first_ids());
        if (plan_->traits.coupled) start_optional_columns(population_.particles, {.energy = plan_->optional.energy}, 0);
    }

    Substep substep(std::int64_t step, std::size_t part) const {
        const double start = batch_.times[step];
        const double end =
            part + 1 == plan_->substeps ? batch_.times[step + 1] : start + static_cast<double>(part + 1) * batch_.h;
        return {start + static_cast<double>(part) * batch_.h, end, batch_.h, batch_.slack,
                static_cast<std::uint32_t>(substeps_taken_ + step * plan_->substeps + part)};
    }

    /// Takes the batch, and leaves the result in the stepper. Only a careful run checks each step, to name the one that
    /// fails.
    std::optional<Failure> run(Stepper<T>& stepper, std::size_t first, std::size_t count, bool careful) {
        stepper.load(population_.particles, first, count, first + count > batch_.first_young);
        const double eldest_birth = first >= batch_.first_young ? population_.particles.birth[first] : -forever;
        for (std::int64_t step = 0; step < batch_.steps; ++step) {
            const double end = batch_.times[step + 1];
            if (!plan_->traits.coupled && slots() > 16384) prefetch(first + count, count, step);
            if (step + 1 == batch_.steps && plan_->optional.previous) stepper.remember_position();
            if (step + 1 < batch_.steps && eldest_birth > end) continue;
            try {
                for (std::size_t part = 0; part < plan_->substeps; ++part) stepper.take(substep(step, part));
                if (careful) stepper.require_finite(end);
            } catch (const StepFailure& failure) {
                return Failure{plan_->index, end, failure.particle, failure.cause};
            }
        }
        if (careful || stepper.is_finite()) return {};
        return run(stepper, first, count, true);
    }

    /// A share of the next tile in each step, since the processor stalls on many requests at once. Unless it is
    /// inlined, GCC takes it to do nothing and drops the call.
    [[gnu::always_inline]] void prefetch(std::size_t first, std::size_t count, std::int64_t step) const {
        const std::size_t end = std::min(first + count, slots());
        for (std::size_t i = first + step * block_size<T>; i < end; i += batch_.steps * block_size<T>) {
            for (std::size_t axis = 0; axis < 3; ++axis) {
                __builtin_prefetch(&population_.particles.position[axis][i], 1, 2);
                __builtin_prefetch(&population_.particles.velocity[axis][i], 1, 2);
            }
        }
    }

    /// The most particles whose working columns fit in the L1 cache. No result depends on it.
    std::size_t tile_size() const {
        static const std::size_t cache_bytes = std::max(sysconf(_SC_LEVEL1_DCACHE_SIZE), 32768L);
        const std::size_t stages = std::max<std::size_t>(plan_->tableau.stages.size(), 1);
        const std::size_t columns =
            8 + 3 * stages + (plan_->traits.reads_velocity || !plan_->colliders.empty() ? 6 : 0);
        const bool typed =
            std::ranges::any_of(terms_, [](const PreparedForce& term) { return term.force->type() == "formula"; });
        const std::size_t step = (typed ? formula_width : 4) * block_size<T>;
        return std::clamp(cache_bytes * 7 / 8 / (columns * sizeof(T)) / step * step, step, max_tile_size);
    }

    void step_stripe(Stepper<T>& stepper, std::size_t first, std::size_t end, std::size_t tile, std::mutex& guard) {
        for (; first < end; first += tile) {
            const auto failure = run(stepper, first, std::min(tile, end - first), false);
            if (!failure) {
                stepper.store();
                continue;
            }
            const std::lock_guard lock(guard);
            if (!failure_ || std::tie(failure->time, failure->particle) < std::tie(failure_->time, failure_->particle))
                failure_ = failure;
        }
    }

    void step_tiles() {
        const std::size_t tile = tile_size();
        const std::size_t total = padded<T>(slots());
        const std::size_t tiles = (total + tile - 1) / tile;
        const std::size_t work =
            total * batch_.steps * plan_->substeps * std::max<std::size_t>(plan_->tableau.stages.size(), 1);
        const std::size_t tasks = std::min(tiles, std::clamp<std::size_t>(work / 8192, 1, threads_));
        // Particles of one age do the same things, such as meeting the floor, so each thread takes stripes of all ages.
        const std::size_t stripe =
            std::min(padded<T>((total + tasks - 1) / std::max<std::size_t>(tasks, 1)), 32 * tile);
        std::mutex guard;
        parallel_for(tasks, threads_, [&](std::size_t task) {
            const FlushSubnormals flush;
            thread_local Workspace<T> workspace;
            workspace.reset(max_tile_size);
            Stepper<T> stepper(*plan_, terms_, interactions_, workspace, 1);
            for (std::size_t first = task * stripe; first < total; first += tasks * stripe) {
                step_stripe(stepper, first, std::min(first + stripe, total), tile, guard);
            }
            const std::lock_guard lock(guard);
            varying_evaluations_ += stepper.varying_evaluations();
        });
    }

    /// A coupled step between attempt() and commit(). A copy starts empty.
    struct Pending {
        Pending() = default;
        Pending(const Pending& /*other*/) {}
        Pending& operator=(const Pending&) = delete;
        ~Pending() = default;

        std::optional<Stepper<T>> stepper;
        BirthSchedule schedule;
        std::size_t count = 0;
        bool was_halted = false;
    };

    Population<T> population_;
    Batch batch_;
    double counted_time_ = 0;    ///< The part of the time lived that `particle_steps_` holds.
    double counting_dt_ = 0;     ///< The length of the steps since then; 0 before the first.
    std::size_t survivors_ = 0;  ///< Of the last sweep.
    std::size_t born_since_sweep_ = 0;
    std::int64_t steps_since_sweep_ = 0;
    bool may_hold_mortals_ = false;  ///< Even after an edit has made all new particles immortal.
    Workspace<T> workspace_;
    Pending pending_;
};

}  // namespace

std::unique_ptr<Engine> make_cpu_engine(bool in_float, int threads) {
    if (in_float) return std::make_unique<CpuEngine<float>>(threads);
    return std::make_unique<CpuEngine<double>>(threads);
}

}  // namespace motes
