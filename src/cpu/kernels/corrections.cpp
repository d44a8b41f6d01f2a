#include "cpu/kernels/physics.hpp"

namespace motes::MOTES_ISA {
namespace {

template <class T>
MOTES_KERNEL void stop_at_surfaces(const Attempt<T>& attempt, std::span<const double> shapes, T* share) {
    Physics<T> physics{shapes.data()};
    const StateColumns<const T> before = attempt.before;
    const StateColumns<const T> after = attempt.after;
    for (int at = 0; at < std::ssize(shapes); at += SHAPE_NUMBERS) {
        const auto shape = physics.shape_at(at);
        for (std::size_t i = 0; i < attempt.count; i += lanes<T>) {
            const typename Physics<T>::Flight flight{load(before.x, i), load(before.v, i),  load(after.x, i),
                                                     load(after.v, i),  load(attempt.h, i), {}};
            store(share, i, min(load(share, i), physics.share_to_surface(flight, shape)));
        }
    }
}

template <class T>
MOTES_KERNEL void weigh_rebounds(std::size_t count, Vectors<const T> velocity, Vectors<const T> free_velocity,
                                 T* potential, T* free_potential) {
    Physics<T> physics;
    for (std::size_t i = 0; i < count; i += lanes<T>) {
        const auto v = load(velocity, i);
        const auto free_v = load(free_velocity, i);
        store(potential, i, physics.energy_gain(v, load(potential, i), free_v, load(free_potential, i)));
        store(free_potential, i, physics.rebound_energy(v, free_v));
    }
}

template <class T>
MOTES_KERNEL void lessen_rebounds(std::size_t count, Vectors<T> velocity, Vectors<const T> free_velocity,
                                  const T* share) {
    Physics<T> physics;
    for (std::size_t i = 0; i < count; i += lanes<T>)
        store(velocity, i, physics.with_less_rebound(load(velocity, i), load(free_velocity, i), load(share, i)));
}

template <class T, auto formula>
MOTES_KERNEL void constrain(const Tile<T>& tile, const StateColumns<T>& state, const T* h, std::uint32_t salt,
                            const double* arguments) {
    Physics<T> physics{arguments};
    auto rule = bound<1, formula>(physics);
    for (std::size_t i = 0; i < tile.count; i += lanes<T>) {
        const auto before = physics.particle(tile, i, salt);
        const auto after = rule(before);
        const auto moved = load(h, i) > Batch<T>(0);
        store(state.x, i, select(moved, after.x, before.x));
        store(state.v, i, select(moved, after.v, before.v));
    }
}

template <class T>
MOTES_KERNEL void rescale(std::size_t count, Vectors<T> velocity, const T* energy, const T* potential, const T* h) {
    Physics<T> physics;
    for (std::size_t i = 0; i < count; i += lanes<T>) {
        const auto v = load(velocity, i);
        store(
            velocity, i,
            select(load(h, i) > Batch<T>(0), physics.with_kinetic_energy(v, load(energy, i) - load(potential, i)), v));
    }
}

#define MOTES_CONSTRAINT(name) {#name, constrain<T, &Physics<T>::name##_constraint>},

template <class T>
constexpr
    typename decltype(Kernels<T>::constraints)::value_type constraints[]{MOTES_CONSTRAINT_FORMULAS(MOTES_CONSTRAINT)};

template <class T>
void install(Kernels<T>& kernels) {
    kernels.constraints = constraints<T>;
    kernels.stop_at_surfaces = stop_at_surfaces<T>;
    kernels.weigh_rebounds = weigh_rebounds<T>;
    kernels.lessen_rebounds = lessen_rebounds<T>;
    kernels.rescale = rescale<T>;
}

}  // namespace

MOTES_KERNEL void install_corrections(KernelSet& set) {
    install(set.in_float);
    install(set.in_double);
}

}  // namespace motes::MOTES_ISA
