#include "cpu/stepper.hpp"

#include <fmt/format.h>

#include <cmath>

#include "particles/life.hpp"

namespace motes {
namespace {

/// Whether T holds the square of this step, and of the parts that it may be cut into. The fused stages need that.
template <class T>
bool has_square(double dt) {
    return dt * dt < std::numeric_limits<T>::max() && dt * dt * 1e-14 > std::numeric_limits<T>::min();
}

}  // namespace

template <class T>
Stepper<T>::Stepper(const Plan& plan, const Arguments& arguments, const Interactions& interactions,
                    Workspace<T>& workspace, int threads)
    : plan_(plan),
      arguments_(arguments),
      kernel_(kernels<T>()),
      forces_(plan.traits.coupled ? arguments.forces : arguments.local_forces(), interactions, workspace, threads),
      states_{workspace.state()},
      shape_kinds_(shape_kinds_in(arguments.colliders)),
      fused_(!plan.steps_together() && !plan.traits.reads_velocity && has_square<T>(plan.dt) && forces_.fuse()),
      threads_(threads),
      keeps_old_state_(plan.has(Correction::collide) || plan.has(Correction::interact) || plan.is_as_written() ||
                       plan.method() == Integrator::Method::adaptive),
      needs_lengths_(!plan.corrections.empty() || plan.method() != Integrator::Method::fixed_step) {
    // A coupled system pays for each of these in memory.
    const auto take_if = [&](bool needed, std::initializer_list<T**> columns) {
        for (T** column : columns) *column = needed ? workspace.column() : nullptr;
    };
    const bool is_adaptive = plan.method() == Integrator::Method::adaptive;
    take_if(true, {&h_});
    take_if(plan.traits.reads_time || is_adaptive, {&start_time_, &start_age_});
    take_if(plan.traits.reads_time, {&time_, &age_});
    take_if(!arguments.colliders.empty(), {&lifespan_});
    take_if(plan.optional.energy, {&energy_});
    take_if(is_adaptive, {&zero_, &remaining_, &next_length_, &cut_length_, &error_, &allowed_, &share_});
    if (keeps_old_state_) states_[1] = workspace.state();
    const bool is_plain = plan.method() == Integrator::Method::fixed_step && !plan.limits_rebounds();
    if (!keeps_old_state_ || !is_plain || plan.optional.energy) stage_.x = workspace.vectors();
    if (!is_plain || (!keeps_old_state_ && plan.traits.reads_velocity)) stage_.v = workspace.vectors();
    if (plan.optional.previous) previous_ = workspace.vectors();
    const std::vector<Stage>& stages = plan.tableau.stages;
    for (std::size_t s = 0; s < stages.size(); ++s) {
        accelerations_[s] = s > 0 && plan.optional.acceleration ? accelerations_[0] : workspace.vectors();
        stage_weights_[s] = weights_of(stages[s], plan.traits.reads_velocity);
    }
    const bool stages_need_nothing_between = fused_ && forces_.is_wholly_fused() && !plan.traits.reads_time;
    while (stages_need_nothing_between && stages_at_once_ < stages.size() && stage_weights_[stages_at_once_].terms <= 1)
        ++stages_at_once_;
    result_weights_ = weights_of(plan.tableau.result, true);
    error_weights_ = weights_of(plan.tableau.error, true);
    if (plan.is_as_written()) accelerations_[0] = workspace.vectors();
    if (plan.limits_rebounds()) free_flight_ = workspace.state();
    if (plan.method() == Integrator::Method::implicit) solver_.emplace(plan, workspace);
}

template <class T>
Weights<T> Stepper<T>::weights_of(const Stage& stage, bool with_velocity) const {
    Weights<T> weights{.with_velocity = with_velocity, .time = static_cast<T>(stage.time)};
    for (std::size_t j = 0; j < stage.position.size(); ++j) {
        if (stage.position[j] == 0 && stage.velocity[j] == 0) continue;
        weights.position[weights.terms] = static_cast<T>(stage.position[j]);
        weights.velocity[weights.terms] = static_cast<T>(stage.velocity[j]);
        weights.acceleration[weights.terms++] = accelerations_[j];
    }
    const auto& [x, v] = std::tie(weights.position, weights.velocity);
    weights.simpson = weights.terms == 4 && with_velocity && stage.time == 1 && x[0] == x[1] && x[0] == x[2] &&
                      x[3] == 0 && v[1] == 2 * v[0] && v[2] == v[1] && v[3] == v[0];
    return weights;
}

template <class T>
void Stepper<T>::load(const ParticleRange<T>& range) {
    const Particles<T>& particles = *(particles_ = range.particles);
    const std::size_t first = first_ = range.first;
    const std::size_t count = range.count;
    const auto is_pinned = [](std::uint32_t style) { return (style & style_pinned) != 0; };
    const bool had_pins = has_pins_;
    has_young_ = range.has_young;
    has_mortals_ = range.has_mortals;
    has_pins_ = range.has_pins && std::ranges::any_of(std::span(&particles.style[first], count), is_pinned);
    if (has_pins_ || had_pins) whole_length_ = -1;
    forces_.point_at(particles, first, count);
    now_ = {forces_.tile.position, forces_.tile.velocity};
    accelerations_known_ = false;
    if (plan_.steps_together()) {
        copy(now_, states_[0]);
        now_ = states_[0];
    }
    if (plan_.optional.acceleration) {
        const Vectors<const T> known = particles.acceleration.data();
        // The newborn come last.
        is_predicted_ = !std::isnan(known.x[count - 1]);
        forces_.each([&](std::size_t at, std::size_t length) {
            kernel_.copy(length, known.from(at), accelerations_[0].from(at));
        });
    }
    if (plan_.kills) std::copy_n(particles.lifespan.data() + first, padded<T>(count), lifespan_);
    if (plan_.conserves_energy()) {
        std::copy_n(particles.energy.data() + first, padded<T>(count), energy_);
        if (std::any_of(energy_, energy_ + count, [](T energy) { return std::isnan(energy); })) record_energy(true);
    }
}

template <class T>
void Stepper<T>::copy(const StateColumns<const T>& from, const StateColumns<T>& to) const {
    forces_.each([&](std::size_t first, std::size_t count) {
        kernel_.copy(count, from.x.from(first), to.x.from(first));
        kernel_.copy(count, from.v.from(first), to.v.from(first));
    });
}

template <class T>
void Stepper<T>::remember_position() {
    kernel_.copy(forces_.tile.count, now_.x, previous_);
}

template <class T>
void Stepper<T>::store() {
    const std::size_t count = forces_.tile.count;
    copy(now_, StateColumns<T>{particles_->position.data(), particles_->velocity.data()}.from(first_));
    if (plan_.optional.previous) kernel_.copy(count, previous_, particles_->previous.data().from(first_));
    if (plan_.optional.acceleration) {
        const Vectors<T> known = particles_->acceleration.data();
        forces_.each([&](std::size_t at, std::size_t length) {
            kernel_.copy(length, accelerations_[0].from(at), known.from(at));
        });
    }
    if (plan_.kills) std::copy_n(lifespan_, count, particles_->lifespan.data() + first_);
    if (plan_.conserves_energy()) std::copy_n(energy_, count, particles_->energy.data() + first_);
}

template <class T>
bool Stepper<T>::is_finite() const {
    // By the same threads as the other passes, so that no column moves to another core's cache.
    std::atomic<bool> finite = true;
    forces_.each([&](std::size_t first, std::size_t count) {
        if (!kernel_.all_finite(count, now_.from(first))) finite.store(false, std::memory_order_relaxed);
    });
    return finite.load(std::memory_order_relaxed);
}

template <class T>
void Stepper<T>::require_finite(double time) const {
    if (is_finite()) return;
    const T* lifespan = plan_.kills ? lifespan_ : particles_->lifespan.data() + first_;
    // A pinned particle is seldom the cause: it only shares its neighbour's fate.
    for (const std::uint32_t pin : {0U, style_pinned}) {
        for (std::size_t i = 0; i < std::min(forces_.tile.count, particles_->count - first_); ++i) {
            const bool finite = now_.x.at(i) * 0.0 + now_.v.at(i) * 0.0 == Vec3(0);
            if (finite || (particles_->style[first_ + i] & style_pinned) != pin) continue;
            if (is_alive(time - particles_->birth[first_ + i], lifespan[i]))
                throw StepFailure{forces_.tile.id[i], not_finite};
        }
    }
}

template <class T>
void Stepper<T>::begin_substep(const Substep& substep) const {
    const std::span births(particles_->birth.data(), forces_.tile.count);
    const auto is_born = [&](double birth) { return substep.end - birth > substep.slack; };
    forces_.interactions().begin_substep(
        substep.h, has_young_ ? std::ranges::partition_point(births, is_born) - births.begin() : births.size());
}

/// The newborn take part of a step, and the unborn and the pinned a step of length 0.
template <class T>
void Stepper<T>::divide(const Substep& substep) {
    const std::size_t count = forces_.tile.count;
    const double* birth = particles_->birth.data() + first_;
    const bool young = has_young_ && birth[count - 1] - substep.start > substep.slack;
    const bool uneven = young || has_pins_ || plan_.steps_together();
    const bool known =
        !young && !plan_.traits.reads_time && (whole_length_ == substep.h || !(uneven || needs_lengths_));
    if (!known) {
        forces_.each([&](std::size_t first, std::size_t length) {
            const auto part = [&](T* column) { return column != nullptr ? column + first : nullptr; };
            kernel_.divide_time(length, birth + first, substep, h_ + first, part(start_time_), part(start_age_));
        });
        for (std::size_t i = 0; i < count && has_pins_; ++i) {
            if ((particles_->style[first_ + i] & style_pinned) != 0 && plan_.held != forces_.tile.id[i]) h_[i] = 0;
        }
        std::fill(h_ + count, h_ + padded<T>(count), 0);
        // Tiles come in order and only the last is short, so the lengths serve the next tile too.
        whole_length_ = young ? -1 : substep.h;
    }
    length_ = {uneven || plan_.method() == Integrator::Method::adaptive ? h_ : nullptr, static_cast<T>(substep.h)};
}

template <class T>
void Stepper<T>::look_at(const StateColumns<const T>& state, T share_of_step) {
    Tile<T>& tile = forces_.tile;
    tile.position = state.x;
    tile.velocity = state.v;
    if (!plan_.traits.reads_time) return;
    forces_.each([&](std::size_t first, std::size_t count) {
        kernel_.scale_add(count, time_ + first, start_time_ + first, share_of_step, nullptr, h_ + first);
        kernel_.scale_add(count, age_ + first, start_age_ + first, share_of_step, nullptr, h_ + first);
    });
    tile.time = time_;
    tile.age = age_;
}

template <class T>
void Stepper<T>::combine(const Weights<T>& weights, const StateColumns<const T>& from,
                         const StateColumns<T>& to) const {
    forces_.each(
        [&](std::size_t first, std::size_t count) { kernel_.combine(weights, first, count, from, length_, to); });
}

template <class T>
void Stepper<T>::run_stages(const StateColumns<T>& next) {
    if (accelerations_known_) return combine(result_weights_, now_, next);
    // Where the old state is kept, the place of the new one is free until the end, and using it spares the cache.
    const StateColumns<T>& stage = keeps_old_state_ ? next : stage_;
    if (stages_at_once_ > 0)
        forces_.evaluate_fused({stage_weights_.data(), stages_at_once_}, accelerations_.data(), now_, length_, stage.x);
    const bool skips_first = std::exchange(is_predicted_, plan_.optional.acceleration);
    for (std::size_t s = skips_first ? 1 : stages_at_once_; s < plan_.tableau.stages.size(); ++s) {
        const Weights<T>& weights = stage_weights_[s];
        if (fused_ && weights.terms <= 1) {
            look_at({stage.x, now_.v}, weights.time);
            forces_.evaluate_fused({&weights, 1}, &accelerations_[s], now_, length_, stage.x);
            continue;
        }
        if (weights.terms == 0 && weights.time == 0) {
            look_at(now_, 0);
        } else {
            combine(weights, now_, stage);
            look_at({stage.x, weights.with_velocity ? stage.v : now_.v}, weights.time);
        }
        forces_.evaluate(Quantity::acceleration, accelerations_[s]);
    }
    // The substeps of particles that meet vary, so their work cannot be reckoned from the steps.
    if (plan_.traits.meets && plan_.method() == Integrator::Method::fixed_step)
        varying_evaluations_ +=
            static_cast<double>(forces_.tile.count * (plan_.tableau.stages.size() - (skips_first ? 1 : 0)));
    accelerations_known_ = plan_.forces_are_constant();
    combine(result_weights_, now_, next);
}

/// Stepping in place keeps more of a tile in the cache, but colliders and retries need the old state too.
template <class T>
const StateColumns<T>& Stepper<T>::spare_state() const {
    return states_[keeps_old_state_ && now_.x.x == states_[0].x.x ? 1 : 0];
}

template <class T>
void Stepper<T>::take(const Substep& substep) {
    forces_.stop_if_abandoned();
    if (plan_.traits.meets) begin_substep(substep);
    if (plan_.method() == Integrator::Method::adaptive) return take_adaptive(substep);
    divide(substep);
    const StateColumns<T>& next = spare_state();
    integrate(substep, next);
    if (!plan_.corrections.empty()) return correct(substep, next);
    now_ = next;
}

template <class T>
void Stepper<T>::integrate(const Substep& substep, const StateColumns<T>& next) {
    if (solver_) return step_implicitly(next);
    plan_.is_as_written() ? step_as_written(substep, next) : run_stages(next);
}

template <class T>
void Stepper<T>::step_implicitly(const StateColumns<T>& next) {
    look_at(now_, 1);
    if (!solver_->step(forces_, now_, h_, next)) {
        throw StepFailure{
            {},
            fmt::format(
                "the implicit solve did not converge: its relative residual is {:.3g}, and the tolerance {:.3g}",
                solver_->residual(), plan_.tolerance)};
    }
    count_evaluations(solver_->evaluations());
}

template <class T>
void Stepper<T>::count_evaluations(std::size_t each) {
    const std::size_t real_particles = std::min(forces_.tile.count, particles_->count - first_);
    int moving = 0;
    for (std::size_t i = 0; i < real_particles; ++i) moving += h_[i] > 0 ? 1 : 0;
    varying_evaluations_ += static_cast<double>(each) * moving;
}

template class Stepper<float>;
template class Stepper<double>;

}  // namespace motes
