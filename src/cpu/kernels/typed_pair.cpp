#include "cpu/kernels/formula.hpp"
#include "cpu/kernels/neighbours.hpp"
#include "interactions/pair_law.hpp"

namespace motes::MOTES_ISA {
namespace {

constexpr std::size_t mass = 3;

/// Puts a group's rows of neighbours by, until there are enough for the machine to run on at full width.
template <class T>
class Rows {
public:
    using Vec = Vector<Batch<T>>;

    explicit Rows(const PairLaw& law)
        : law_(law), machine_{law.formula.bytecode, {}, {column(value_)}, false, static_cast<T*>(law.slots)} {
        for (std::size_t i = 0; i < inputs_.size(); ++i) machine_.inputs[i] = column(inputs_[i]);
    }

    /// Calls take(d, closeness, the formula's value) for each row. The closeness is 0 in a lane with no neighbour
    /// within the cutoff, whose value may be anything, and infinite for two at one place.
    template <class Take>
    void for_each(const Group<T>& group, const Take& take) {
        const auto cutoff = static_cast<T>(law_.cutoff);
        const Batch<T> limit(cutoff * cutoff);
        // Rounding must not carry a potential such as (1 - r / cutoff)^2.5 out of its domain.
        const Batch<T> inside(cutoff * cutoff * (1 - 8 * Physics<T>::EPSILON));
        const auto area = static_cast<T>(law_.units.length * law_.units.length);
        const Batch<T> per_area(1 / area);
        const Batch<T> per_mass(static_cast<T>(1 / law_.units.mass));
        const bool reads_masses = law_.formula.reads_masses;
        if (reads_masses) inputs_[RadialForm::first_mass].fill(group.own[mass] * per_mass);

        std::size_t count = 0;
        const auto flush = [&] {
            machine_.run((count + 3) / 4 * 4 * lanes<T>);
            for (std::size_t row = 0; row < count; ++row)
                take(d_[row], inputs_[RadialForm::closeness][row], value_[row]);
            count = 0;
        };
        group.for_each_neighbour([&](const Neighbours<T>& other) {
            const Batch<T> square = dot(other.d, other.d);
            const Batch<T> held = min(square, inside);
            d_[count] = other.d;
            inputs_[RadialForm::square][count] = held * per_area;
            inputs_[RadialForm::closeness][count] = select(other.exists && square < limit, area / held, Batch<T>(0));
            if (reads_masses) inputs_[RadialForm::second_mass][count] = other[mass] * per_mass;
            if (++count == capacity) flush();
        });
        flush();
    }

private:
    static constexpr std::size_t capacity = 2 * formula_width;
    using Line = std::array<Batch<T>, capacity>;

    static T* column(Line& line) { return reinterpret_cast<T*>(line.data()); }

    const PairLaw& law_;
    std::array<Vec, capacity> d_;
    std::array<Line, 4> inputs_{};
    Line value_;
    Machine<T> machine_;
};

template <class T>
MOTES_KERNEL void typed_pair(const PairPass<T>& pass, const PairLaw& law) {
    using Vec = Vector<Batch<T>>;
    const Batch<T> zero(0);
    const Batch<T> infinite(Physics<T>::INFINITE);
    const double factor = law.formula.factor;
    const auto per_length = static_cast<T>(1 / law.units.length);
    const auto lightness = [&](const Group<T>& group) { return static_cast<T>(law.units.mass) / group.own[mass]; };
    Rows<T> rows(law);

    const auto acceleration = [&](const Group<T>& group) {
        Vec sum(0);
        rows.for_each(group, [&](const Vec& d, const Batch<T>& closeness, const Batch<T>& virial) {
            const Batch<T> pull = select(closeness > zero && closeness < infinite, virial * closeness, zero);
            // Fused by name, since the compiler might fuse one copy of this and not the other.
            sum = {fma(d.x, pull, sum.x), fma(d.y, pull, sum.y), fma(d.z, pull, sum.z)};
        });
        return Sums<T>{sum * per_length *
                       (static_cast<T>(factor / law.units.length / law.units.mass) * lightness(group))};
    };
    const auto potential = [&](const Group<T>& group) {
        Batch<T> sum(0);
        rows.for_each(group, [&](const Vec& /*d*/, const Batch<T>& closeness, const Batch<T>& energy) {
            sum += select(closeness > zero && (closeness < infinite || abs(energy) < infinite), energy, zero);
        });
        return Sums<T>{{sum * (static_cast<T>(factor / law.units.mass / 2) * lightness(group)), 0, 0}};
    };
    const auto surroundings = [&](const Group<T>& group) {
        const Batch<T> cutoff(static_cast<T>(law.cutoff));
        Surroundings<T> around;
        group.for_each_neighbour(
            [&](const auto& other) { around.add_mass(other.exists, other[mass], other.d, cutoff); });
        rows.for_each(group, [&](const Vec& /*d*/, const Batch<T>& closeness, const Batch<T>& virial) {
            around.add_neighbour(closeness > zero,
                                 select(closeness < infinite, virial * static_cast<T>(-factor), zero));
        });
        return around.sums(group.own[mass], cutoff);
    };
    if (law.quantity == Quantity::acceleration) return sum_groups(pass, acceleration);
    law.quantity == Quantity::potential ? sum_groups(pass, potential) : sum_groups(pass, surroundings);
}

}  // namespace

void install_typed_pair(KernelSet& set) {
    set.in_float.typed_pair = typed_pair<float>;
    set.in_double.typed_pair = typed_pair<double>;
}

}  // namespace motes::MOTES_ISA
