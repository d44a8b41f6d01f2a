#include "engine/birth_schedule.hpp"

#include <algorithm>
#include <cmath>

#include "engine/plan.hpp"
#include "generators/course_rule.hpp"
#include "generators/randomness.hpp"
#include "model/lineage.hpp"
#include "motes/limits.hpp"

namespace motes {
namespace {

/// More than any system may hold, so that the back end refuses it, and small enough to add up.
std::size_t capped(double count) { return static_cast<std::size_t>(std::clamp(count, 0.0, 1e6 * limits::particles)); }

/// Whether an edit leaves alone the particles that a generator made all at once.
bool places_alike(const Generator& a, const Generator& b) {
    return std::ranges::all_of(a.schema().parameters, [&](const Parameter& parameter) {
        return parameter.traits.keeps_particles || a.get(parameter.name) == b.get(parameter.name);
    });
}

}  // namespace

BirthRun BirthSchedule::Source::next_run(std::size_t generator) const {
    return {static_cast<std::uint32_t>(generator),       stream, serial, 0, origin,
            static_cast<double>(serial - origin_serial), rate};
}

void BirthSchedule::Source::change_rate(double new_rate, double now) {
    if (new_rate == rate) return;
    if (rate > 0) wait = std::clamp((next_run(0).birth(0) - now) * rate, 0.0, 1.0);
    if (wait < birth_slack) wait = 0;
    rate = new_rate;
    origin = rate > 0 ? now + wait / rate : now;
    origin_serial = serial;
}

void BirthSchedule::begin(Births& births) const {
    births.runs.clear();
    births.count = 0;
    births.first_id = next_id_;
}

void BirthSchedule::add(BirthRun run, std::size_t count, Births& births) {
    if (count == 0) return;
    run.count = count;
    births.runs.push_back(run);
    births.count += count;
    if (run.given == nullptr) sources_[run.generator].serial += count;
    next_id_ += count;
}

std::vector<int> BirthSchedule::follow(const Plan* before, const Plan& plan, double now, Births& births) {
    const Generators& generators = plan.system().generators;
    const std::vector<Source> old_sources = std::exchange(sources_, std::vector<Source>(generators.size()));
    const auto old_first_ids = std::exchange(first_ids_, std::vector<std::uint64_t>(generators.size()));
    std::vector<int> new_indices(old_sources.size(), removed);
    begin(births);
    const bool reread = before != nullptr && !before->system().same_identity(plan.system());
    const auto forebears = forebears_of<Generator>(
        generators, before != nullptr ? before->system().generators : std::span<const Generator>(), reread);
    for (std::size_t i = 0; i < generators.size(); ++i) {
        const Generator& generator = generators[i];
        bool is_new = true;
        if (const std::optional<std::size_t> old = forebears[i]) {
            const Generator& former = before->system().generators[*old];
            const bool at_once = generator.initial_count() > 0 || former.initial_count() > 0;
            const bool reseeded = before->scene->keys().seed != plan.scene->keys().seed && depends_on_seed(generator);
            is_new = at_once && (reseeded || !places_alike(former, generator));
            if (!is_new) {
                sources_[i] = old_sources[*old];
                first_ids_[i] = old_first_ids[*old];
                new_indices[*old] = static_cast<int>(i);
            }
        }
        Source& source = sources_[i];
        source.stream = static_cast<std::uint32_t>(mix_bits(plan.stream + i + 1));
        source.follows_course = generator.follows_course();
        source.change_rate(generator.rate(), now);
        if (!is_new) continue;
        first_ids_[i] = next_id_;
        add({.generator = static_cast<std::uint32_t>(i), .stream = source.stream, .origin = now},
            generator.initial_count(), births);
    }
    if (emitted_ > 0) {
        new_indices.resize(limits::generators, removed);
        new_indices[no_generator] = no_generator;
    }
    return new_indices;
}

void BirthSchedule::schedule(const Plan& plan, const Simulation::Clock& clock, std::int64_t steps, Births& births) {
    begin(births);
    const bool course = std::ranges::any_of(sources_, &Source::follows_course);
    Simulation::Clock course_clock = clock;
    std::int64_t course_steps = course ? steps : 0;
    if (course && plan.course_dt > 0) {
        const auto ticks_by = [&](double time) { return static_cast<std::int64_t>(time / plan.course_dt + 1e-6); };
        course_clock = {0, plan.course_dt};
        course_clock.ticks = ticks_by(clock.time());
        course_steps = ticks_by(clock.time(steps)) - course_clock.ticks;
    }
    for (std::int64_t step = 0; step < course_steps; ++step) {
        for (std::size_t i = 0; i < sources_.size(); ++i) {
            if (!sources_[i].follows_course) continue;
            BirthRun run = sources_[i].next_run(i);
            run.origin = course_clock.time(step + 1);
            run.rate = forever;
            run.course_dt = course_clock.dt;
            add(run, capped(course_rule(plan.system().generators[i], course_clock.time(step), course_clock.dt)),
                births);
        }
    }
    const double end = clock.time(steps);
    for (std::size_t i = 0; i < sources_.size(); ++i) {
        if (sources_[i].rate == 0) continue;
        const BirthRun run = sources_[i].next_run(i);
        const auto born = [&](std::size_t index) { return end - run.birth(index) > birth_slack * clock.dt; };
        std::size_t count = capped((end - run.birth(0)) * run.rate);
        while (count > 0 && count <= limits::particles && !born(count - 1)) --count;
        while (count <= limits::particles && born(count)) ++count;
        add(run, count, births);
    }
}

void BirthSchedule::add_given(const NewParticles& given, std::uint32_t generator, double time, Births& births) {
    const std::size_t count = given.positions.size();
    if (given.times.size() <= 1) {
        const double birth = given.times.empty() ? time : given.times[0];
        return add({.generator = generator, .origin = birth, .given = &given}, count, births);
    }
    for (std::size_t i = 0; i < count; ++i)
        add({.generator = generator, .first_serial = i, .origin = given.times[i], .given = &given}, 1, births);
}

void BirthSchedule::emit(const NewParticles& given, double now, Births& births) {
    begin(births);
    add_given(given, no_generator, now, births);
    emitted_ += births.count;
}

void BirthSchedule::walk(Archive& archive, const Plan& plan, double now) {
    constexpr std::uint64_t most = std::uint64_t{1} << 62U;
    const Generators& generators = plan.system().generators;
    archive(next_id_, emitted_);
    archive.require(next_id_ < most && emitted_ <= next_id_, "number of births");
    sources_.resize(generators.size());
    first_ids_.resize(generators.size());
    for (std::size_t i = 0; i < generators.size(); ++i) {
        Source& source = sources_[i];
        archive(first_ids_[i], source.serial, source.origin_serial, source.origin, source.wait);
        source.rate = generators[i].rate();
        const double waited = source.rate > 0 ? (now - source.next_run(i).birth(0)) * source.rate : 0;
        archive.require(first_ids_[i] <= next_id_ && source.serial <= next_id_ &&
                            source.origin_serial <= source.serial && source.wait >= 0 && source.wait <= 1 &&
                            std::isfinite(source.origin) && waited < limits::particles,
                        "schedule of births");
    }
}

double BirthSchedule::births_per_step(const Plan& plan, double time, double dt) const {
    double births = 0;
    for (std::size_t i = 0; i < sources_.size(); ++i) {
        births +=
            sources_[i].follows_course ? course_rule(plan.system().generators[i], time, dt) : sources_[i].rate * dt;
    }
    return births;
}

double BirthSchedule::steady_population(const System& system, double horizon) {
    double population = 0;
    for (const Generator& generator : system.generators) {
        const double lifespan = generator.keys<ParticleKeys>().lifespan;
        population += generator.follows_course() ? generator.keys<EmissionKeys>().desired_num_particles->number()
                                                 : static_cast<double>(generator.initial_count()) +
                                                       generator.rate() * (lifespan < forever ? lifespan : horizon);
    }
    return std::min<double>(population, limits::particles);
}

}  // namespace motes
