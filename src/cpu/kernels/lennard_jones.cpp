#include "cpu/kernels/neighbours.hpp"
#include "interactions/lennard_jones_law.hpp"

namespace motes::MOTES_ISA {
namespace {

template <class T>
struct Formulas : Physics<T> {
    MOTES_SUBSET(T);
#include "interactions/lennard_jones.glsl"
};

template <class T>
MOTES_KERNEL void lennard_jones(const PairPass<T>& pass, const LennardJonesLaw& law) {
    using Vec = Vector<Batch<T>>;
    constexpr std::size_t mass = 3;
    Formulas<T> formulas;
    const Batch<T> cutoff(static_cast<T>(law.cutoff));
    const Batch<T> sigma_squared(static_cast<T>(law.sigma * law.sigma));
    const Batch<T> per_sigma(static_cast<T>(1 / law.sigma));
    const Batch<T> epsilon(static_cast<T>(law.epsilon));
    const auto closeness = [&](const Neighbours<T>& other) {
        const Batch<T> square = dot(other.d, other.d);
        return select(other.exists && square < cutoff * cutoff, sigma_squared / square, Batch<T>(0));
    };
    const auto acceleration = [&](const Group<T>& group) {
        Vec sum(0);
        group.for_each_neighbour(
            [&](const auto& other) { sum += other.d * formulas.lennard_jones_pull(closeness(other)); });
        // In this order no number is much further from 1 than the acceleration.
        return Sums<T>{sum * per_sigma * (T(48) * epsilon / group.own[mass] * per_sigma)};
    };
    const auto potential = [&](const Group<T>& group) {
        Batch<T> sum(0);
        group.for_each_neighbour([&](const auto& other) { sum += formulas.lennard_jones_energy(closeness(other)); });
        return Sums<T>{{sum * (T(0.5) * epsilon / group.own[mass]), 0, 0}};
    };
    const auto surroundings = [&](const Group<T>& group) {
        Surroundings<T> around;
        group.for_each_neighbour([&](const auto& other) {
            const Batch<T> close = closeness(other);
            around.add_mass(other.exists, other[mass], other.d, cutoff);
            around.add_neighbour(close > Batch<T>(0), T(-48) * epsilon * formulas.lennard_jones_pull(close) / close);
        });
        return around.sums(group.own[mass], cutoff);
    };
    if (law.quantity == Quantity::acceleration) return sum_groups(pass, acceleration);
    law.quantity == Quantity::potential ? sum_groups(pass, potential) : sum_groups(pass, surroundings);
}

}  // namespace

void install_lennard_jones(KernelSet& set) {
    set.in_float.lennard_jones = lennard_jones<float>;
    set.in_double.lennard_jones = lennard_jones<double>;
}

}  // namespace motes::MOTES_ISA
