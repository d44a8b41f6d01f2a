#include "cpu/implicit_solver.hpp"

#include <cmath>

#include "model/lengths.hpp"

namespace motes {

/// Vector operations on a range of particles. Dot products weigh by `weights_`.
template <class T>
struct ImplicitSolver<T>::Chunk {
    const ImplicitSolver& solver;
    const Kernels<T>& kernel;
    std::size_t first;
    std::size_t count;

    /// out = base + factor * in, times h if asked. An empty base is 0.
    void add(Out out, In base, double factor, In in, bool times_h = false) const {
        for (int axis = 0; axis < 3; ++axis) {
            kernel.scale_add(count, out.axis(axis) + first, base.x != nullptr ? base.axis(axis) + first : nullptr,
                             static_cast<T>(factor), times_h ? solver.h_ + first : nullptr, in.axis(axis) + first);
        }
    }
    void copy(Out out, In in) const { kernel.copy(count, in.from(first), out.from(first)); }
    double dot(In a, In b) const { return kernel.dot(count, a.from(first), b.from(first), solver.weights_ + first); }
    Matrices<T> part(const Matrices<T>& b) const { return {b[0].from(first), b[1].from(first), b[2].from(first)}; }
    void multiply(Out out, const Matrices<T>& blocks, In in) const {
        kernel.multiply(count, part(blocks), in.from(first), out.from(first));
    }

