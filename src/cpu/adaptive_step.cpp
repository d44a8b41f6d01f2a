#include <fmt/format.h>

#include <cmath>

#include "cpu/stepper.hpp"
#include "particles/life.hpp"

/// The part of Stepper that chooses its own steps.
namespace motes {

/// Each particle has steps of its own length, unless forces couple them. Every substep starts with one whole step, so
/// nothing is carried between substeps.
template <class T>
void Stepper<T>::take_adaptive(const Substep& substep) {
    constexpr int max_attempts = 200'000;
    const std::size_t count = forces_.tile.count;
    // Among many, some pair crosses a cutoff in every step, and the jump in its force has no smaller error.
    const bool jumps = plan_.traits.meets && count > 100 && plan_.system().keys().tolerance == SystemKeys().tolerance;
    const double tolerance = jumps ? 1e-5 : plan_.tolerance;
    whole_length_ = -1;
    divide(substep);
    const T* lifespan = plan_.kills ? lifespan_ : particles_->lifespan.data() + first_;
    for (std::size_t i = 0; i < count && has_mortals_; ++i) {
        if (!is_alive(substep.start - particles_->birth[first_ + i], lifespan[i])) h_[i] = 0;
    }
    std::copy_n(h_, count, remaining_);
    std::fill_n(zero_, padded<T>(count), 0);
    std::fill_n(cut_length_, count, 0);
    const StateColumns<const T> zero{{zero_, zero_, zero_}, {zero_, zero_, zero_}};
    for (int attempt = 0;; ++attempt) {
        forces_.stop_if_abandoned();
        const StateColumns<T> trial = spare_state();
        run_stages(trial);
        count_evaluations(plan_.tableau.stages.size());
        combine(error_weights_, zero, stage_);
        const Attempt<T> tried{count,
                               now_,
                               trial,
                               stage_,
                               accelerations_[0],
                               accelerations_[plan_.tableau.stages.size() - 1],
                               h_,
                               static_cast<T>(substep.h),
                               static_cast<T>(tolerance)};
        kernel_.measure_error(tried, error_, allowed_);
        // The stages may all miss a thin region, and then show no error.
        std::fill_n(share_, padded<T>(count), 1);
        if (!arguments_.regions.empty()) kernel_.stop_at_surfaces(tried, arguments_.regions, share_);
        const bool done = judge_attempt(substep, trial);
        correct(substep, trial);
        if (done) return;
        if (attempt == max_attempts) {
            const auto slowest = std::max_element(remaining_, remaining_ + count) - remaining_;
            throw StepFailure{forces_.tile.id[slowest], fmt::format("{} did not cross one step in {} tries",
                                                                    plan_.system().integrator.name, max_attempts)};
        }
        kernel_.scale_add(count, start_time_, start_time_, 1, nullptr, h_);
        kernel_.scale_add(count, start_age_, start_age_, 1, nullptr, h_);
        for (std::size_t i = 0; i < count; ++i) h_[i] = std::min(next_length_[i], remaining_[i]);
    }
}

/// Takes back the steps whose error is too large, and picks the next lengths. Returns whether all have arrived.
template <class T>
bool Stepper<T>::judge_attempt(const Substep& substep, const StateColumns<T>& trial) {
    const std::size_t count = forces_.tile.count;
    const double shortest = substep.h * (std::is_same_v<T, float> ? 5e-7 : 1e-12);
    std::size_t worst = 0;
    if (plan_.traits.coupled) {
        // They step together, and the liveliest sets the scale for all.
        T allowed = 0;
        T share = 1;
        for (std::size_t i = 0; i < count; ++i) {
            if (h_[i] == 0) continue;
            if (h_[worst] == 0 || std::isnan(error_[i]) || error_[i] > error_[worst]) worst = i;
            allowed = std::max(allowed, allowed_[i]);
            share = std::min(share, share_[i]);
        }
        std::fill_n(error_, count, T(error_[worst]));
        std::fill_n(allowed_, count, allowed);
        std::fill_n(share_, count, share);
    }
    const auto passes = [&](std::size_t i) {
        return static_cast<int>(error_[i] <= allowed_[i]) & static_cast<int>(share_[i] == 1);
    };
    int arrived = 0;
    for (std::size_t i = 0; i < count; ++i) arrived += passes(i) & static_cast<int>(h_[i] == remaining_[i]);
    if (arrived == static_cast<int>(count)) return true;

    bool done = true;
    for (std::size_t i = 0; i < count; ++i) {
        const T attempted = h_[i];
        if (passes(i) != 0) {
            remaining_[i] -= attempted;
        } else {
            h_[i] = 0;
            trial.x.set(i, now_.x.at(i));
            trial.v.set(i, now_.v.at(i));
        }
        next_length_[i] = 0;
        if (remaining_[i] == 0) continue;
        done = false;
        const double excess = error_[i] == 0 ? 0 : error_[i] / allowed_[i];
        const double factor = std::isnan(excess) ? 0.2 : std::clamp(0.9 * std::pow(excess, -0.2), 0.2, 5.0);
        // A stop at a surface says nothing about the error, so the step that it cut short is tried again after it.
        const T resumed = std::exchange(cut_length_[i], share_[i] < 1 ? std::max(cut_length_[i], attempted) : 0);
        next_length_[i] = share_[i] < 1 ? attempted * share_[i]
                                        : std::max(attempted * static_cast<T>(factor), h_[i] > 0 ? resumed : 0);
        if (share_[i] == 1 && resumed == 0 && next_length_[i] < std::min<double>(shortest, attempted)) {
            throw StepFailure{forces_.tile.id[plan_.traits.coupled ? worst : i],
                              fmt::format("the {} step collapsed to {:.2g} s, as it does where a force is infinite",
                                          plan_.system().integrator.name, next_length_[i])};
        }
    }
    return done;
}

template void Stepper<float>::take_adaptive(const Substep&);
template void Stepper<double>::take_adaptive(const Substep&);

}  // namespace motes
