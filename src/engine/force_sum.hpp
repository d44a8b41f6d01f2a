#pragma once

#include "engine/interactions.hpp"
#include "engine/plan.hpp"
#include "platform/abandonment.hpp"
#include "platform/parallel.hpp"
#include "simd/workspace.hpp"

namespace motes {

/// Adds up a system's forces over a tile, or over the whole system in parallel chunks.
template <class T>
class ForceSum {
public:
    using In = Vectors<const T>;
    using Out = Vectors<T>;

    ForceSum(std::span<const PreparedForce> forces, const Interactions& interactions, Workspace<T>& workspace,
             int threads)
        : kernel(kernels<T>()), forces_(forces), interactions_(interactions), threads_(threads) {
        if (std::ranges::any_of(forces, [](const PreparedForce& prepared) { return !prepared.weight.empty(); }))
            unweighted_ = workspace.vectors();
        for (const PreparedForce& prepared : forces) {
            (prepared.traits.coupled ? has_coupled_ : has_local_) = true;
            meets_ |= prepared.traits.meets;
        }
    }

    /// Points the tile at these particles. Time and age are left to the caller.
    void point_at(const Particles<T>& particles, std::size_t first, std::size_t count) {
        const T* mass = particles.mass.data() + first;
        const In position = particles.position.data().from(first);
        tile = {count,
                position,
                particles.velocity.data().from(first),
                particles.optional.rest ? particles.rest.data().from(first) : position,
                mass,
                particles.size.data() + first,
                mass,
                mass,
                particles.id.data() + first};
    }

    /// Calls task(first, count) over the tile.
    template <class Task>
    void each(const Task& task) const {
        if (tile.count <= max_tile_size) return task(0, tile.count);
        parallel_chunks(tile.count, max_tile_size, threads(), task);
    }

    void evaluate(Quantity quantity, Out result, In dx = {}, In dv = {}) const {
        if (has_local_ || !has_coupled_) evaluate_local(quantity, result, dx, dv);
        if (has_coupled_) evaluate_coupled(quantity, result, dx, dv, has_local_);
    }

    /// Prepares evaluate_fused(), if the first force is a built-in one that reads position. Returns whether it is.
    bool fuse() {
        const auto is_plain = [&](std::size_t i) {
            return i < forces_.size() && forces_[i].weight.empty() && forces_[i].traits.reads_position &&
                   is_built_in(*forces_[i].force) && forces_[i].force->type() == forces_[0].force->type();
        };
        if (!is_plain(0)) return false;
        const auto index = find_kernel(kernel.forces, forces_[0].force->type());
        if (!index) return false;
        fused_kernel_ = kernel.forces[*index].run_fused;
        fused_count_ = is_plain(1) ? 2 : 1;
        return true;
    }

    bool is_wholly_fused() const { return fused_count_ == forces_.size(); }

    /// The accelerations at stages of a tile, which is looking at `position`; that is filled only if need be. There can
    /// be several stages only if the sum is wholly fused.
    void evaluate_fused(std::span<const Weights<T>> stages, const Out* results, const StateColumns<const T>& from,
                        const StepLength<T>& h, Out position) const {
        fused_kernel_({stages, results, from, h, tile, forces_[0].force->arguments().data(),
                       fused_count_ == 2 ? forces_[1].force->arguments().data() : nullptr,
                       is_wholly_fused() ? Out() : position});
        for (const PreparedForce& prepared : forces_.subspan(fused_count_))
            ask(prepared, {tile, *results, true}, unweighted_);
    }

    void evaluate_local(Quantity quantity, Out result, In dx = {}, In dv = {}) const {
        if (tile.count <= max_tile_size) return sum_local({tile, result, false, quantity, dx, dv}, unweighted_);
        each([&](std::size_t first, std::size_t count) {
            stop_if_abandoned();
            const auto part = [&](In columns) { return columns.x != nullptr ? columns.from(first) : columns; };
            sum_local({tile.part(first, count), result.from(first), false, quantity, part(dx), part(dv)},
                      unweighted_.x != nullptr ? unweighted_.from(first) : unweighted_);
        });
    }

