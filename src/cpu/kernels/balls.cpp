#include "cpu/kernels/recollection.hpp"
#include "interactions/contact_law.hpp"

/// The force `contact`.
namespace motes::MOTES_ISA {
namespace {

template <class T>
struct Formulas : Physics<T> {
    MOTES_SUBSET(T);
    using Physics<T>::across_axis;
#include "interactions/contact.glsl"
};

// Among the values of a pass.
constexpr std::size_t radius = 3;
constexpr std::size_t velocity = 4;
constexpr std::size_t mobility = 7;
constexpr std::size_t mass = 4;
constexpr std::size_t grown = 4;

/// The constants of the springs, in the system's precision.
template <class T>
struct Springs {
    bool is_given;
    T hardness;  ///< The stiffness, or else the angular frequency.
    T lag_scale;

    explicit Springs(const ContactLaw& law)
        : is_given(law.stiffness > 0),
          hardness(static_cast<T>(is_given ? law.stiffness : std::sqrt(law.omega_squared))),
          lag_scale(static_cast<T>(2 * law.damping_ratio / std::sqrt(is_given ? law.stiffness : law.omega_squared))) {}

    /// A pair's weight in a ball's sum: its reduced mass over the ball's, unless all have one stiffness.
    Batch<T> weight(const Batch<T>& own, const Batch<T>& other) const {
        return is_given ? Batch<T>(1) : Physics<T>().guarded_ratio(own, own + other);
    }
    /// Of such a sum of forces in metres. One factor at a time, since their product may be out of range.
    template <class Sum>
    Sum acceleration(const Sum& sum, const Batch<T>& own) const {
        return sum * Batch<T>(hardness) * (is_given ? own : Batch<T>(hardness));
    }
    /// It goes by the pair's reduced mass, so that restitution does not.
    Batch<T> lag(const Batch<T>& own, const Batch<T>& other) const {
        return is_given ? Physics<T>().guarded_ratio(lag_scale, sqrt(own + other)) : Batch<T>(lag_scale);
    }
};

template <class T, bool rubs>
[[gnu::noinline]] MOTES_KERNEL void accelerate(const PairPass<T>& pass, const ContactLaw& law) {
    using Vec = Vector<Batch<T>>;
    Formulas<T> formulas;
    Recall<T> nothing{};
    Recollection<T> memory(rubs ? *pass.recall : nothing);
    const Springs<T> springs(law);
    const auto h = static_cast<T>(law.h);
    const auto friction = static_cast<T>(law.friction);
    const Batch<T> zero(0);
    sum_groups(pass, [&](const Group<T>& group) {
        const Values<T>& own = group.own;
        const Batch<T> own_mobility = abs(own[mobility]);
        Vec sum(0);
        Batch<T> deepest(0);
        group.for_each_neighbour([&](const Neighbours<T>& other) {
            const Batch<T> radii = abs(own[radius]) + abs(other[radius]);
            const Batch<T> reach = radii * T(1 + CONTACT_MARGIN);
            const Batch<T> square = dot(other.d, other.d);
            const auto are_close = other.exists && square < reach * reach;
            if (!xsimd::any(are_close)) return rubs ? memory.pass_over() : void();
            const Batch<T> distance = sqrt(square);
            const Batch<T> overlap = radii - distance;
            Vec normal = other.d * formulas.guarded_ratio(1, distance);
            // Balls that grow in a perfect row or layer must slip out of it, so they neither rub nor push quite
            // straight.
            const auto are_whole = min(own[mobility], other[mobility]) >= zero;
            const auto swerve = are_close && (!are_whole || square == zero);
            if (xsimd::any(swerve)) [[unlikely]]
                normal = select(swerve,
                                normal + group.any_direction(other, law.flat_axis) *
                                             select(square == zero, Batch<T>(1), Batch<T>(0.1)),
                                normal);
            const Batch<T> other_mobility = abs(other[mobility]);
            const Vec w = other.vector(velocity) - own.vector(velocity);
            const Batch<T> closing = -dot(w, normal);
            const auto are_solid = are_close && min(own[radius], other[radius]) >= zero;
            const Batch<T> age = formulas.contact_age(overlap, closing, radii, h);
            const Batch<T> lag =
                select(are_solid, springs.lag(own_mobility, other_mobility) * formulas.contact_share(age), zero);
            const Batch<T> push = formulas.contact_push(overlap, closing, lag);
            Vec force = normal * -push;
            if constexpr (rubs) {
                const auto touch = are_close && are_whole && overlap > zero;
                Vec anchor = memory.recall(group, other, touch, formulas.contact_start(other.d, w, age, h));
                force += formulas.contact_friction(other.d, normal, w, lag,
                                                   select(are_whole, friction * max(push, zero), zero), anchor);
                memory.keep(touch, anchor);
            }
            sum = select(are_close, sum + force * springs.weight(own_mobility, other_mobility), sum);
            deepest = select(are_close, max(deepest, overlap), deepest);
        });
        const Batch<T> scale = max(abs(own[radius]), Batch<T>(static_cast<T>(law.smallest)));
        return Sums<T>{springs.acceleration(sum, own_mobility),
                       select(own_mobility > zero, formulas.guarded_ratio(deepest, scale), zero)};
    });
}

/// The potential in x, or the virial over the mass in x and the count in y.
template <class T>
Sums<T> sum_springs(const Group<T>& group, const ContactLaw& law) {
    const Batch<T> zero(0);
    Batch<T> sum(0);
    Batch<T> count(0);
    const Batch<T> own_mobility = abs(group.own[mobility]);
    const Springs<T> springs(law);
    group.for_each_neighbour([&](const Neighbours<T>& other) {
        const Batch<T> distance = length(other.d);
        const Batch<T> overlap = abs(group.own[radius]) + abs(other[radius]) - distance;
        const auto touch = other.exists && overlap > zero;
        const Batch<T> push =
            springs.acceleration(springs.weight(own_mobility, abs(other[mobility])) * overlap, own_mobility);
        // Each end has half of the energy, but a pin has none.
        const Batch<T> half = select(other[mobility] != zero, Batch<T>(0.25), Batch<T>(0.5));
        sum += select(touch, push * (law.pass == ContactLaw::Pass::virial ? distance : half * overlap), zero);
        count += select(touch, Batch<T>(law.pass == ContactLaw::Pass::virial ? 1 : 0), zero);
    });
    return {{sum, count, 0}};
}

template <class T>
Sums<T> sum_density(const Group<T>& group) {
    const auto spread = [&](const Values<T>& other) {
        return (group.own[radius] + other[radius]) * T(ContactLaw::spread);
    };
    Surroundings<T> around;
    group.for_each_neighbour(
        [&](const auto& other) { around.add_mass(other.exists, other[mass], other.d, spread(other)); });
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
        gap = select(would_touch,
                     min(gap, distance - own[radius] * abs(own[grown]) - other[radius] * abs(other[grown])), gap);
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
