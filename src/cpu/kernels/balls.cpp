#include "cpu/kernels/recollection.hpp"
#include "interactions/contact_law.hpp"

/// The force `contact`.
namespace motes::MOTES_ISA {
namespace {

template <class T>
struct Formulas : Physics<T> {
    MOTES_SUBSET(T);
    using Physics<T>::across_axis;
    using Physics<T>::taxicab;
#include "interactions/contact.glsl"
};

// Among the values of a pass.
constexpr std::size_t radius = 3;
constexpr std::size_t velocity = 4;
constexpr std::size_t mobility = 7;
constexpr std::size_t mass = 4;
constexpr std::size_t grown = 4;

/// A row's pairs of balls.
template <class T>
struct Pairs {
    Batch<T> radii;
    Batch<T> square;
    xsimd::batch_bool<T> are_close;

    // Set by meet().
    Batch<T> distance;
    Batch<T> overlap;
    Batch<T> omega_squared;
    Batch<T> share;  ///< The pair's reduced mass over this ball's.

    Pairs(const Values<T>& own, const Neighbours<T>& other)
        : radii(abs(own[radius]) + abs(other[radius])), square(dot(other.d, other.d)) {
        const Batch<T> reach = radii * T(1 + CONTACT_MARGIN);
        are_close = other.exists && square < reach * reach;
    }

    void meet(const Values<T>& own, const Neighbours<T>& other, const ContactLaw& law) {
        const Batch<T> both = own[mobility] + other[mobility];
        distance = sqrt(square);
        overlap = radii - distance;
        omega_squared = fma(Batch<T>(static_cast<T>(law.stiffness)), both, Batch<T>(static_cast<T>(law.omega_squared)));
        share = Physics<T>().guarded_ratio(own[mobility], both);
    }
};

template <class T, bool rubs>
[[gnu::noinline]] MOTES_KERNEL void accelerate(const PairPass<T>& pass, const ContactLaw law) {
    using Vec = Vector<Batch<T>>;
    Formulas<T> formulas;
    Recall<T> nothing{};
    Recollection<T> memory(rubs ? *pass.recall : nothing);
    const Batch<T> zero(0);
    sum_groups(pass, [&](const Group<T>& group) {
        const Values<T>& own = group.own;
        Sums<T> sums{Vec(0)};
        group.for_each_neighbour([&](const Neighbours<T>& other) {
            Pairs<T> pairs(own, other);
            if (!xsimd::any(pairs.are_close)) return rubs ? memory.pass_over() : void();
            pairs.meet(own, other, law);
            Vec normal = other.d * formulas.guarded_ratio(1, pairs.distance);
            if (const auto coincide = pairs.are_close && pairs.square == zero; xsimd::any(coincide)) [[unlikely]]
                normal = select(coincide, group.any_direction(other), normal);
            const Vec w = other.vector(velocity) - own.vector(velocity);
            const Batch<T> closing = -dot(w, normal);
            const auto are_solid = pairs.are_close && min(own[radius], other[radius]) >= zero;
            const Batch<T> touching = formulas.contact_share(pairs.overlap, closing, pairs.radii, static_cast<T>(law.h));
            const Batch<T> damping =
                select(are_solid, static_cast<T>(2 * law.damping_ratio) * sqrt(pairs.omega_squared) * touching, zero);
            const Batch<T> push = formulas.contact_push(pairs.overlap, closing, pairs.omega_squared, damping);
            Vec force = normal * -push;
            if constexpr (rubs) {
                const auto touch = are_solid && pairs.overlap > zero;
                Vec anchor = memory.recall(group, other, touch, other.d);
                anchor = select(touch, anchor, other.d);
                const Batch<T> limit = select(are_solid, static_cast<T>(law.friction) * max(push, zero), zero);
                force += formulas.contact_friction(other.d, normal, w, pairs.omega_squared, damping, limit, anchor);
                memory.keep(touch, anchor);
            }
            sums.vector = select(pairs.are_close, sums.vector + force * pairs.share, sums.vector);
            const Batch<T> smaller = max(min(abs(own[radius]), abs(other[radius])), Batch<T>(static_cast<T>(law.smallest)));
            const auto counts = pairs.are_close && pairs.share > zero;
            sums.fourth = select(counts, max(sums.fourth, pairs.overlap / smaller), sums.fourth);
        });
        return sums;
    });
}

/// The potential in x, or the virial over the mass in x and the count in y.
template <class T>
Sums<T> sum_springs(const Group<T>& group, const ContactLaw& law) {
    const Batch<T> zero(0);
    Batch<T> sum(0);
    Batch<T> count(0);
    group.for_each_neighbour([&](const Neighbours<T>& other) {
        Pairs<T> pairs(group.own, other);
        pairs.meet(group.own, other, law);
        const auto touch = pairs.are_close && pairs.overlap > zero;
        const Batch<T> push = pairs.share * pairs.omega_squared * pairs.overlap;
        // Each end has half of the energy, but a pin has none.
        const Batch<T> half = select(other[mobility] > zero, Batch<T>(0.25), Batch<T>(0.5));
        sum += select(touch, push * (law.pass == ContactLaw::Pass::virial ? pairs.distance : half * pairs.overlap), zero);
        count += select(touch, Batch<T>(law.pass == ContactLaw::Pass::virial ? 1 : 0), zero);
    });
    return {{sum, count, 0}};
}

template <class T>
Sums<T> sum_density(const Group<T>& group) {
    const auto spread = [&](const Values<T>& other) { return (group.own[radius] + other[radius]) * T(ContactLaw::spread); };
    Surroundings<T> around;
    group.for_each_neighbour([&](const auto& other) { around.add_mass(other.exists, other[mass], other.d, spread(other)); });
    return around.sums(group.own[mass], spread(group.own));
}

template <class T>
Sums<T> find_room(const Group<T>& group) {
    const Values<T>& own = group.own;
    Batch<T> clear(1);
    Batch<T> gap(std::numeric_limits<T>::max());
    group.for_each_neighbour([&](const Neighbours<T>& other) {
        const Batch<T> radii = own[radius] + other[radius];
        const Batch<T> distance = length(other.d);
        const auto would_touch = other.exists && distance < radii;
        clear = select(would_touch && min(own[grown], other[grown]) < Batch<T>(0), min(clear, distance / radii), clear);
        gap = select(would_touch, min(gap, distance - own[radius] * abs(own[grown]) - other[radius] * abs(other[grown])), gap);
    });
    return {{clear, gap, 0}};
}

template <class T>
MOTES_KERNEL void balls(const PairPass<T>& pass, const ContactLaw& law) {
    switch (law.pass) {
        case ContactLaw::Pass::acceleration:
            return law.friction > 0 ? accelerate<T, true>(pass, law) : accelerate<T, false>(pass, law);
        case ContactLaw::Pass::density:
            return sum_groups(pass, [](const Group<T>& group) { return sum_density(group); });
        case ContactLaw::Pass::room:
            return sum_groups(pass, [](const Group<T>& group) { return find_room(group); });
        default:
            return sum_groups(pass, [&](const Group<T>& group) { return sum_springs(group, law); });
    }
}

}  // namespace

void install_balls(KernelSet& set) {
    set.in_float.balls = balls<float>;
    set.in_double.balls = balls<double>;
}

}  // namespace motes::MOTES_ISA
