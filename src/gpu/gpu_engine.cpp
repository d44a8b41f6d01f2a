#include <cmath>
#include <numeric>

#include "engine/given_particles.hpp"
#include "generators/temperature.hpp"
#include "gpu/block_store.hpp"
#include "gpu/launcher.hpp"
#include "particles/life.hpp"
#include "particles/storage.hpp"
#include "platform/abandonment.hpp"

namespace motes {
namespace {

constexpr const char* too_long_for_a_shader =
    "its contacts take longer than the GPU allows one step; shorten the step, or use the CPU back end";

/// Slots are reused in no fixed order, but a particle's values depend only on its id, so every result repeats.
/// Each change first gets all that it needs of the device, so that after a refusal the CPU can make it instead.
class GpuEngine final : public Engine {
public:
    GpuEngine(std::shared_ptr<GpuBackend> backend, int threads)
        : Engine(threads), backend_(std::move(backend)), store_(backend_) {}
    GpuEngine(const GpuEngine& other)
        : Engine(other),
          backend_(other.backend_),
          store_(other.store_),
          step_source_(other.step_source_),
          birth_sources_(other.birth_sources_),
          mortal_(other.mortal_) {}
    ~GpuEngine() override { while_destroyed_.emplace(backend_->context); }

    std::unique_ptr<Engine> clone() const override {
        const gl::Current current(backend_->context);
        return std::make_unique<GpuEngine>(*this);
    }
    bool on_gpu() const override { return true; }
    BlockStore& store() { return store_; }
    std::size_t slots() const override { return store_.slots(); }
    std::size_t count() override { return store_.count(); }
    std::size_t bytes() override { return store_.bytes(); }

    void release() override {
        const gl::Current current(backend_->context);
        settle();
        store_.clear(store_.layout());
        resumption_.reset();
        state_.failure = {plan_ ? plan_->index : 0, time(), {}, "it made room for a run that could not start", true};
    }

    void advance(const Clock& start, std::int64_t steps) override {
        const gl::Current current(backend_->context);
        const Abandonment abandonment(plan_->abandoned);
        settle();
        for (Clock clock = start; steps > 0 && !failure();) {
            // Slots that die in a launch are free only after it, so its births are kept to a small share of the whole.
            const double births = state_.schedule.births_per_step(*plan_, clock.time(), clock.dt);
            const double affordable = std::max(4096.0, static_cast<double>(count()) / 32) / births;
            const std::size_t most = std::min({static_cast<std::size_t>(steps), Launch::most_steps,
                                               launcher_.most_substeps(slots()) / plan_->substeps});
            const auto stride =
                static_cast<std::int64_t>(std::max(std::min(affordable, static_cast<double>(most)), 1.0));
            take_steps(clock, stride);
            clock.ticks += stride;
            steps -= stride;
            if (steps > 0 || !backend_->reads_late) settle();
        }
        if (failure()) return;
        guard_memory(time(), [&] { backend_->reads_late ? store_.prefetch(state_.time) : store_.forget_samples(); });
    }

    void settle() override {
        const std::optional<Launch>& pending = launcher_.pending();
        if (!pending) return;
        const gl::Current current(backend_->context);
        guard_memory(time(), [&, clock = pending->clock] {
            const Launcher::Outcome outcome = launcher_.finish(*backend_, store_.blocks());
            state_.particle_steps -= outcome.steps_after_death;
            if (outcome.repeated) store_.note_change();
            if (!outcome.failure) return;
            const auto [step, low_id] = *outcome.failure;
            const std::uint64_t next_id = state_.schedule.next_id();
            state_.failure = {plan_->index, clock.time(step + 1),
                              next_id - static_cast<std::uint32_t>(next_id - low_id),
                              outcome.out_of_passes ? too_long_for_a_shader : not_finite};
        });
    }

    ParticleView select(const Selection& selection) override {
        const gl::Current current(backend_->context);
        if (const auto last = backend_->reads_late ? store_.last_of(selection) : std::nullopt) return *last;
        settle();
        return store_.select(selection, time());
    }

    void for_each_piece(const std::function<void(const ParticleView&)>& visit) override {
        const gl::Current current(backend_->context);
        settle();
        store_.for_each_piece([&](const Particles<float>& piece) { visit({piece, time()}); });
    }

private:
    /// The steps of the launch from `clock` that its newborn missed.
    double steps_before_birth(const Clock& clock) const {
        double steps = 0;
        for (const BirthRun& run : births_.runs) {
            const double mean_birth = (run.birth(0) + run.birth(run.count - 1)) / 2;
            steps += static_cast<double>(run.count) * (mean_birth - clock.time()) / clock.dt;
        }
        return steps;
    }