    /// Must follow each change of a vector that is about to be multiplied.
    void prepare_product(In p) const { add(solver.scaled_, {}, 1, p, true); }
    void finish_product(Out out, In p) const {
        if (solver.local_forces_vary_) multiply(out, solver.local_, p);
        add(out, solver.local_forces_vary_ ? In(out) : p, -1, solver.coupled_, true);
    }
};

template <class T>
ImplicitSolver<T>::ImplicitSolver(const Plan& plan, Workspace<T>& workspace)
    : plan_(plan), inverse_(workspace.matrices()) {
    for (Out* vectors : {&change_, &r_, &z_, &p_, &scaled_}) *vectors = workspace.vectors();
    if (!plan.traits.coupled) return;
    for (Out* vectors : {&q_, &coupled_, &shadow_, &t_}) *vectors = workspace.vectors();
    local_ = workspace.matrices();
    partial_sums_ = workspace.column();
    weights_ = workspace.column();
    local_forces_vary_ = std::ranges::any_of(plan.forces(), [](const PreparedForce& prepared) {
        return !prepared.traits.coupled && (prepared.traits.reads_position || prepared.traits.reads_velocity);
    });
}

template <class T>
template <class Task>
auto ImplicitSolver<T>::over_chunks(const Task& task) -> Sums {
    forces_->each([&](std::size_t first, std::size_t count) {
        const Chunk chunk{*this, forces_->kernel, first, count};
        if constexpr (std::is_void_v<decltype(task(chunk))>) {
            task(chunk);
        } else {
            const Sums sums = task(chunk);
            std::ranges::copy(sums, partial_sums_ + 2 * (first / max_tile_size));
        }
    });
    Sums total{};
    if constexpr (!std::is_void_v<std::invoke_result_t<Task, Chunk>>) {
        for (std::size_t chunk = 0; chunk * max_tile_size < forces_->tile.count; ++chunk) {
            total = {total[0] + partial_sums_[2 * chunk], total[1] + partial_sums_[2 * chunk + 1]};
        }
    }
    return total;
}

template <class T>
void ImplicitSolver<T>::begin_product(In p) {
    ++evaluations_;
    forces_->evaluate_coupled(Quantity::derivative, coupled_, scaled_, p);
}

template <class T>
void ImplicitSolver<T>::linearise(const StateColumns<const T>& from) {
    const std::size_t count = forces_->tile.count;
    evaluations_ = 5;  // the acceleration, K v, and three columns
    ForceSum<T>::clear(p_, count);
    forces_->evaluate(Quantity::acceleration, r_);
    over_chunks([&](const Chunk& c) { c.prepare_product(from.v); });
    forces_->evaluate(Quantity::derivative, z_, scaled_, p_);
    over_chunks([&](const Chunk& c) {
        c.add(r_, r_, 1, z_);
        c.add(r_, {}, 1, r_, true);
    });

    for (int axis = 0; axis < 3; ++axis) {
        const Out column = inverse_.at(axis);
        std::fill_n(p_.axis(axis), padded<T>(count), 1);
        over_chunks([&](const Chunk& c) { c.prepare_product(p_); });
        forces_->evaluate_local(Quantity::derivative, z_, scaled_, p_);
        if (plan_.traits.coupled) forces_->evaluate_coupled(Quantity::own_derivative, coupled_, scaled_, p_);
        over_chunks([&](const Chunk& c) {
            c.add(column, p_, -1, z_, true);
            if (local_forces_vary_) c.copy(local_.at(axis), column);
            if (plan_.traits.coupled) c.add(column, column, -1, coupled_, true);
        });
        std::fill_n(p_.axis(axis), padded<T>(count), 0);
    }
    over_chunks([&](const Chunk& c) { c.kernel.invert(c.count, c.part(inverse_)); });
}

template <class T>
double ImplicitSolver<T>::normalise() {
    const Kernels<T>& kernel = forces_->kernel;
    const std::size_t count = forces_->tile.count;
    const T* mass = forces_->tile.mass;
    if (plan_.traits.symmetric) {
        const double per_mass = 1 / unit_near(kernel.largest(count, {mass, mass, mass}));
        for (std::size_t i = 0; i < padded<T>(count); ++i)
            weights_[i] = mass[i] > 0 ? static_cast<T>(mass[i] * per_mass) : 1;
    } else {
        std::fill_n(weights_, padded<T>(count), 1);
    }
    const double unit = unit_near(kernel.largest(count, r_));
    over_chunks([&](const Chunk& c) { c.add(r_, {}, 1 / unit, r_); });
    return unit;
}

template <class T>
bool ImplicitSolver<T>::converged(double squared_residual, double squared_start) {
    residual_ = squared_start > 0 ? std::sqrt(squared_residual / squared_start) : squared_start;
    return residual_ <= plan_.tolerance;
}

template <class T>
bool ImplicitSolver<T>::conjugate_gradients() {
    const auto precondition = [&](const Chunk& c) {
        c.multiply(z_, inverse_, r_);
        return Sums{c.dot(r_, r_), c.dot(r_, z_)};
    };
    Sums now = over_chunks(precondition);
    const double start = now[0];
    double beta = 0;
    for (int iteration = 0; !converged(now[0], start); ++iteration) {
        if (iteration == max_iterations || !std::isfinite(residual_)) return false;
        over_chunks([&](const Chunk& c) {
            c.add(p_, z_, beta, p_);
            c.prepare_product(p_);
        });
        begin_product(p_);
        const double alpha = now[1] / over_chunks([&](const Chunk& c) {
                                 c.finish_product(q_, p_);
                                 return Sums{c.dot(p_, q_), 0};
                             })[0];
        const Sums next = over_chunks([&](const Chunk& c) {
            c.add(change_, change_, alpha, p_);
            c.add(r_, r_, -alpha, q_);
            return precondition(c);
        });
        beta = next[1] / now[1];
        now = next;
    }
    return true;
}

template <class T>
bool ImplicitSolver<T>::stabilised_biconjugate_gradients() {
    const auto restart = [&](const Chunk& c) {
        c.copy(shadow_, r_);
        c.copy(p_, r_);
        return Sums{c.dot(r_, r_), c.dot(r_, r_)};
    };
    const auto preconditioned_product = [&](In in, const auto& finish) {
        over_chunks([&](const Chunk& c) {
            c.multiply(z_, inverse_, in);
            c.prepare_product(z_);
        });
        begin_product(z_);
        return over_chunks(finish);
    };
    Sums now = over_chunks(restart);
    const double start = now[0];
    for (int iteration = 0; !converged(now[0], start); ++iteration) {
        if (iteration == max_iterations || !std::isfinite(residual_)) return false;
        const double alpha = now[1] / preconditioned_product(p_, [&](const Chunk& c) {
                                 c.finish_product(q_, z_);
                                 return Sums{c.dot(shadow_, q_), 0};
                             })[0];
        over_chunks([&](const Chunk& c) {
            c.add(change_, change_, alpha, z_);
            c.add(r_, r_, -alpha, q_);
        });
        const Sums fit = preconditioned_product(r_, [&](const Chunk& c) {
            c.finish_product(t_, z_);
            return Sums{c.dot(t_, r_), c.dot(t_, t_)};
        });
        const double omega = fit[1] > 0 ? fit[0] / fit[1] : 0;
        const Sums next = over_chunks([&](const Chunk& c) {
            c.add(change_, change_, omega, z_);
            c.add(r_, r_, -omega, t_);
            return Sums{c.dot(r_, r_), c.dot(shadow_, r_)};
        });
        // The method breaks down when the residual turns at right angles to its shadow.
        if (omega == 0 || std::abs(next[1]) < std::numeric_limits<T>::epsilon() * std::sqrt(next[0] * start)) {
            now = over_chunks(restart);
            continue;
        }
        const double beta = next[1] / now[1] * alpha / omega;
        over_chunks([&](const Chunk& c) {
            c.add(p_, p_, -omega, q_);
            c.add(p_, r_, beta, p_);
        });
        now = next;
    }
    return true;
}

template <class T>
bool ImplicitSolver<T>::step(const ForceSum<T>& forces, const StateColumns<const T>& from, const T* h,
                             const StateColumns<T>& to) {
    forces_ = &forces;
    h_ = h;
    linearise(from);
    double unit = 1;
    if (plan_.traits.coupled) {
        unit = normalise();
        ForceSum<T>::clear(change_, forces.tile.count);
        if (!(plan_.traits.symmetric ? conjugate_gradients() : stabilised_biconjugate_gradients())) return false;
    }
    over_chunks([&](const Chunk& c) {
        if (!plan_.traits.coupled) c.multiply(change_, inverse_, r_);
        c.add(to.v, from.v, unit, change_);
        c.add(to.x, from.x, 1, to.v, true);
    });
    return true;
}

template class ImplicitSolver<float>;
template class ImplicitSolver<double>;

}  // namespace motes
