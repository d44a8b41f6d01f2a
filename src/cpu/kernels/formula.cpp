#include "cpu/kernels/formula.hpp"

#include <numbers>

namespace motes::MOTES_ISA {
namespace {

/// xsimd picks a range reduction by looking at all lanes, so a particle's bits would depend on its neighbours.
template <class T>
Batch<T> sine(const Batch<T>& x, T quarter_turns_on) {
    // Pi / 2 in three parts, the first two short enough for their products with the quadrant to be exact.
    constexpr bool single = std::is_same_v<T, float>;
    constexpr T high = single ? 1.5703125 : 1.570796310901641845703125;
    constexpr T middle = single ? 4.837512969970703125e-4 : 1.589325471229585673428e-8;
    constexpr T low = single ? 7.549789948768648e-8 : 6.12323399573676603587e-17;
    const Batch<T> quadrant = xsimd::nearbyint(x * static_cast<T>(2 / std::numbers::pi));
    const Batch<T> rest = ((x - quadrant * high) - quadrant * middle) - quadrant * low;
    const Batch<T> turn = quadrant + quarter_turns_on;
    const Batch<T> phase = turn - T(4) * xsimd::floor(turn * T(0.25));
    const auto odd = phase == Batch<T>(1) || phase == Batch<T>(3);
    // The Taylor series of the cosine, or of the sine over its angle. Only a huge x leaves more than an eighth of a
    // turn.
    const Batch<T> angle = xsimd::select(xsimd::abs(rest) < Batch<T>(1.5), rest, Batch<T>(0));
    Batch<T> value(1);
#pragma GCC unroll 16
    for (int n = single ? 10 : 18; n > 0; n -= 2) {
        const Batch<T> ratio = xsimd::select(odd, Batch<T>(T(1) / T(n * (n - 1))), Batch<T>(T(1) / T(n * (n + 1))));
        value = xsimd::fnma(ratio * (angle * angle), value, Batch<T>(1));
    }
    value = xsimd::select(odd, value, value * angle);
    return xsimd::select(phase > Batch<T>(1.5), -value, value) + x * T(0);
}

template <class T>
[[gnu::noinline]] MOTES_KERNEL Batch<T> slow_function(Op op, Batch<T> a, Batch<T> b) {
    switch (op) {
        case Op::sin:
            return sine(a, T(0));
        case Op::cos:
            return sine(a, T(1));
        case Op::exp:
            return xsimd::exp(a);
        case Op::log:
            return xsimd::log(a);
        case Op::tanh:
            return xsimd::tanh(a);
        case Op::floor:
            return xsimd::floor(a);
        case Op::pow:
            return xsimd::pow(a, b);
        default: {
            const Batch<T> zero(0);
            const auto steep = xsimd::abs(a) > xsimd::abs(b);
            const Batch<T> ratio = xsimd::abs(xsimd::select(steep, b, a) / xsimd::select(steep, a, b));
            Batch<T> angle = xsimd::atan(xsimd::select(a == zero, zero, ratio));
            angle = xsimd::select(steep, std::numbers::pi_v<T> / 2 - angle, angle);
            angle = xsimd::select(b < zero, std::numbers::pi_v<T> - angle, angle);
            return xsimd::select(a < zero, -angle, angle);
        }
    }
}

template <std::size_t width, class T>
void run_batches(const Machine<T>& machine, std::size_t first) {
    std::array<Batch<T>, width> sum;
    sum.fill(Batch<T>(0));
    const auto each = [&](const auto& update) {
#pragma GCC unroll 16
        for (std::size_t k = 0; k < width; ++k) sum[k] = update(sum[k], k * lanes<T>);
    };
    const auto slot = [&](Operand operand) { return machine.slots + operand.index * formula_width * lanes<T>; };
    // Calls use() with a function that loads the operand.
    const auto with = [&](Operand operand, const auto& use) {
        if (operand.place == Operand::constant) {
            use([value = Batch<T>(static_cast<T>(machine.bytecode.constants[operand.index]))](std::size_t) {
                return value;
            });
        } else {
            const T* column = operand.place == Operand::input ? machine.inputs[operand.index] + first : slot(operand);
            use([column](std::size_t i) { return load(column, i); });
        }
    };

    for (const Instruction& instruction : machine.bytecode.instructions) {
        const auto binary = [&](const auto& function) {
            with(instruction.a, [&](auto a) { each([&](auto s, std::size_t i) { return function(s, a(i)); }); });
        };
        const auto ternary = [&](const auto& function) {
            with(instruction.a, [&](auto a) {
                with(instruction.b,
                     [&](auto b) { each([&](auto s, std::size_t i) { return function(s, a(i), b(i)); }); });
            });
        };
        // clang-format off
        switch (instruction.op) {
            case Op::load: binary([](auto, auto a) { return a; }); break;
            case Op::add: binary([](auto s, auto a) { return s + a; }); break;
            case Op::subtract: binary([](auto s, auto a) { return s - a; }); break;
            case Op::subtract_from: binary([](auto s, auto a) { return a - s; }); break;
            case Op::multiply: binary([](auto s, auto a) { return s * a; }); break;
            case Op::divide: binary([](auto s, auto a) { return s / a; }); break;
            case Op::divide_into: binary([](auto s, auto a) { return a / s; }); break;
            case Op::min: binary([](auto s, auto a) { return xsimd::min(s, a); }); break;
            case Op::max: binary([](auto s, auto a) { return xsimd::max(s, a); }); break;
            case Op::less: binary([](auto s, auto a) { return xsimd::select(s < a, Batch<T>(1), Batch<T>(0)); }); break;
            case Op::where: binary([](auto s, auto a) { return xsimd::select(a != Batch<T>(0), s, Batch<T>(0)); }); break;
            case Op::add_product: ternary([](auto s, auto a, auto b) { return xsimd::fma(a, b, s); }); break;
            case Op::subtract_product: ternary([](auto s, auto a, auto b) { return xsimd::fnma(a, b, s); }); break;
            case Op::square: each([](auto s, std::size_t) { return s * s; }); break;
            case Op::sqrt: each([](auto s, std::size_t) { return xsimd::sqrt(s); }); break;
            case Op::three_halves: each([](auto s, std::size_t) { return s * xsimd::sqrt(s); }); break;
            case Op::abs: each([](auto s, std::size_t) { return xsimd::abs(s); }); break;
            // clang-format on
            case Op::store:
            case Op::output: {
                const bool output = instruction.op == Op::output;
                T* column = output ? machine.result.axis(instruction.a.index) + first : slot(instruction.a);
                if (output && machine.add) each([&](auto s, std::size_t i) { return s + load(column, i); });
                each([&](auto s, std::size_t i) { return store(column, i, s), s; });
                break;
            }
            default: {
                std::array<Batch<T>, width> spilled;
                each([&](auto s, std::size_t i) { return spilled[i / lanes<T>] = s; });
                with(instruction.a, [&](auto a) {
#pragma GCC unroll 1
                    for (std::size_t k = 0; k < width; ++k)
                        spilled[k] = slow_function(instruction.op, spilled[k], a(k * lanes<T>));
                });
                each([&](auto, std::size_t i) { return spilled[i / lanes<T>]; });
            }
        }
    }
}

template <class T>
MOTES_KERNEL void formula(const Query<T>& query, const Bytecode& bytecode, void* scratch) {
    const Tile<T>& t = query.tile;
    const Machine<T> machine{
        bytecode,
        {t.position.x, t.position.y, t.position.z, t.velocity.x, t.velocity.y, t.velocity.z, t.time, t.mass, t.age,
         t.size, query.dx.x, query.dx.y, query.dx.z, query.dv.x, query.dv.y, query.dv.z},
        query.result,
        query.add,
        static_cast<T*>(scratch)};
    machine.run(t.count);
}

}  // namespace

template <class T>
void Machine<T>::run(std::size_t count) const {
    // Half of the vector registers.
    constexpr std::size_t width = sizeof(Batch<T>) == 64 ? formula_width : formula_width / 2;
    constexpr std::size_t stride = width * lanes<T>;
    std::size_t i = 0;
    for (; i + stride <= count; i += stride) run_batches<width>(*this, i);
    for (; i + 4 * lanes<T> <= count; i += 4 * lanes<T>) run_batches<4>(*this, i);
    for (; i < count; i += lanes<T>) run_batches<1>(*this, i);
}

template struct Machine<float>;
template struct Machine<double>;

void install_formula(KernelSet& set) {
    set.in_float.formula = formula<float>;
    set.in_double.formula = formula<double>;
}

}  // namespace motes::MOTES_ISA
