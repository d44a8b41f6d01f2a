#include <cmath>
#include <glm/geometric.hpp>

#include "cpu/stepper.hpp"
#include "particles/life.hpp"

/// The part of Stepper that acts after the integrator.
namespace motes {

template <class T>
void Stepper<T>::correct(const Substep& substep, const StateColumns<T>& next) {
    const StateColumns<const T> before = std::exchange(now_, next);
    look_at(next, 1);
    for (const Correction& pass : plan_.corrections) {
        switch (pass.kind) {
            case Correction::keep_energy:
                keep_energy(next);
                break;
            case Correction::collide:
                collide(substep, before, next);
                break;
            case Correction::limit_rebounds:
                limit_rebounds(next);
                break;
            case Correction::interact:
                forces_.interactions().correct(Passage<T>{before.x, next.x, next.v, forces_.tile.mass, h_, threads_});
                break;
            case Correction::constrain:
                constrain(arguments_.constraints[pass.constraint], substep, next);
                break;
            case Correction::record_energy:
                record_energy(false);
        }
    }
}

template <class T>
void Stepper<T>::constrain(const Constraint& constraint, const Substep& substep, const StateColumns<T>& next) {
    const auto rule = kernel_.constraints[kernel_index(kernel_.constraints, constraint.type())].run;
    forces_.each([&](std::size_t first, std::size_t count) {
        rule(forces_.tile.part(first, count), next.from(first), h_ + first, substep.salt,
             constraint.arguments().data());
    });
}

template <class T>
void Stepper<T>::collide(const Substep& substep, const StateColumns<const T>& before, const StateColumns<T>& next) {
    if (free_flight_) copy(next, *free_flight_);
    forces_.each([&](std::size_t first, std::size_t count) {
        const auto unfinished = kernel_.collide({count, before.from(first), next.from(first), h_ + first,
                                                 forces_.tile.size + first, particles_->birth.data() + first_ + first,
                                                 lifespan_ + first, substep.end, arguments_.colliders, shape_kinds_});
        if (unfinished) throw StepFailure{forces_.tile.id[first + *unfinished], too_many_bounces};
    });
}

template <class T>
void Stepper<T>::limit_rebounds(const StateColumns<T>& next) {
    const std::size_t count = forces_.tile.count;
    const auto is_unchanged = [&](int axis) {
        return std::equal(next.v.axis(axis), next.v.axis(axis) + count, free_flight_->v.axis(axis));
    };
    if (is_unchanged(0) && is_unchanged(1) && is_unchanged(2)) return;
    forces_.evaluate(Quantity::potential, stage_.x);
    forces_.tile.position = free_flight_->x;
    forces_.evaluate(Quantity::potential, stage_.v);
    forces_.tile.position = next.x;
    T* gain = stage_.x.x;
    T* rebound = stage_.v.x;
    kernel_.weigh_rebounds(count, next.v, free_flight_->v, gain, rebound);
    // Coupled particles share their potential, so those that bounced pay for the gain of all.
    double all_gain = 0;
    double all_rebound = 0;
    for (std::size_t i = 0; i < count && plan_.traits.coupled; ++i) {
        all_gain += static_cast<double>(forces_.tile.mass[i]) * gain[i];
        all_rebound += static_cast<double>(forces_.tile.mass[i]) * rebound[i];
    }
    T* share = gain;
    for (std::size_t i = 0; i < padded<T>(count); ++i)
        share[i] = plan_.traits.coupled ? static_cast<T>(all_gain / all_rebound) : gain[i] / rebound[i];
    kernel_.lessen_rebounds(count, next.v, free_flight_->v, share);
}

template <class T>
void Stepper<T>::keep_energy(const StateColumns<T>& state) {
    const Tile<T>& tile = forces_.tile;
    forces_.evaluate(Quantity::potential, stage_.x);
    const T* potential = stage_.x.x;
    if (!plan_.traits.coupled) return kernel_.rescale(tile.count, state.v, energy_, potential, h_);
    // Coupled particles trade energy, so only the total is kept.
    double wanted = 0;
    for (std::size_t i = 0; i < tile.count; ++i)
        wanted += tile.mass[i] * (static_cast<double>(energy_[i]) - potential[i]);
    double kinetic = 0;
    for (std::size_t i = 0; i < tile.count; ++i) kinetic += tile.mass[i] * glm::dot(state.v.at(i), state.v.at(i)) / 2;
    const T factor = static_cast<T>(kinetic > 0 ? std::sqrt(std::max(wanted, 0.0) / kinetic) : 1);
    for (int axis = 0; axis < 3; ++axis)
        kernel_.scale_add(tile.count, state.v.axis(axis), nullptr, factor, nullptr, state.v.axis(axis));
}

template <class T>
void Stepper<T>::record_energy(bool only_missing) {
    forces_.tile.position = now_.x;
    forces_.tile.velocity = now_.v;
    forces_.evaluate(Quantity::potential, stage_.x);
    for (std::size_t i = 0; i < forces_.tile.count; ++i) {
        if (only_missing ? !std::isnan(energy_[i]) : h_[i] == 0) continue;
        energy_[i] = static_cast<T>(stage_.x.x[i] + glm::dot(now_.v.at(i), now_.v.at(i)) / 2);
    }
}

template void Stepper<float>::correct(const Substep&, const StateColumns<float>&);
template void Stepper<double>::correct(const Substep&, const StateColumns<double>&);
template void Stepper<float>::record_energy(bool);
template void Stepper<double>::record_energy(bool);

}  // namespace motes
