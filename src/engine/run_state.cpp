#include "engine/run_state.hpp"

#include <fmt/format.h>

#include <cmath>

#include "platform/parallel.hpp"

/// Stepping. What changes a run between steps is in commands.cpp.
namespace motes {
namespace {

/// Times this near `end` count as `end`: a sliver of a step, or of the whole run if that is shorter, and rounding.
double slack_at(double end, double dt) { return birth_slack * std::clamp(end, 0.0, dt) + 1e-15 * std::abs(end); }

bool needs_attempts(const std::unique_ptr<Engine>& engine) { return engine->plan().needs_attempts; }

}  // namespace

RunState::RunState(std::shared_ptr<const Scene> scene, SimulationOptions options)
    : options_(std::move(options)), clock_(0, scene->keys().dt) {
    options_.threads = thread_count(options_.threads);
    carry_out(command::Edit{std::move(scene)});
}

RunState::RunState(std::shared_ptr<const Scene> scene, SimulationOptions options, Archive& archive)
    : scene_(std::move(scene)), options_(std::move(options)), clock_(0, scene_->keys().dt) {
    options_.threads = thread_count(options_.threads);
    scene_->validate();
    restore(archive);
    configure(scene_);
}

RunState::RunState(const RunState& other)
    : scene_(other.scene_),
      options_(other.options_),
      clock_(other.clock_),
      steps_(other.steps_),
      pointer_(other.pointer_),
      grab_(other.grab_) {
    for (const auto& engine : other.engines_) {
        engine->settle();
        engines_.push_back(engine->clone());
    }
}

Engine& RunState::engine(std::size_t system) const {
    if (system >= engines_.size())
        throw InputError(fmt::format("there is no system {}: the scene has {}", system, engines_.size()), "system");
    return *engines_[system];
}

/// Systems that call a user's code go first, a step at a time, so that an exception leaves all at the same step.
void RunState::advance(const Clock& clock, std::int64_t count) {
    std::int64_t done = std::ranges::any_of(engines_, needs_attempts) ? 0 : count;
    std::exception_ptr error;
    for (Clock now = clock; done < count && !error; ++now.ticks) {
        std::size_t attempted = 0;
        try {
            while (attempted < engines_.size()) {
                if (const auto& engine = engines_[attempted++]; needs_attempts(engine)) engine->attempt(now);
            }
            ++done;
        } catch (...) {
            error = std::current_exception();
        }
        for (std::size_t i = 0; i < attempted; ++i) {
            if (needs_attempts(engines_[i])) error ? engines_[i]->abandon() : engines_[i]->commit();
        }
    }
    if (done > 0) {
        advance_independent(clock, done);
        clock_ = clock;
        clock_.ticks += done;
        steps_ += done;
    }
    if (error) std::rethrow_exception(error);
}

void RunState::advance_independent(const Clock& clock, std::int64_t count) {
    // Small systems share the threads among them; a large one takes them all.
    const auto is_small = [](const Engine& engine) { return !engine.on_gpu() && engine.slots() < 8192; };
    const auto advance_if = [&](std::size_t i, bool small) {
        if (needs_attempts(engines_[i]) || small_[i] != small) return;
        engines_[i]->advance(clock, count);
        if (!rescue(engines_[i])) return;
        Engine& heir = *engines_[i];
        heir.configure(std::make_shared<const Plan>(heir.plan()), heir.time());
        steer(heir);
        const std::int64_t done = std::llround((heir.time() - clock.time()) / clock.dt);
        Clock rest = clock;
        rest.ticks += done;
        heir.advance(rest, count - done);
    };
    small_.resize(engines_.size());
    for (std::size_t i = 0; i < engines_.size(); ++i) small_[i] = is_small(*engines_[i]);
    const auto small_count = std::count(small_.begin(), small_.end(), true);
    parallel_for(engines_.size(), small_count >= 8 ? options_.threads : 1, [&](std::size_t i) { advance_if(i, true); });
    for (std::size_t i = 0; i < engines_.size(); ++i) advance_if(i, false);
}

/// Moves a system to the CPU if its device has failed it, unless the back end insists. configure() must then follow.
bool RunState::rescue(std::unique_ptr<Engine>& engine) const {
    const std::optional<Failure>& failure = engine->failure();
    if (!failure || !engine->can_resume() || !options_.backend->gives_up(*failure)) return false;
    std::unique_ptr<Engine> on_cpu = make_cpu_engine(true, options_.threads);
    on_cpu->take_over(*engine);
    engine->release();
    engine = std::move(on_cpu);
    return true;
}

std::int64_t RunState::steps_before(double end) const {
    const double steps = (end - time()) / clock_.dt + slack_at(end, clock_.dt) / clock_.dt;
    return static_cast<std::int64_t>(std::clamp(std::floor(steps), 0.0, 1e18));
}

bool RunState::needs_short_step(double end) const {
    return end - clock_.time(steps_before(end)) > slack_at(end, clock_.dt);
}

bool RunState::rounds_to(double end) const {
    return time() != end && time() - end < 1e-6 * std::min(clock_.dt, time()) && !needs_short_step(end);
}

void RunState::carry_out(const command::EndAt& end) {
    const double dt = clock_.dt;
    if (needs_short_step(end.time)) advance({time(), end.time - time()}, 1);
    clock_ = {end.time, dt};
}

}  // namespace motes