    std::size_t expected_population() const {
        return static_cast<std::size_t>(1.03 * BirthSchedule::steady_population(plan_->system(), 0));
    }

    ShaderSource step_source_at(const Clock& clock) const {
        const bool young = state_.schedule.births_per_step(*plan_, clock.time(), clock.dt) > 0;
        return {Launcher::defines(mortal_, young) + step_source_.preamble, step_source_.numbers};
    }

    ShaderSource birth_source_of(const BirthRun& run) const {
        const ShaderSource& source = birth_sources_[run.generator];
        return {(ranks_.empty() ? "" : "#define RANKED\n") + source.preamble, source.numbers};
    }

    void take_steps(const Clock& clock, std::int64_t steps) {
        resumption_ = {plan_, state_.schedule};
        state_.schedule.schedule(*plan_, clock, steps, births_);
        guard_memory(clock.time(1), [&] {
            prepare(clock);
            give_birth();
            state_.particle_steps +=
                static_cast<double>(steps) * static_cast<double>(count()) - steps_before_birth(clock);
            for (std::size_t first = 0, end = 0; first < plan_->substeps; first = end) {
                settle();
                if (failure()) break;
                if (first > 0 && backend_->during_long_step) backend_->during_long_step();
                stop_if_abandoned();
                end = steps > 1 ? plan_->substeps : std::min(first + launcher_.most_substeps(slots()), plan_->substeps);
                launch(clock, steps, first, end);
            }
            state_.time = clock.time(steps);
            state_.substeps_taken += static_cast<std::uint32_t>(steps * plan_->substeps);
        });
    }

    void launch(const Clock& clock, std::int64_t steps, std::size_t first_substep, std::size_t end_substep) {
        launcher_.start(*backend_, store_.blocks(),
                        {plan_, step_source_at(clock), clock, steps, first_substep, end_substep, state_.substeps_taken,
                         std::exchange(state_.energy_is_stale, false)});
        store_.note_change();
    }

    /// Gets the programs and the room for `births_` and the steps from `clock`. There is no way back after this.
    void prepare(const Clock& clock) {
        require_memory(births_.count, 0);
        const std::span<const std::uint32_t> order = births_.order();
        ranks_.resize(order.size());
        for (std::uint32_t rank = 0; rank < order.size(); ++rank) ranks_[order[rank]] = rank;
        bool has_listed = false;
        for (const BirthRun& run : births_.runs) {
            const bool listed = is_listed(run, plan_->system());
            if (!listed) backend_->use("birth.comp", birth_source_of(run));
            has_listed |= listed;
        }
        backend_->use("step.comp", step_source_at(clock));
        store_.make_room((has_listed ? slots() : count()) + births_.count, expected_population());
        rank_buffer_.reserve(ranks_.size() * sizeof(std::uint32_t));
        resumption_.reset();
    }

    void load(AnyParticles any) override {
        const gl::Current current(backend_->context);
        Particles<float> particles = in_precision<float>(std::move(any));
        use_optional_columns(particles, plan_->optional);
        mortal_ = plan_->mortal || has_mortals(particles);
        store_.load(std::move(particles), expected_population(), threads_);
    }

    /// Takes the particles to the CPU and back, less those that `edit` kills.
    void reload(const std::function<void(Particles<float>&)>& edit) {
        Particles<float> all;
        particles().visit([&](const auto& from) { gather(all, from, from.count, std::identity{}); });
        edit(all);
        std::vector<std::size_t> living;
        for (std::size_t i = 0; i < all.count; ++i) {
            if (is_alive(std::max(time() - all.birth[i], 0.0), all.lifespan[i])) living.push_back(i);
        }
        Particles<float> kept;
        gather(kept, all, living.size(), [&](std::size_t i) { return living[i]; });
        load(std::move(kept));
    }

    void change(const std::variant<command::Kill, command::Set>& command) override {
        settle();
        const auto edit = [&](Particles<float>& all) {
            std::visit([&](const auto& one) { carry_out(one, all, time()); }, command);
        };
        guard_memory(time(), [&] { reload(edit); });
    }

    void add_emitted() override {
        const gl::Current current(backend_->context);
        // They go into slots that have never been used, so those of the dead are won back now and then.
        if (slots() > 2 * count() + 4096) reload([](Particles<float>& /*all*/) {});
        mortal_ |= std::ranges::any_of(births_.runs, &BirthRun::is_given_mortal);
        prepare({time(), plan_->dt});
        give_birth();
    }

