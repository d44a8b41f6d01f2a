#pragma once

#include "engine/force_sum.hpp"

namespace motes {

/// One backward Euler step, linearised: (I - h B - h^2 K) dv = h (a + h K v), where K and B are the derivatives of the
/// acceleration by position and velocity. With only local forces that is a 3x3 system for each particle. With coupled
/// ones it is solved without a matrix, by conjugate gradients, or by BiCGStab where a derivative is not symmetric.
template <class T>
class ImplicitSolver {
public:
    ImplicitSolver(const Plan& plan, Workspace<T>& workspace);

    /// `forces` looks at the state `from`. Returns false if the solve does not converge.
    bool step(const ForceSum<T>& forces, const StateColumns<const T>& from, const T* h, const StateColumns<T>& to);
    double residual() const { return residual_; }
    /// Of the forces or their derivatives, in the last step.
    std::size_t evaluations() const { return evaluations_; }
    static constexpr int max_iterations = 20000;

private:
    using In = Vectors<const T>;
    using Out = Vectors<T>;
    using Sums = std::array<double, 2>;

    void linearise(const StateColumns<const T>& from);
    /// Brings the right-hand side and the weights near 1, so that no sum of squares leaves the range of T. Returns the
    /// unit of the solution.
    double normalise();
    bool conjugate_gradients();
    bool stabilised_biconjugate_gradients();
    bool converged(double squared_residual, double squared_start);

    /// Runs task(chunk) on each chunk of particles, and adds up the results in a fixed order.
    template <class Task>
    Sums over_chunks(const Task& task);
    /// Works out the coupled forces' part of the matrix times `p`, for Chunk::finish_product().
    void begin_product(In p);
    struct Chunk;

    const Plan& plan_;
    const ForceSum<T>* forces_ = nullptr;
    const T* h_ = nullptr;
    bool local_forces_vary_ = false;
    double residual_ = 0;
    std::size_t evaluations_ = 0;

    Matrices<T> inverse_;  ///< Of the matrix's diagonal blocks: the preconditioner.
    Matrices<T> local_;    ///< The identity less the local forces' part.
    Out change_;           ///< The solution, dv.
    Out r_, z_, p_, q_, scaled_, coupled_, shadow_, t_;
    T* partial_sums_ = nullptr;
    T* weights_ =
        nullptr;  ///< The masses if they make the matrix symmetric; otherwise 1, so that a light body counts too.
};

}  // namespace motes
