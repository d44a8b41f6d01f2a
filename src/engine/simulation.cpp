#include "motes/simulation.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <numeric>

#include "engine/history.hpp"
#include "engine/outlook.hpp"
#include "engine/stability.hpp"
#include "platform/parallel.hpp"

namespace motes {
namespace {

constexpr std::size_t hash_chunk = 1024;

/// A column at a time, so that the particles' chains of multiplications overlap.
template <class T>
std::uint64_t hash_of(const Particles<T>& p, std::size_t first, std::size_t count) {
    std::array<std::uint64_t, hash_chunk> own;
    std::copy_n(&p.id[first], count, own.begin());
    for (const Column<T>* column :
         {&p.position[0], &p.position[1], &p.position[2], &p.velocity[0], &p.velocity[1], &p.velocity[2], &p.mass}) {
        for (std::size_t i = 0; i < count; ++i)
            own[i] = mix_bits(own[i] ^ std::bit_cast<std::uint64_t>((*column)[first + i] + 0.0));
    }
    return std::accumulate(own.begin(), own.begin() + count, std::uint64_t{0});
}

}  // namespace

double Simulation::Clock::time(std::int64_t steps_on) const {
    const auto steps = static_cast<double>(ticks + steps_on);
    return origin + (per_second > 0 ? steps / per_second : steps * dt);
}

Simulation::Clock::Clock(double start, double step) : origin(start), dt(step) {
    // 3 / 10 is the double nearest to 0.3, and 3 * 0.1 is not.
    if (const double whole = std::round(1 / dt); 1 / whole == dt) per_second = whole;
}

Simulation::Simulation(Scene scene, SimulationOptions options)
    : present_(std::make_unique<RunState>(std::make_shared<const Scene>(std::move(scene)), std::move(options))),
      history_(std::make_unique<History>(*present_, true)) {}

Simulation::Simulation(Scene scene, Archive& archive, SimulationOptions options)
    : present_(
          std::make_unique<RunState>(std::make_shared<const Scene>(std::move(scene)), std::move(options), archive)),
      history_(std::make_unique<History>(*present_, false)) {}

Simulation::Simulation(const Simulation& other)
    : present_(std::make_unique<RunState>(*other.present_)), history_(std::make_unique<History>(*other.history_)) {}

Simulation::Simulation(const Simulation& other, SimulationOptions options) : Simulation(other) {
    history_->use(options);
    present_->use(std::move(options));
}

Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(const Simulation& other) { return *this = Simulation(other); }
Simulation::~Simulation() = default;

void Simulation::step(std::int64_t count) { history_->step(*present_, count); }
void Simulation::run_until(double time) { history_->run_until(*present_, time); }
std::int64_t Simulation::steps_before(double time) const { return present_->steps_before(time); }
bool Simulation::needs_short_step(double time) const { return present_->needs_short_step(time); }

void Simulation::apply(const Command& command) {
    const auto* end = std::get_if<command::EndAt>(&command);
    end != nullptr ? run_until(end->time) : history_->apply(*present_, command);
}

std::vector<std::uint64_t> Simulation::emit(NewParticles particles, std::size_t system) {
    std::vector<std::uint64_t> ids(particles.positions.size());
    std::iota(ids.begin(), ids.end(), present_->engine(system).state().schedule.next_id());
    apply(command::Emit{system, std::make_shared<const NewParticles>(std::move(particles))});
    return ids;
}

void Simulation::kill(std::vector<std::uint64_t> ids, std::size_t system) {
    apply(command::Kill{system, std::make_shared<const std::vector<std::uint64_t>>(std::move(ids))});
}

void Simulation::set(std::vector<std::uint64_t> ids, std::vector<Vec3> positions, std::vector<Vec3> velocities,
                     std::size_t system) {
    apply(
        command::Set{system, std::make_shared<const std::vector<std::uint64_t>>(std::move(ids)),
                     std::make_shared<const NewParticles>(NewParticles{std::move(positions), std::move(velocities)})});
}

void Simulation::seek(std::int64_t goal) {
    if (goal < earliest_step())
        throw InputError(fmt::format("the run reaches back only to step {}, not {}", earliest_step(), goal), "step");
    history_->keep_snapshots();
    history_->jump_near(*present_, goal);
    step(goal - steps());
}

std::int64_t Simulation::earliest_step() const { return history_->earliest(*present_); }
void Simulation::restart() { *this = Simulation(scene(), options()); }
void Simulation::save(Archive& archive) const { present_->save(archive); }

const std::shared_ptr<const Scene>& Simulation::shared_scene() const { return present_->scene(); }
const SimulationOptions& Simulation::options() const { return present_->options(); }
double Simulation::time() const { return present_->time(); }
double Simulation::dt() const { return present_->clock().dt; }
std::int64_t Simulation::steps() const { return present_->steps(); }
const std::optional<Vec3>& Simulation::pointer() const { return present_->pointer(); }
Engine& Simulation::engine(std::size_t system) const { return *present_->engines().at(system); }
ParticleView Simulation::particles(std::size_t system) const { return engine(system).particles(); }
std::shared_ptr<const Topology> Simulation::topology(std::size_t system) const { return engine(system).topology(); }
std::size_t Simulation::substeps(std::size_t system) const { return engine(system).plan().substeps; }

Texts Simulation::worked_out(std::size_t system) const {
    const Plan& plan = engine(system).plan();
    return plan.traits.meets ? shown_of(demands_of(plan.system(), plan.outlook)) : Texts();
}

std::size_t Simulation::particle_count() const {
    std::size_t count = 0;
    for (const auto& engine : present_->engines()) count += engine->count();
    return count;
}

double Simulation::particle_steps() const {
    double steps = 0;
    for (const auto& engine : present_->engines()) steps += engine->particle_steps();
    return steps;
}

std::uint64_t Simulation::hash() const {
    std::atomic<std::uint64_t> hash = 0;
    for (const auto& engine : present_->engines()) {
        hash = mix_bits(hash + 1);
        engine->for_each_piece([&](const ParticleView& piece) {
            piece.visit([&](const auto& p) {
                parallel_chunks(p.count, hash_chunk, options().threads,
                                [&](std::size_t first, std::size_t count) { hash += hash_of(p, first, count); });
            });
        });
    }
    return hash;
}

std::vector<Failure> Simulation::failures() const {
    std::vector<Failure> failures;
    for (const auto& engine : present_->engines()) {
        if (engine->failure()) failures.push_back(*engine->failure());
    }
    return failures;
}

double Simulation::stable_step(std::size_t system) const {
    return motes::stable_step(scene().systems.at(system), dt());
}

std::string Simulation::explain(const Failure& failure) const {
    const System& system = scene().systems.at(failure.system);
    std::string text =
        fmt::format("system {} ({}) halted at t = {:.9g}", failure.system, system.integrator.name, failure.time);
    if (failure.particle) text += fmt::format(", particle {}", *failure.particle);
    text += fmt::format(": {}.", failure.cause);
    if (failure.out_of_room) return text;
    if (scene().keys().precision == "float") text += " If its numbers only outgrew float, use precision \"double\".";
    if (!failure.particle) return text;
    const double limit = stable_step(failure.system);
    const double step = dt() / static_cast<double>(substeps(failure.system));
    if (limit > 0 && step > limit)
        return text + fmt::format(" The stable step is about {:.3g} s, and this run's is {:.3g} s.", limit, step);
    if (limit > 0 || !is_unstable(scene(), system, substeps(failure.system))) return text;
    return text + fmt::format(" Try rk4 or implicit_euler: {}.", describe_no_stable_step(system.integrator));
}

}  // namespace motes
