#pragma once

#include "cpu/implicit_solver.hpp"

namespace motes {

/// A step that cannot be taken.
struct StepFailure {
    std::optional<std::uint64_t> particle;
    std::string cause;
};

/// Particles that are stepped at once, and what there may be among them.
template <class T>
struct ParticleRange {
    Particles<T>* particles = nullptr;
    std::size_t first = 0;
    std::size_t count = 0;
    bool has_young = false;  ///< That are born during the steps to come.
    bool has_pins = false;
    bool has_mortals = false;
};

/// Advances a range of particles in scratch columns: a tile, or a whole coupled system. The particles themselves
/// change only in store().
template <class T>
class Stepper {
public:
    /// `workspace` has been reset for the longest range.
    Stepper(const Plan& plan, const Arguments& arguments, const Interactions& interactions, Workspace<T>& workspace,
            int threads);

    void load(const ParticleRange<T>& range);
    /// Throws StepFailure.
    void take(const Substep& substep);
    bool is_finite() const;
    /// Throws StepFailure if a particle that is alive at `time` is not finite.
    void require_finite(double time) const;
    void remember_position();
    void store();
    /// Accelerations and derivatives of one particle worked out so far, unless the step is a fixed tableau.
    double varying_evaluations() const { return varying_evaluations_; }

private:
    Weights<T> weights_of(const Stage& stage, bool with_velocity) const;
    void begin_substep(const Substep& substep) const;
    void divide(const Substep& substep);
    void look_at(const StateColumns<const T>& state, T share_of_step);
    /// Leaves the result of the step in `next`.
    void run_stages(const StateColumns<T>& next);
    void combine(const Weights<T>& weights, const StateColumns<const T>& from, const StateColumns<T>& to) const;
    void integrate(const Substep& substep, const StateColumns<T>& next);
    void step_implicitly(const StateColumns<T>& next);
    void step_as_written(const Substep& substep, const StateColumns<T>& next);
    void take_adaptive(const Substep& substep);
    bool judge_attempt(const Substep& substep, const StateColumns<T>& trial);
    void count_evaluations(std::size_t each);
    void correct(const Substep& substep, const StateColumns<T>& next);
    void collide(const Substep& substep, const StateColumns<const T>& before, const StateColumns<T>& next);
    void limit_rebounds(const StateColumns<T>& next);
    void constrain(const Constraint& constraint, const Substep& substep, const StateColumns<T>& next);
    void keep_energy(const StateColumns<T>& state);
    void record_energy(bool only_missing);
    const StateColumns<T>& spare_state() const;
    void copy(const StateColumns<const T>& from, const StateColumns<T>& to) const;

    const Plan& plan_;
    const Arguments& arguments_;
    const Kernels<T>& kernel_;
    ForceSum<T> forces_;
    std::optional<ImplicitSolver<T>> solver_;

    Particles<T>* particles_ = nullptr;
    std::size_t first_ = 0;
    StateColumns<const T> now_;
    std::array<StateColumns<T>, 2> states_;
    StateColumns<T> stage_;
    std::optional<StateColumns<T>> free_flight_;  ///< The end of a step before contact, if the plan limits rebounds.
    std::array<Vectors<T>, limits::stages> accelerations_;
    std::array<Weights<T>, limits::stages> stage_weights_;
    Weights<T> result_weights_;
    Weights<T> error_weights_;
    Vectors<T> previous_;
    int shape_kinds_;
    double varying_evaluations_ = 0;
    bool accelerations_known_ = false;
    bool is_predicted_ = false;  ///< The first stage's acceleration is known from the last substep.
    bool has_young_ = false;
    bool has_pins_ = false;
    bool has_mortals_ = false;
    bool fused_;
    std::size_t stages_at_once_ = 0;  ///< The first stages, that one call of the fused kernel takes.
    int threads_;
    bool keeps_old_state_;
    StepLength<T> length_{};
    bool needs_lengths_;        ///< Whether anything reads `h_` when all particles take the same step.
    double whole_length_ = -1;  ///< What `h_` holds for every particle that moves, if that is one value.

    T *h_, *start_time_, *start_age_, *time_, *age_, *lifespan_, *energy_;
    T *zero_, *remaining_, *next_length_, *cut_length_, *error_, *allowed_, *share_;  // of an adaptive step
};

}  // namespace motes