    void arguments_changed() override { step_source_ = step_source(*plan_, arguments_); }

    void rearrange(const std::vector<int>& new_indices, const Plan* before) override {
        const gl::Current current(backend_->context);
        if (std::ranges::count(new_indices, BirthSchedule::removed) == std::ssize(new_indices) || slots() == 0)
            store_.clear({plan_->optional});
        if (store_.layout().optional != plan_->optional) reload([](Particles<float>& /*all*/) {});
        arguments_changed();
        birth_sources_.clear();
        for (const Generator& generator : plan_->system().generators)
            birth_sources_.push_back(generator.is_body() ? ShaderSource{} : birth_source(generator, plan_->optional));
        const bool renumbered = renumbers(new_indices, before);
        mortal_ |= plan_->mortal || renumbered;

        const Clock now(time(), plan_->dt);
        if (renumbered) backend_->programs.use("renumber.comp", store_.layout().defines());
        prepare(now);
        if (renumbered) renumber(new_indices);
        give_birth();
        if (mortal_ && (renumbered || births_.count > 0)) launch(now, 0, 0, 0);
        settle();
    }

    void renumber(const std::vector<int>& new_indices) {
        const gl::Program& program = backend_->programs.use("renumber.comp", store_.layout().defines());
        program.set("new_indices", std::span(new_indices));
        for (const auto& block : store_.blocks()) {
            block->bind(program);
            program.run(block->used);
        }
    }

    void give_birth() {
        for (std::size_t done = 0; const BirthRun& run : births_.runs) {
            if (is_listed(run, plan_->system())) {
                upload(run, births_.first_id + done);
            } else {
                give_birth(run, births_.first_id + (ranks_.empty() ? done : 0),
                           std::span(ranks_).subspan(ranks_.empty() ? 0 : done));
            }
            done += run.count;
        }
    }

    void upload(const BirthRun& run, std::uint64_t first_id) {
        Particles<float> particles;
        particles.optional = plan_->optional;
        resize(particles, run.count);
        place_listed(particles, 0, plan_->system(), run, threads_);
        warm(particles, 0, plan_->system(), run, threads_);
        std::iota(particles.id.begin(), particles.id.end(), first_id);
        start_optional_columns(particles, particles.optional, 0);
        store_.append({particles, time()}, threads_);
    }

    /// Ids count on from `first_id`, or by `ranks` where the births of several generators interleave.
    void give_birth(const BirthRun& run, std::uint64_t first_id, std::span<const std::uint32_t> ranks) {
        const gl::Program& program = backend_->use("birth.comp", birth_source_of(run));
        program.set("stream", run.stream);
        program.set("generator", run.generator);
        program.set("course_dt", run.course_dt);
        std::size_t done = 0;
        for (const auto& block : store_.blocks()) {
            const std::size_t reused = std::min(run.count - done, block->free);
            const std::size_t count = reused + std::min(run.count - done - reused, block->capacity - block->used);
            if (count == 0) continue;
            if (!ranks.empty()) {
                rank_buffer_.assign(ranks.subspan(done, count));
                rank_buffer_.bind_storage(1);
            }
            block->bind(program);
            program.set("first_serial", static_cast<unsigned>(run.first_serial + done));
            program.set("first_id", split_id(first_id + (ranks.empty() ? done : 0)));
            program.set("schedule", glm::dvec3(run.origin, run.first_offset + static_cast<double>(done), 1 / run.rate));
            program.set("free_count", static_cast<unsigned>(block->free));
            program.set("first_fresh", static_cast<unsigned>(block->used));
            program.run(count);
            block->free -= reused;
            block->used += count - reused;
            done += count;
        }
        store_.note_change();
    }

    std::shared_ptr<GpuBackend> backend_;
    std::optional<gl::Current> while_destroyed_;  ///< Outlasts the members below.
    BlockStore store_;
    Launcher launcher_;
    ShaderSource step_source_;
    std::vector<ShaderSource> birth_sources_;
    bool mortal_ = false;
    std::vector<std::uint32_t> ranks_;  ///< Of `births_` in order of birth; empty if they stand in that order.
    gl::Buffer rank_buffer_;
};

}  // namespace

std::unique_ptr<Engine> GpuBackend::make_engine(int threads) {
    const gl::Current current(context);
    return std::make_unique<GpuEngine>(shared_from_this(), threads);
}

BlockStore& store_of(Engine& engine) { return dynamic_cast<GpuEngine&>(engine).store(); }

}  // namespace motes
