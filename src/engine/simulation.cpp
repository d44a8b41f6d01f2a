#include "motes/simulation.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <numeric>

#include "engine/engine.hpp"
#include "engine/float_fit.hpp"
#include "engine/stability.hpp"
#include "forces/force_types.hpp"
#include "model/lineage.hpp"
#include "platform/abandonment.hpp"
#include "platform/parallel.hpp"

namespace motes {
namespace {

std::size_t substeps_for(const Plan& plan, const Engine* before) {
    const auto unchanged = [&](const char* key) { return before->plan().scene->get(key) == plan.scene->get(key); };
    if (before != nullptr && before->plan().system() == plan.system() &&
        std::ranges::all_of(std::array{"dt", "duration", "precision"}, unchanged)) {
        return before->plan().substeps;
    }
    return plan.system().substeps(*plan.scene);
}

/// Times this near `end` count as `end`: a sliver of a step, or of the whole run if that is shorter, and rounding.
double slack_at(double end, double dt) { return birth_slack * std::clamp(end, 0.0, dt) + 1e-15 * std::abs(end); }

void hold(Plan& plan, const command::Grab& grab) {
    // As stiff as the step allows; a light particle in a heavy cloth needs all of that.
    const double h = plan.scene->real("dt") / static_cast<double>(plan.substeps);
    plan.add(grab_force(grab.id, grab.target, (plan.method() == Integrator::Method::implicit ? 30 : 0.22) / h));
    plan.held = grab.id;
}

/// Moves a system to the CPU if its device has failed it, unless the back end insists. configure() must then follow.
bool rescue(std::unique_ptr<Engine>& engine, const SimulationOptions& options) {
    const std::optional<Failure>& failure = engine->failure();
    if (!failure || !engine->can_resume() || !options.backend->gives_up(*failure)) return false;
    std::unique_ptr<Engine> on_cpu = make_cpu_engine(true, options.threads);
    on_cpu->take_over(*engine);
    engine->release();
    engine = std::move(on_cpu);
    return true;
}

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
    : options_(std::move(options)), clock_(0, scene.real("dt")) {
    options_.threads = thread_count(options_.threads);
    scene.validate();
    configure(std::make_shared<const Scene>(std::move(scene)));
}

Simulation::Simulation(const Simulation& other)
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

Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(const Simulation& other) { return *this = Simulation(other); }
Simulation::~Simulation() = default;

void Simulation::configure(std::shared_ptr<const Scene> scene) {
    const Abandonment abandonment(options_.abandoned);
    // Whatever can refuse the scene comes before anything changes.
    if (scene != scene_) check_float_fit(*scene, scene_.get());
    struct Change {
        std::shared_ptr<Plan> plan;
        std::unique_ptr<Engine>* engine;
        bool on_gpu;
    };
    std::vector<Change> changes;
    const bool reread = scene_ && !scene->same_identity(*scene_) && scene->get("title") == scene_->get("title");
    const auto forebears =
        forebears_of<System>(scene->systems, scene_ ? scene_->systems : std::span<const System>(), reread);
    for (std::size_t i = 0; i < scene->systems.size(); ++i) {
        const std::optional<std::size_t> forebear = forebears[i];
        std::unique_ptr<Engine>* engine = forebear ? &engines_[*forebear] : nullptr;
        auto plan = std::make_shared<Plan>(scene, i, options_, pointer_);
        plan->substeps = substeps_for(*plan, engine != nullptr ? engine->get() : nullptr);
        if (grab_ && grab_->system == i) hold(*plan, *grab_);
        const bool has_fallen_back = engine != nullptr && !(*engine)->fallback().empty();
        changes.push_back({plan, engine, options_.backend && !has_fallen_back && options_.backend->takes(*plan)});
    }

    std::vector<std::unique_ptr<Engine>> engines;
    for (const auto& [plan, old, on_gpu] : changes) {
        if (old != nullptr && (*old)->on_gpu() == on_gpu && (*old)->plan().in_float == plan->in_float) {
            engines.push_back(std::move(*old));
            continue;
        }
        engines.push_back(on_gpu ? options_.backend->make_engine(options_.threads)
                                 : make_cpu_engine(plan->in_float, options_.threads));
        if (old != nullptr) engines.back()->take_over(**old);
        rescue(engines.back(), options_);
    }
    engines_ = std::move(engines);
    scene_ = std::move(scene);
    if (scene_->real("dt") != clock_.dt) clock_ = {time(), scene_->real("dt")};
    for (std::size_t i = 0; i < engines_.size(); ++i) {
        do {
            engines_[i]->configure(changes[i].plan, time());
        } while (rescue(engines_[i], options_));
    }
    for (const auto& engine : engines_) {
        if (engine->edit_failed()) throw RunError(engine->failure()->cause);
    }
}

void Simulation::apply(const Command& command) {
    if (const auto* edit = std::get_if<command::Edit>(&command)) {
        edit->scene->validate();
        return configure(edit->scene);
    }
    if (const auto* move = std::get_if<command::MovePointer>(&command)) {
        pointer_ = move->position;
    } else if (const auto* grab = std::get_if<command::Grab>(&command)) {
        grab_ = *grab;
    } else {
        grab_.reset();
    }
    configure(scene_);
}

void Simulation::restart() { *this = Simulation(*scene_, options_); }

void Simulation::advance_independent(const Clock& clock, std::int64_t count) {
    // Small systems share the threads among them; a large one takes them all.
    const auto is_small = [](const Engine& engine) { return !engine.on_gpu() && engine.slots() < 8192; };
    const auto advance_if = [&](std::size_t i, bool small) {
        Engine& engine = *engines_[i];
        if (engine.plan().needs_attempts() || small_[i] != small) return;
        engine.advance(clock, count);
        if (!rescue(engines_[i], options_)) return;
        Engine& heir = *engines_[i];
        heir.configure(std::make_shared<const Plan>(heir.plan()), heir.time());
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

void Simulation::advance(const Clock& clock, std::int64_t count) {
    const auto attempts = [](const std::unique_ptr<Engine>& engine) { return engine->plan().needs_attempts(); };
    std::int64_t done = std::ranges::any_of(engines_, attempts) ? 0 : count;
    std::exception_ptr error;
    for (Clock now = clock; done < count && !error; ++now.ticks) {
        std::size_t attempted = 0;
        try {
            while (attempted < engines_.size()) {
                if (const auto& engine = engines_[attempted++]; attempts(engine)) engine->attempt(now);
            }
            ++done;
        } catch (...) {
            error = std::current_exception();
        }
        for (std::size_t i = 0; i < attempted; ++i) {
            if (attempts(engines_[i])) error ? engines_[i]->abandon() : engines_[i]->commit();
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

void Simulation::step(std::int64_t count) { advance(Clock(clock_), count); }

std::int64_t Simulation::steps_before(double end) const {
    const double steps = (end - time()) / dt() + slack_at(end, dt()) / dt();
    return static_cast<std::int64_t>(std::clamp(std::floor(steps), 0.0, 1e18));
}

bool Simulation::needs_short_step(double end) const {
    return end - clock_.time(steps_before(end)) > slack_at(end, dt());
}

void Simulation::run_until(double end) {
    step(steps_before(end));
    const double step_length = dt();
    if (needs_short_step(end)) advance({time(), end - time()}, 1);
    const bool rounds_to_end = time() != end && time() - end < 1e-6 * std::min(step_length, time());
    if (clock_.dt != step_length || rounds_to_end) clock_ = {end, step_length};
}

double Simulation::time() const { return clock_.time(); }
ParticleView Simulation::particles(std::size_t system) const { return engine(system).particles(); }
std::shared_ptr<const Topology> Simulation::topology(std::size_t system) const { return engine(system).topology(); }
std::size_t Simulation::substeps(std::size_t system) const { return engine(system).plan().substeps; }

std::size_t Simulation::particle_count() const {
    std::size_t count = 0;
    for (const auto& engine : engines_) count += engine->count();
    return count;
}

double Simulation::particle_steps() const {
    double steps = 0;
    for (const auto& engine : engines_) steps += engine->particle_steps();
    return steps;
}

std::uint64_t Simulation::hash() const {
    std::atomic<std::uint64_t> hash = 0;
    for (const auto& engine : engines_) {
        hash = mix_bits(hash + 1);
        engine->for_each_piece([&](const ParticleView& piece) {
            piece.visit([&](const auto& p) {
                parallel_chunks(p.count, hash_chunk, options_.threads,
                                [&](std::size_t first, std::size_t count) { hash += hash_of(p, first, count); });
            });
        });
    }
    return hash;
}

std::vector<Failure> Simulation::failures() const {
    std::vector<Failure> failures;
    for (const auto& engine : engines_) {
        if (engine->failure()) failures.push_back(*engine->failure());
    }
    return failures;
}

double Simulation::stable_step(std::size_t system) const {
    return motes::stable_step(scene_->systems.at(system), dt());
}

std::string Simulation::explain(const Failure& failure) const {
    const System& system = scene_->systems.at(failure.system);
    std::string text =
        fmt::format("system {} ({}) halted at t = {:.9g}", failure.system, system.integrator.name, failure.time);
    if (failure.particle) text += fmt::format(", particle {}", *failure.particle);
    text += fmt::format(": {}.", failure.cause);
    if (failure.out_of_room) return text;
    if (scene_->text("precision") == "float") text += " If its numbers only outgrew float, use precision \"double\".";
    if (!failure.particle) return text;
    const double limit = stable_step(failure.system);
    const double step = dt() / static_cast<double>(substeps(failure.system));
    if (limit > 0 && step > limit)
        return text + fmt::format(" The stable step is about {:.3g} s, and this run's is {:.3g} s.", limit, step);
    if (limit > 0 || !is_unstable(*scene_, system, substeps(failure.system))) return text;
    return text + fmt::format(" Try rk4 or implicit_euler: {}.", describe_no_stable_step(system.integrator));
}

}  // namespace motes
