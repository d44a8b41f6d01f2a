#include <array>
#include <charconv>
#include <cmath>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "peers.hpp"

/// The least that this machine needs, on one thread, for the things that Motes' work is made of.
namespace peers {
namespace {

/// Enough independent values, in registers, to keep every unit busy.
template <class Operation>
Result arithmetic(std::size_t count, int steps, const Operation& operation) {
    constexpr std::size_t width = 192;
    std::array<float, width> values{};
    values.fill(static_cast<float>(steps));
    const double seconds = timed([&] {
        auto held = values;
        for (std::size_t done = 0; done < count * steps; done += width) {
#pragma GCC unroll 24
            for (float& value : held) value = operation(value);
        }
        values = held;
    });
    return {seconds, values[count % width] + values[steps % width]};
}

std::vector<float> random_numbers(std::size_t count) {
    std::mt19937 random;
    std::vector<float> numbers(count);
    for (float& number : numbers) number = std::uniform_real_distribution<float>(-9, 9)(random);
    return numbers;
}

char* print_all(const std::vector<float>& numbers, std::string& text) {
    char* cursor = text.data();
    for (const float number : numbers) cursor = std::to_chars(cursor, cursor + 15, number).ptr + 1;
    return cursor;
}

}  // namespace

Result multiply_adds(std::size_t count, int steps) {
    return arithmetic(count, steps, [](float x) { return x * 0.5F + 1; });
}

Result roots(std::size_t count, int steps) {
    return arithmetic(count, steps, [](float x) { return std::sqrt(x); });
}

Result divisions(std::size_t count, int steps) {
    return arithmetic(count, steps, [](float x) { return 3 / x; });
}

Result passes(std::size_t count, int steps) {
    struct alignas(64) Line {
        std::array<float, 16> values;
    };
    std::vector<Line> state((6 * count + 15) / 16);
    const double seconds = timed([&] {
        for (int step = 0; step < steps; ++step) {
            for (Line& line : state) {
#pragma omp simd
                for (float& value : line.values) value += 1;
            }
            asm volatile("" : : "r"(state.data()) : "memory");
        }
    });
    return {seconds, state[0].values[0]};
}

Result fresh_bytes(std::size_t count, int steps) {
    std::vector<std::vector<char>> kept;
    const double seconds = timed([&] {
        for (int step = 0; step < steps; ++step) kept.emplace_back(count, 1);
    });
    return {seconds, static_cast<double>(kept.back().back())};
}

Result printed_numbers(std::size_t count, int steps) {
    const std::vector<float> numbers = random_numbers(count * steps);
    std::string text(16 * numbers.size(), ' ');
    const char* end = nullptr;
    const double seconds = timed([&] { end = print_all(numbers, text); });
    return {seconds, static_cast<double>(end - text.data())};
}

Result parsed_numbers(std::size_t count, int steps) {
    std::string text(16 * count * steps, ' ');
    const char* end = print_all(random_numbers(count * steps), text);
    double sum = 0;
    const double seconds = timed([&] {
        for (const char* cursor = text.data(); cursor < end; ++cursor) {
            double number = 0;
            cursor = std::from_chars(cursor, end, number).ptr;
            sum += number;
        }
    });
    return {seconds, sum};
}

}  // namespace peers
