#include "cpu/kernels/neighbours.hpp"
#include "interactions/flock_law.hpp"

namespace motes::MOTES_ISA {
namespace {

template <class T>
struct Formulas : Physics<T> {
    MOTES_SUBSET(T);
#include "interactions/flock.glsl"
};

template <class T>
MOTES_KERNEL void flock(const PairPass<T>& pass, const FlockLaw& law) {
    using Vec = Vector<Batch<T>>;
    constexpr std::size_t velocity = 3;
    constexpr std::size_t mass = 6;
    Formulas<T> formulas;
    const Batch<T> zero(0);
    const Batch<T> radius(static_cast<T>(law.radius));
    const auto separation = static_cast<T>(law.separation);
    const auto fading = static_cast<T>(law.fading);
    const auto sees = [&](const Neighbours<T>& other) {
        return other.exists && dot(other.d, other.d) < radius * radius;
    };
    const auto acceleration = [&](const Group<T>& group) {
        Vec ways(0);
        Vec velocities(0);
        Vec pushes(0);
        Batch<T> count(0);
        group.for_each_neighbour([&](const auto& other) {
            const auto seen = sees(other);
            ways += select(seen, other.d, Vec(0));
            velocities += select(seen, other.vector(velocity) - group.own.vector(velocity), Vec(0));
            count += select(seen, Batch<T>(1), zero);
            const Batch<T> distance = length(other.d);
            const Batch<T> push = select(seen, formulas.flock_push(distance, separation, fading), zero);
            Vec toward = other.d * formulas.guarded_ratio(1, distance);
            if (const auto is_here = push > zero && distance == zero; xsimd::any(is_here)) [[unlikely]]
                toward = select(is_here, group.any_direction(other), toward);
            pushes -= toward * push;
        });
        return Sums<T>{pushes + formulas.flock_steering(ways, velocities, count, static_cast<T>(law.cohesion),
                                                        static_cast<T>(law.alignment))};
    };
    const auto surroundings = [&](const Group<T>& group) {
        Surroundings<T> around;
        group.for_each_neighbour([&](const auto& other) {
            const Batch<T> distance = length(other.d);
            around.add_mass(other.exists, other[mass], other.d, radius);
            around.add_neighbour(sees(other),
                                 distance * group.own[mass] * formulas.flock_push(distance, separation, fading));
        });
        return around.sums(group.own[mass], radius);
    };
    law.quantity == Quantity::acceleration ? sum_groups(pass, acceleration) : sum_groups(pass, surroundings);
}

}  // namespace

void install_flock(KernelSet& set) {
    set.in_float.flock = flock<float>;
    set.in_double.flock = flock<double>;
}

}  // namespace motes::MOTES_ISA
