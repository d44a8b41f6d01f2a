#pragma once

#include "cpu/coupled_group.hpp"
#include "cpu/stepper.hpp"

namespace motes {

/// The steps that each tile takes before the next tile is loaded.
struct Stride {
    static constexpr std::int64_t most_steps = 64;

    std::int64_t steps = 0;
    std::array<double, most_steps + 1> times{};
    std::size_t substeps = 1;  ///< In each step.
    double h = 0;              ///< Of a substep.
    double slack = 0;          ///< See birth_slack.
    std::uint32_t first_salt = 0;
    /// The index of the first particle born in these steps.
    std::size_t first_young = std::numeric_limits<std::size_t>::max();

    Substep substep(std::int64_t step, std::size_t part) const;
    double end() const { return times[steps]; }
};

/// Takes the stride with one range, and leaves the result in the stepper.
template <class T>
std::optional<Failure> take_stride(Stepper<T>& stepper, const Stride& stride, const ParticleRange<T>& range);

/// Steps particles that do not act on each other, a tile at a time. Each stays in the L1 cache through the stride.
/// Returns the earliest failure, and adds to `varying_evaluations`.
template <class T>
std::optional<Failure> step_tiles(const Plan& plan, const Arguments& arguments, const Stride& stride,
                                  const ParticleRange<T>& all, const CoupledGroup<T>& group, int threads,
                                  double& varying_evaluations);

}  // namespace motes