    void evaluate_coupled(Quantity quantity, Out result, In dx, In dv, bool add = false) const {
        for (std::size_t i = 0; i < forces_.size(); ++i) {
            if (!forces_[i].traits.coupled || !answers(forces_[i], quantity)) continue;
            stop_if_abandoned();
            ask(forces_[i],
                {tile, result, std::exchange(add, true), quantity, dx, dv, threads_, 1, interactions_.box()},
                unweighted_, interactions_.of(i));
        }
        if (!add) clear(result, tile.count);
    }

    void stop_if_abandoned() const {
        if (abandonment_ != nullptr) abandonment_->check();
    }

    static void clear(Out columns, std::size_t count) {
        for (int axis = 0; axis < 3; ++axis) std::fill_n(columns.axis(axis), padded<T>(count), 0);
    }

    const Interactions& interactions() const { return interactions_; }

    const Kernels<T>& kernel;
    Tile<T> tile;

private:
    /// Waking threads costs more than a pass over a few chunks; and neighbours are not shared out in order of id.
    int threads() const { return tile.count >= (meets_ ? 16 : 2) * max_tile_size ? threads_ : 1; }

    static bool answers(const PreparedForce& prepared, Quantity quantity) {
        if (quantity == Quantity::own_derivative) return prepared.force->answers(quantity);
        return quantity != Quantity::potential || prepared.traits.has_potential;
    }

    static void ask_for_derivative(const PreparedForce& prepared, Query<T> query) {
        query.dt = prepared.dt;
        prepared.force->answers(query.quantity) ? prepared.force->evaluate(query)
                                                : prepared.force->differentiate_numerically(query);
    }

    static void ask_unweighted(const PreparedForce& prepared, const Query<T>& query, Interaction* interaction) {
        if (interaction != nullptr) return interaction->evaluate(query);
        query.quantity == Quantity::derivative ? ask_for_derivative(prepared, query) : prepared.force->evaluate(query);
    }

    void ask(const PreparedForce& prepared, const Query<T>& query, Out unweighted,
             Interaction* interaction = nullptr) const {
        if (prepared.weight.empty()) return ask_unweighted(prepared, query, interaction);
        Query<T> whole = query;
        whole.result = unweighted;
        whole.add = false;
        ask_unweighted(prepared, whole, interaction);
        kernel.weigh(query, unweighted, prepared.weight.data());
    }

    void sum_local(Query<T>&& query, Out unweighted) const {
        for (const PreparedForce& prepared : forces_) {
            if (prepared.traits.coupled || !answers(prepared, query.quantity)) continue;
            ask(prepared, query, unweighted);
            query.add = true;
        }
        if (!query.add) clear(query.result, query.tile.count);
    }

    std::span<const PreparedForce> forces_;
    const Interactions& interactions_;
    int threads_;
    const Abandonment* abandonment_ = Abandonment::current();
    Out unweighted_;
    void (*fused_kernel_)(const FusedStages<T>&) = nullptr;
    std::size_t fused_count_ = 0;
    bool has_local_ = false;
    bool has_coupled_ = false;
    bool meets_ = false;
};

/// A sum over all of some particles as they are at `time`, for looking at their forces between steps.
template <class T>
ForceSum<T> forces_at(std::span<const PreparedForce> forces, const Interactions& interactions,
                      const Particles<T>& particles, double time, Workspace<T>& workspace, int threads) {
    workspace.reset(particles.count);
    ForceSum<T> sum(forces, interactions, workspace, threads);
    sum.point_at(particles, 0, particles.count);
    const StateColumns<T> state = workspace.state();
    sum.kernel.copy(particles.count, sum.tile.position, state.x);
    sum.kernel.copy(particles.count, sum.tile.velocity, state.v);
    T* times = workspace.column();
    T* ages = workspace.column();
    sum.kernel.divide_time(particles.count, particles.birth.data(), {time, time, 0, 0, 0}, workspace.column(), times,
                           ages);
    sum.tile.position = state.x;
    sum.tile.velocity = state.v;
    sum.tile.time = times;
    sum.tile.age = ages;
    return sum;
}

}  // namespace motes
