#include <bit>

#include "cpu/kernels/physics.hpp"
#include "particles/life.hpp"

namespace motes::MOTES_ISA {
namespace {

template <class T, auto site_formula>
MOTES_KERNEL void give_birth(const BirthArguments<T>& arguments) {
    using Bits = typename Physics<T>::bits;
    const BirthRun run = arguments.run;
    Physics<T> physics;
    auto site = bound<2, site_formula>(Physics<T>{arguments.site_arguments});
    auto newborn = bound<2, &Physics<T>::newborn>(Physics<T>{arguments.birth_arguments});
    Bits lane_index{};
    for (std::uint32_t lane = 0; lane < lanes<T>; ++lane) lane_index[lane] = lane;

    for (std::size_t i = 0; i < run.count; i += lanes<T>) {
        std::array<T, lanes<T>> time;
        for (std::size_t lane = 0; lane < lanes<T>; ++lane) {
            const double birth = run.birth(i + lane);
            arguments.birth[i + lane] = birth;
            time[lane] = static_cast<T>(birth - run.course_dt);
        }
        const Bits serial = lane_index + static_cast<std::uint32_t>(run.first_serial + i);
        const bool course = run.course_dt > 0;
        const auto draws = course ? physics.course_draws(serial) : physics.native_draws(run.stream, serial);
        auto place = site(draws, load(time.data(), 0));
        if (arguments.rotation != nullptr) place = bound<1, &Physics<T>::turned>(Physics<T>{arguments.rotation})(place);
        const auto born = newborn(draws, place);
        store(arguments.state.x, i, born.x);
        store(arguments.state.v, i, born.v);
        store(arguments.mass, i, born.mass);
        store(arguments.size, i, born.size);
        store(arguments.lifespan, i,
              course ? physics.counted_lifespan(born.lifespan, static_cast<T>(run.course_dt)) : born.lifespan);
        const Bits style = born.tint | (run.generator << style_generator_shift);
        std::memcpy(arguments.style + i, &style, sizeof style);
    }
}

template <class T>
MOTES_KERNEL double find_living(std::size_t count, const double* birth, const T* lifespan, double now,
                                std::uint64_t* living) {
    double lived = 0;
    for (std::size_t first = 0; first < count; first += 64) {
        const std::size_t length = std::min<std::size_t>(64, count - first);
        std::uint64_t word = 0;
#pragma omp simd reduction(| : word) reduction(+ : lived)
        for (std::size_t i = 0; i < length; ++i) {
            const double span = lifespan[first + i];
            const bool alive = is_alive(now - birth[first + i], span);
            word |= static_cast<std::uint64_t>(alive) << i;
            lived += alive || span < 0 ? 0 : span;
        }
        living[first / 64] = word;
    }
    return lived;
}

/// Moves the values whose bits are set, from `in` to `out`, which does not lie beyond it.
template <std::size_t bytes>
void compress_word(const char* in, char* out, std::uint64_t word) {
#ifdef __AVX512F__
    constexpr std::size_t group = 64 / bytes;
    for (; word != 0; word >>= group, in += 64) {
        const auto keep = static_cast<std::uint16_t>(word & ((1U << group) - 1));
        const __m512i values = _mm512_loadu_si512(in);
        _mm512_storeu_si512(out, bytes == 4 ? _mm512_maskz_compress_epi32(keep, values)
                                            : _mm512_maskz_compress_epi64(static_cast<__mmask8>(keep), values));
        out += bytes * std::popcount(keep);
    }
#else
    if (~word == 0) {
        std::memmove(out, in, 64 * bytes);
        return;
    }
    for (; word != 0; word &= word - 1, out += bytes) std::memmove(out, in + bytes * std::countr_zero(word), bytes);
#endif
}

MOTES_KERNEL void compress(void* column, std::size_t value_bytes, std::span<const std::uint64_t> living) {
    char* out = static_cast<char*>(column);
    const char* in = out;
    for (const std::uint64_t word : living) {
        if (in != out || ~word != 0)
            value_bytes == 4 ? compress_word<4>(in, out, word) : compress_word<8>(in, out, word);
        in += 64 * value_bytes;
        out += std::popcount(word) * value_bytes;
    }
}

#define MOTES_SITE(name) {#name, give_birth<T, &Physics<T>::name##_site>},

template <class T>
constexpr NamedKernel<void(const BirthArguments<T>&)> births[]{MOTES_GENERATOR_FORMULAS(MOTES_SITE)};

template <class T>
void install(Kernels<T>& kernels) {
    kernels.births = births<T>;
    kernels.find_living = find_living<T>;
    kernels.compress = compress;
}

}  // namespace

MOTES_KERNEL void install_births(KernelSet& set) {
    install(set.in_float);
    install(set.in_double);
}

}  // namespace motes::MOTES_ISA
