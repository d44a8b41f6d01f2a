#include "cpu/tiles.hpp"

#include <mutex>

#include "model/part_type.hpp"
#include "platform/machine.hpp"
#include "platform/subnormals.hpp"

namespace motes {
namespace {

/// A share of the next tile in each step, since the processor stalls on many requests at once. Unless it is inlined,
/// GCC takes it to do nothing and drops the call.
template <class T>
[[gnu::always_inline]] inline void prefetch_next(const ParticleRange<T>& tile, std::int64_t step, std::int64_t steps) {
    const Particles<T>& particles = *tile.particles;
    const std::size_t end = std::min(tile.first + 2 * tile.count, particles.count);
    for (std::size_t i = tile.first + tile.count + step * packet_size<T>; i < end; i += steps * packet_size<T>) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            __builtin_prefetch(&particles.position[axis][i], 1, 2);
            __builtin_prefetch(&particles.velocity[axis][i], 1, 2);
        }
    }
}

/// Only a careful run checks each step, to name the one that fails.
template <class T>
std::optional<Failure> take_steps(Stepper<T>& stepper, const Stride& stride, const ParticleRange<T>& range,
                                  bool careful) {
    const Particles<T>& particles = *range.particles;
    const bool prefetches = particles.count > 16384 && range.count <= max_tile_size;
    const double eldest_birth = range.first >= stride.first_young ? particles.birth[range.first] : -forever;
    stepper.load(range);
    for (std::int64_t step = 0; step < stride.steps; ++step) {
        const double end = stride.times[step + 1];
        const bool is_last = step + 1 == stride.steps;
        if (prefetches) prefetch_next(range, step, stride.steps);
        if (is_last && particles.optional.previous) stepper.remember_position();
        if (!is_last && eldest_birth > end) continue;
        try {
            for (std::size_t part = 0; part < stride.substeps; ++part) stepper.take(stride.substep(step, part));
            if (careful) stepper.require_finite(end);
        } catch (const StepFailure& failure) {
            return Failure{0, end, failure.particle, failure.cause};
        }
    }
    return {};
}

/// The most particles whose working columns fit in the L1 cache. No result depends on it.
template <class T>
std::size_t tile_size(const Plan& plan) {
    const std::size_t stages = std::max<std::size_t>(plan.tableau.stages.size(), 1);
    const std::size_t columns =
        8 + 3 * stages + (plan.traits.reads_velocity || !plan.arguments.colliders.empty() ? 6 : 0);
    const bool typed = std::ranges::any_of(
        plan.forces(), [](const PreparedForce& prepared) { return prepared.force->part_type().about.typed_formulas; });
    const std::size_t step = (typed ? formula_width : 4) * packet_size<T>;
    return std::clamp(l1_cache_bytes() * 7 / 8 / (columns * sizeof(T)) / step * step, step, max_tile_size);
}

}  // namespace

Substep Stride::substep(std::int64_t step, std::size_t part) const {
    const double start = times[step];
    const double end = part + 1 == substeps ? times[step + 1] : start + static_cast<double>(part + 1) * h;
    return {start + static_cast<double>(part) * h, end, h, slack,
            static_cast<std::uint32_t>(first_salt + step * substeps + part)};
}

template <class T>
std::optional<Failure> take_stride(Stepper<T>& stepper, const Stride& stride, const ParticleRange<T>& range) {
    if (auto failure = take_steps(stepper, stride, range, false); failure || stepper.is_finite()) return failure;
    if (stride.steps > 1) return take_steps(stepper, stride, range, true);
    try {
        stepper.require_finite(stride.end());
    } catch (const StepFailure& failure) {
        return Failure{0, stride.end(), failure.particle, failure.cause};
    }
    return {};
}

template <class T>
std::optional<Failure> step_tiles(const Plan& plan, const Arguments& arguments, const Stride& stride,
                                  const ParticleRange<T>& all, const CoupledGroup<T>& group, int threads,
                                  double& varying_evaluations) {
    const std::size_t tile = tile_size<T>(plan);
    const std::size_t total = padded<T>(all.count);
    const std::size_t tiles = (total + tile - 1) / tile;
    const std::size_t work =
        total * stride.steps * stride.substeps * std::max<std::size_t>(plan.tableau.stages.size(), 1);
    const std::size_t tasks = std::min(tiles, std::clamp<std::size_t>(work / 8192, 1, threads));
    // Particles of one age do the same things, such as meeting the floor, so each thread takes stripes of all ages.
    const std::size_t stripe = std::min(padded<T>((total + tasks - 1) / std::max<std::size_t>(tasks, 1)), 32 * tile);
    std::mutex guard;
    std::optional<Failure> earliest;
    const auto step_tile = [&](Stepper<T>& stepper, std::size_t first, std::size_t count) {
        const auto failure = take_stride(stepper, stride,
                                         {all.particles, first, count, first + count > stride.first_young,
                                          all.has_pins || group.has_some_in(first, count), all.has_mortals});
        if (!failure) return stepper.store();
        const std::lock_guard lock(guard);
        if (!earliest || std::tie(failure->time, failure->particle) < std::tie(earliest->time, earliest->particle))
            earliest = failure;
    };
    parallel_for(tasks, threads, [&](std::size_t task) {
        const FlushSubnormals flush;
        thread_local Workspace<T> workspace;
        workspace.reset(max_tile_size);
        Stepper<T> stepper(plan, arguments, group.interactions, workspace, 1);
        for (std::size_t start = task * stripe; start < total; start += tasks * stripe) {
            const std::size_t end = std::min(start + stripe, total);
            for (std::size_t first = start; first < end; first += tile)
                step_tile(stepper, first, std::min(tile, end - first));
        }
        const std::lock_guard lock(guard);
        varying_evaluations += stepper.varying_evaluations();
    });
    return earliest;
}

template std::optional<Failure> take_stride(Stepper<float>&, const Stride&, const ParticleRange<float>&);
template std::optional<Failure> take_stride(Stepper<double>&, const Stride&, const ParticleRange<double>&);
template std::optional<Failure> step_tiles(const Plan&, const Arguments&, const Stride&, const ParticleRange<float>&,
                                           const CoupledGroup<float>&, int, double&);
template std::optional<Failure> step_tiles(const Plan&, const Arguments&, const Stride&, const ParticleRange<double>&,
                                           const CoupledGroup<double>&, int, double&);

}  // namespace motes
