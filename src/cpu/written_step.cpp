#include <fmt/format.h>

#include <cmath>

#include "cpu/stepper.hpp"

/// The part of Stepper that calls an integrator's own step().
namespace motes {

/// step() takes one h for all, but the newborn take a share of it and the pinned none. So each particle's time runs at
/// that share of the step's: its velocity is scaled by the share, and its acceleration by the square.
template <class T>
void Stepper<T>::step_as_written(const Substep& substep, const StateColumns<T>& next) {
    const Integrator& integrator = plan_.system().integrator;
    const std::size_t count = forces_.tile.count;
    std::vector<std::pair<std::size_t, double>> shares;
    for (std::size_t i = 0; i < count; ++i) {
        if (h_[i] != static_cast<T>(substep.h)) shares.emplace_back(i, h_[i] / substep.h);
    }
    const auto rows_of = [&](Vectors<const T> columns, int power_of_share) {
        Vec3Array rows(count);
        for (std::size_t i = 0; i < count; ++i) rows.data()[i] = columns.at(i);
        for (const auto& [i, share] : shares) rows[i] = share > 0 ? rows[i] * std::pow(share, power_of_share) : Vec3(0);
        return rows;
    };
    const auto put = [&](const State& state, const StateColumns<T>& to) {
        if (state.x.size() != count || state.v.size() != count) {
            throw InputError(fmt::format("the integrator '{}' gave {} positions and {} velocities for {} particles",
                                         integrator.name, state.x.size(), state.v.size(), count));
        }
        for (std::size_t i = 0; i < count; ++i) {
            to.x.set(i, state.x.data()[i]);
            to.v.set(i, state.v.data()[i]);
        }
        for (const auto& [i, share] : shares) {
            to.x.set(i, share > 0 ? state.x[i] : now_.x.at(i));
            to.v.set(i, share > 0 ? state.v[i] / share : now_.v.at(i));
        }
    };
    const Acceleration acceleration = [&](const State& state, double time) {
        put(state, stage_);
        look_at(stage_, static_cast<T>((time - substep.start) / substep.h));
        forces_.evaluate(Quantity::acceleration, accelerations_[0]);
        count_evaluations(1);
        return rows_of(accelerations_[0], 2);
    };

    State start{Vec3Array(count), rows_of(now_.v, 1)};
    for (std::size_t i = 0; i < count; ++i) start.x.data()[i] = now_.x.at(i);
    // These fill the padding.
    copy(now_, stage_);
    copy(now_, next);
    put(integrator.step(std::move(start), substep.start, substep.h, acceleration), next);
}

template void Stepper<float>::step_as_written(const Substep&, const StateColumns<float>&);
template void Stepper<double>::step_as_written(const Substep&, const StateColumns<double>&);

}  // namespace motes
