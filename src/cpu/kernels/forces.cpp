#include "cpu/kernels/physics.hpp"

namespace motes::MOTES_ISA {
namespace {

template <class T, auto force, auto dual_force, auto potential>
MOTES_KERNEL void local_force(const Query<T>& query, const double* arguments) {
    const Tile<T> tile = query.tile;
    Physics<T> physics{arguments};
    if (query.quantity == Quantity::acceleration) {
        auto formula = bound<1, force>(physics);
        answer(query, 0, tile.count, [&](std::size_t i) { return formula(physics.particle(tile, i)); });
    } else if (query.quantity == Quantity::derivative) {
        Physics<T, Dual<T>> duals{arguments};
        auto formula = bound<1, dual_force>(duals);
        answer(query, 0, tile.count, [&](std::size_t i) {
            auto particle = duals.particle(tile, i);
            particle.x = make_dual(load(tile.position, i), load(query.dx, i));
            particle.v = make_dual(load(tile.velocity, i), load(query.dv, i));
            return slope_of(formula(particle));
        });
    } else if constexpr (!std::is_null_pointer_v<decltype(potential)>) {
        auto formula = bound<1, potential>(physics);
        answer(query, 0, tile.count,
               [&](std::size_t i) { return Vector<Batch<T>>(formula(physics.particle(tile, i)), 0, 0); });
    }
}

template <class T, auto force>
MOTES_KERNEL void fused_stages(const FusedStages<T>& stages) {
    const Tile<T> tile = stages.tile;
    const Vectors<const T> x = stages.from.x;
    const Vectors<const T> v = stages.from.v;
    const Vectors<T> position = stages.position;
    const bool has_twin = stages.twin_arguments != nullptr;
    Physics<T> physics;
    auto first = bound<1, force>(Physics<T>{stages.arguments});
    auto twin = bound<1, force>(Physics<T>{has_twin ? stages.twin_arguments : stages.arguments});
    for (std::size_t s = 0; s < stages.weights.size(); ++s) {
        const Weights<T>& weights = stages.weights[s];
        const Vectors<const T> earlier = weights.acceleration[0];
        const Vectors<T> result = stages.accelerations[s];
        const auto run = [&](const auto& place) {
            for (std::size_t i = 0; i < tile.count; i += lanes<T>) {
                auto p = physics.particle(tile, i);
                p.x = place(i);
                if (position.x != nullptr) store(position, i, p.x);
                store(result, i, has_twin ? first(p) + twin(p) : first(p));
            }
        };
        const T time = weights.time;
        const T weight = weights.position[0];
        const auto run_with = [&](const auto& h) {
            const auto drifted = [&](std::size_t i) { return load(x, i) + load(v, i) * (h(i) * time); };
            if (weights.terms == 0) return run(drifted);
            run([&](std::size_t i) { return drifted(i) + load(earlier, i) * (h(i) * h(i) * weight); });
        };
        weights.terms == 0 && time == 0 ? run([&](std::size_t i) { return load(x, i); })
                                        : with_length(stages.h, run_with);
    }
}

template <class T>
MOTES_KERNEL void weigh(const Query<T>& query, Vectors<const T> unweighted, const double* arguments) {
    const Tile<T> tile = query.tile;
    Physics<T> physics{arguments};
    auto weight_of = bound<1, &Physics<T>::force_weight>(physics);
    answer(query, 0, tile.count, [&](std::size_t i) {
        const Batch<T> weight = weight_of(physics.particle(tile, i));
        return select(weight == Batch<T>(0), Vector<Batch<T>>(0), load(unweighted, i) * weight);
    });
}

template <class T, auto force, auto dual_force, auto potential>
constexpr ForceKernel<T> kernel_of(std::string_view name) {
    return {name, local_force<T, force, dual_force, potential>, fused_stages<T, force>};
}

/// Defines NAME_potential(), which gives that member of a Physics, or null if it has none.
#define MOTES_POTENTIAL(name)                               \
    template <class P>                                      \
    constexpr auto name##_potential() {                     \
        if constexpr (requires { &P::name##_potential; }) { \
            return &P::name##_potential;                    \
        } else {                                            \
            return nullptr;                                 \
        }                                                   \
    }
#define MOTES_FORCE(name) \
    kernel_of<T, &Physics<T>::name##_force, &Physics<T, Dual<T>>::name##_force, name##_potential<Physics<T>>()>(#name),

MOTES_FORCE_FORMULAS(MOTES_POTENTIAL)

template <class T>
constexpr ForceKernel<T> forces[]{MOTES_FORCE_FORMULAS(MOTES_FORCE)};

template <class T>
void install(Kernels<T>& kernels) {
    kernels.forces = forces<T>;
    kernels.weigh = weigh<T>;
}

}  // namespace

MOTES_KERNEL void install_forces(KernelSet& set) {
    install(set.in_float);
    install(set.in_double);
}

}  // namespace motes::MOTES_ISA
