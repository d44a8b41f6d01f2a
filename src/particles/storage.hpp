#pragma once

#include <algorithm>
#include <limits>
#include <utility>

#include "motes/particles.hpp"
#include "particles/padding.hpp"
#include "platform/memory.hpp"

/// Growing, padding and copying columns of particles.
namespace motes {

inline PerColumn<bool> all_columns() {
    PerColumn<bool> all;
    list_columns([](const ColumnInfo& /*info*/, bool& flag) { flag = true; }, all);
    return all;
}

template <class T>
std::size_t bytes_per_particle(Particles<T>& particles) {
    std::size_t bytes = 0;
    particles.for_each_column([&](auto& column) { bytes += sizeof(column[0]); });
    return bytes;
}

/// Leaves new particles unset. If the columns must move, they make room for `expected` too. Throws RunError.
template <class T>
void resize(Particles<T>& particles, std::size_t count, double expected = 0) {
    // Kernels write whole batches from any starting point, and compress() reads 64 bytes at a time.
    const std::size_t length = padded<T>(count) + packet_size<float>;
    if (length > particles.id.capacity()) {
        const std::size_t bytes = bytes_per_particle(particles);
        require_memory(count, bytes);
        auto capacity = static_cast<double>(length);
        for (const double wish : {1.1 * capacity, particles.count > 0 ? 1.5 * capacity : 0, 1.3 * expected}) {
            if (wish > capacity && memory_allows(wish * static_cast<double>(bytes))) capacity = wish;
        }
        particles.for_each_column([&](auto& column) {
            column.reserve(static_cast<std::size_t>(capacity));
            prefer_huge_pages(column.data(), column.capacity() * sizeof(column[0]));
        });
    }
    particles.for_each_column([&](auto& column) { column.resize(length); });
    particles.count = count;
}

/// Fills the last packet with copies of the last particle, which are harmless to compute with.
template <class T>
void pad(Particles<T>& particles) {
    const std::size_t count = particles.count;
    if (count == 0) return;
    particles.for_each_column(
        [&](auto& column) { std::fill(&column[count], &column[padded<T>(count)], column[count - 1]); });
}

/// Makes `to` the particles of `from` at index(0), ..., index(count - 1).
template <class T, class U, class Index>
void gather(Particles<T>& to, const Particles<U>& from, std::size_t count, const Index& index) {
    to.optional = from.optional;
    resize(to, count);
    to.for_each_column(
        [&](auto& column, const auto& source) {
            using Element = std::remove_reference_t<decltype(column[0])>;
            for (std::size_t i = 0; i < count; ++i) column[i] = static_cast<Element>(source[index(i)]);
        },
        from);
    pad(to);
}

/// Starts the optional columns of the particles from `first` on. Those that generators give are left to them, unless
/// the particles are older than the column.
template <class T>
void start_optional_columns(Particles<T>& particles, const OptionalColumns& which, std::size_t first,
                            bool newborn = true) {
    using Start = ColumnInfo::Start;
    const std::size_t count = particles.count - first;
    const auto start = [&](const ColumnInfo& info, bool wanted, auto& column) {
        if (!wanted || (info.start == Start::given && newborn)) return;
        for (std::size_t axis = 0; auto& values : axes_of(column)) {
            using Limits = std::numeric_limits<std::remove_reference_t<decltype(values[0])>>;
            if (info.start == Start::position) {
                std::copy_n(particles.position[axis++].data() + first, count, values.data() + first);
            } else {
                std::fill_n(values.data() + first, count, info.start == Start::unknown ? Limits::quiet_NaN() : 0);
            }
        }
    };
    list_columns(start, which, particles);
}

/// Turns optional columns on and off. Those that stay on keep their values.
template <class T>
void use_optional_columns(Particles<T>& particles, const OptionalColumns& wanted) {
    const OptionalColumns had = std::exchange(particles.optional, wanted);
    OptionalColumns fresh = wanted;
    list_columns([](const ColumnInfo& /*info*/, bool& starts, bool was_there) { starts &= !was_there; }, fresh, had);
    resize(particles, particles.count);
    start_optional_columns(particles, fresh, 0, false);
    pad(particles);
}

/// So that the next step measures them again.
template <class T>
void forget_energies(Particles<T>& particles) {
    start_optional_columns(particles, {.energy = particles.optional.energy}, 0);
    pad(particles);
}

}  // namespace motes
