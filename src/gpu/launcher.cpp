#include "gpu/launcher.hpp"

#include <fmt/format.h>

namespace motes {
namespace {

constexpr std::uint32_t nobody = 0xffffffffU;
constexpr int ticks_in_a_step = 4096;
// Places in the counters of step.comp.
constexpr std::size_t dead_ticks = Launch::most_steps;
constexpr std::size_t any_unfinished = dead_ticks + 2;
constexpr std::size_t echo = any_unfinished + 1;
constexpr std::size_t free_counts = echo + 1;

/// The uniform block of step.comp.
struct Arguments {
    std::array<glm::vec4, Launch::most_steps + 1> times;
    float step_length;
    std::uint32_t substeps, first_substep, end_substep, steps, first_step, end_step, only_unfinished, first_salt, held,
        energy_is_stale, two;
};

Arguments arguments_of(const Launch& launch, std::int64_t first_step, std::int64_t end_step, bool only_unfinished) {
    const auto word = [](auto value) { return static_cast<std::uint32_t>(value); };
    const Plan& plan = *launch.plan;
    Arguments arguments{.times = {},
                        .step_length = static_cast<float>(launch.clock.dt / static_cast<double>(plan.substeps)),
                        .substeps = word(plan.substeps),
                        .first_substep = word(launch.first_substep),
                        .end_substep = word(launch.end_substep),
                        .steps = word(launch.steps),
                        .first_step = word(first_step),
                        .end_step = word(end_step),
                        .only_unfinished = word(only_unfinished),
                        .first_salt = launch.first_salt,
                        .held = word(plan.held.value_or(nobody)),
                        .energy_is_stale = word(launch.energy_is_stale && first_step == 0),
                        .two = 2};
    for (std::int64_t step = 0; step <= launch.steps; ++step)
        arguments.times.at(step) = {split_time(launch.clock.time(step)), 0, 0};
    return arguments;
}

/// In substeps of one particle.
double work_of(const Launch& launch, const SharedBlocks& blocks) {
    double slots = 0;
    for (const auto& block : blocks) slots += static_cast<double>(block->used);
    return slots * static_cast<double>(launch.steps) * static_cast<double>(launch.end_substep - launch.first_substep);
}

}  // namespace

std::string Launcher::defines(bool mortal, bool young) {
    return fmt::format("#define MORTAL {:d}\n#define YOUNG {:d}\n#define TICKS_IN_A_STEP {}.0\n", mortal, young,
                       ticks_in_a_step);
}

std::size_t Launcher::most_substeps(std::size_t particles) const {
    constexpr double longest_seconds = 0.1;
    // Far below the 65,535 rounds after which Mesa's software renderer ends a loop.
    constexpr double most_rounds = 1024;
    return static_cast<std::size_t>(
        std::clamp(longest_seconds / (feared_cost_ * static_cast<double>(particles)), 1.0, most_rounds));
}

void Launcher::record_pace(double seconds, double work) {
    if (work == 0) return;
    measured_cost_ = seconds / work;
    // The first run of a program may include compiling it, so one launch moves the estimate only so far.
    feared_cost_ = std::clamp(measured_cost_, feared_cost_ / 8, feared_cost_ * 8);
}

void Launcher::dispatch(GpuBackend& backend, const SharedBlocks& blocks, const Launch& launch, std::int64_t first_step,
                        std::int64_t end_step, bool only_unfinished) {
    const gl::Program& program = backend.use("step.comp", launch.source);
    arguments_.assign(std::array{arguments_of(launch, first_step, end_step, only_unfinished)});
    arguments_.bind_uniforms(1);
    counters_[any_unfinished] = 0;
    // Each dispatch adds its share back, which leaves 0.
    const auto dispatches = std::ranges::count_if(blocks, [](const auto& block) { return block->used > 0; });
    counters_[echo] = -static_cast<std::uint32_t>(
        dispatches * (1 + end_step - first_step + launch.end_substep - launch.first_substep));
    counter_buffer_.assign(counters_);
    counter_buffer_.bind_storage(1);

    const Stopwatch stopwatch;
    glBeginQuery(GL_TIME_ELAPSED, device_time_.name());
    for (std::size_t i = 0; i < blocks.size(); ++i) {
        blocks[i]->bind(program);
        program.set("block_index", static_cast<int>(i));
        program.run(blocks[i]->used);
    }
    glEndQuery(GL_TIME_ELAPSED);
    call_seconds_ = stopwatch.seconds();
    readback_.request(counter_buffer_, counters_.size() * sizeof(std::uint32_t));
}

bool Launcher::all_finished() {
    readback_.read(std::span(counters_));
    if (counters_[echo] != 0) throw RunError("the graphics driver dropped a step; try --backend cpu");
    return counters_[any_unfinished] == 0;
}

void Launcher::start(GpuBackend& backend, const SharedBlocks& blocks, Launch launch) {
    counters_.assign(Launch::most_steps, nobody);
    counters_.resize(free_counts, 0);
    for (const auto& block : blocks) counters_.push_back(static_cast<std::uint32_t>(block->free));
    dispatch(backend, blocks, launch, 0, launch.steps, false);
    backend.unseen_seconds += std::max(measured_cost_ * work_of(launch, blocks) - call_seconds_, 0.0);
    pending_ = std::move(launch);
}

Launcher::Outcome Launcher::finish(GpuBackend& backend, const SharedBlocks& blocks) {
    Outcome outcome;
    if (!pending_) return outcome;
    const Launch launch = std::move(*pending_);
    pending_.reset();
    const Stopwatch waiting;
    outcome.repeated = !all_finished();
    backend.unseen_seconds -= waiting.seconds();
    GLuint64 nanoseconds = 0;
    glGetQueryObjectui64v(device_time_.name(), GL_QUERY_RESULT, &nanoseconds);
    record_pace(std::max(1e-9 * static_cast<double>(nanoseconds), call_seconds_), work_of(launch, blocks));

    for (std::int64_t step = 0; step < launch.steps && outcome.repeated; ++step) {
        dispatch(backend, blocks, launch, step, step + 1, true);
        outcome.out_of_passes |= !all_finished();
    }
    for (std::size_t i = 0; i < blocks.size(); ++i) blocks[i]->free = counters_[free_counts + i];
    for (std::int64_t step = launch.steps; step-- > 0;) {
        if (counters_[step] != nobody) outcome.failure = {step, counters_[step]};
    }
    outcome.steps_after_death = (counters_[dead_ticks] + 0x1p32 * counters_[dead_ticks + 1]) / ticks_in_a_step;
    return outcome;
}

}  // namespace motes
