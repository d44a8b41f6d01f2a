#include "cpu/kernels/neighbours.hpp"
#include "interactions/liquid_law.hpp"

namespace motes::MOTES_ISA {
namespace {

template <class T>
struct Formulas : Physics<T> {
    MOTES_SUBSET(T);
    using typename Physics<T>::Surface;
    using Physics<T>::shape_at;
    using Physics<T>::surface_of;
    using Physics<T>::turning;
#include "interactions/liquid.glsl"

    explicit Formulas(const LiquidLaw& whole) : law(whole) { this->numbers = law.walls.data(); }

    real nearness(const Neighbours<T>& other) {
        return select(other.exists, liquid_nearness(other.d, per_reach), real(0));
    }
    Share walls(const Group<T>& group) {
        return liquid_walls(group.own.vector(0), static_cast<int>(law.walls.size() / collider_numbers),
                            static_cast<T>(law.wall_share), static_cast<T>(law.radius), static_cast<T>(law.wall_range),
                            static_cast<T>(law.corner));
    }

    const LiquidLaw& law;
    const T per_reach = static_cast<T>(1 / law.reach);
};

/// Sums the density, and stores what follows from it.
template <class T>
MOTES_KERNEL void sum_density(const PairPass<T>& pass, const LiquidLaw& law) {
    using Real = Batch<T>;
    constexpr std::size_t usual_at = 3;
    constexpr std::size_t rest_at = 4;
    Formulas<T> formulas(law);
    const auto lag = static_cast<T>(law.lag);
    const auto stiffness = static_cast<T>(law.stiffness);
    sum_groups(pass, [&](const Group<T>& group) {
        const auto is_old = group.own[usual_at] >= Real(0);
        Real sum(1);
        Real count(0);
        Real old_count(0);
        group.for_each_neighbour([&](const auto& other) {
            const Real nearness = formulas.nearness(other);
            sum += formulas.liquid_bump(nearness);
            const auto is_near = nearness > Real(0);
            count = select(is_near, count + T(1), count);
            old_count = select(is_near && other[usual_at] >= Real(0), old_count + T(1), old_count);
        });
        const auto meets_newborn = !is_old || old_count < count;
        const Real density = sum * static_cast<T>(law.per_sum) + formulas.walls(group).value;
        const Real usual = select(is_old, group.own[usual_at], Real(0));
        const auto parcel =
            formulas.liquid_parcel(density, select(is_old, group.own[rest_at], Real(1)), usual, meets_newborn);
        const Real push = stiffness * formulas.liquid_push(parcel, lag);
        if (law.pass == LiquidLaw::Pass::potential)
            return Sums<T>{{stiffness * formulas.liquid_energy(parcel, lag), 0, 0}};
        if (law.pass == LiquidLaw::Pass::surroundings) {
            const Real whole = density * static_cast<T>(law.density);
            return Sums<T>{{whole, whole * density * push * static_cast<T>(law.response), count}};
        }
        // The loss goes on at 1, so that it gets there.
        const Real loss = select(parcel.squeeze < static_cast<T>(law.pressed),
                                 (parcel.rest - T(0.95)) * static_cast<T>(law.loosening), Real(0));
        const Real rest = max(parcel.rest - loss, Real(1));
        const Real next_usual = usual + parcel.quick * static_cast<T>(law.habit) +
                                select(meets_newborn, parcel.rest / rest - T(1), Real(0));
        return Sums<T>{{push, T(1) / max(density, Real(1)), rest},
                       select(xsimd::isnan(group.own[usual_at]), Real(-1), next_usual)};
    });
}

template <class T>
MOTES_KERNEL void sum_forces(const PairPass<T>& pass, const LiquidLaw& law) {
    using Real = Batch<T>;
    using Vec = Vector<Real>;
    constexpr std::size_t push = 3;
    constexpr std::size_t velocity = 4;
    constexpr std::size_t weight = 7;
    Formulas<T> formulas(law);
    const Real drag(static_cast<T>(law.viscosity * law.shear));
    sum_groups(pass, [&](const Group<T>& group) {
        const Values<T>& own = group.own;
        Vec sum(0);
        group.for_each_neighbour([&](const auto& other) {
            const Real nearness = formulas.nearness(other);
            // Viscosity acts along the line between two, and so keeps angular momentum.
            const Real parting = dot(other.vector(velocity) - own.vector(velocity), other.d);
            sum += other.d * formulas.liquid_pull(nearness, own[push] + other[push],
                                                  drag * min(own[weight], other[weight]) * parting);
        });
        // Where it is far too dense, as at a hose, pairs also push askew. Nothing else would part two at one place, or
        // let a perfect line or sheet buckle.
        const Real crowded(static_cast<T>(1 / 1.05));
        if (xsimd::any(own[weight] < crowded)) [[unlikely]] {
            group.for_each_neighbour([&](const auto& other) {
                const Real nearness = formulas.nearness(other);
                const auto swerve = nearness > Real(0) && max(own[weight], other[weight]) < crowded;
                if (!xsimd::any(swerve)) return;
                const Real pull = formulas.liquid_pull(nearness, own[push] + other[push], Real(0));
                sum += select(swerve, group.any_direction(other) * (pull * static_cast<T>(law.reach / 50)), Vec(0));
            });
        }
        return Sums<T>{sum * Real(static_cast<T>(20 * law.per_sum / law.reach)) * Real(formulas.per_reach) -
                       formulas.walls(group).slope * own[push]};
    });
}

template <class T>
void liquid(const PairPass<T>& pass, const LiquidLaw& law) {
    law.pass == LiquidLaw::Pass::acceleration ? sum_forces(pass, law) : sum_density(pass, law);
}

}  // namespace

void install_liquid(KernelSet& set) {
    set.in_float.liquid = liquid<float>;
    set.in_double.liquid = liquid<double>;
}

}  // namespace motes::MOTES_ISA
