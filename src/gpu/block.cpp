#include "gpu/block.hpp"

#include <fmt/format.h>

#include <bit>

#include "particles/storage.hpp"
#include "platform/parallel.hpp"

namespace motes {
namespace {

/// Calls visit(index, column) for the columns that are one float a particle on both sides.
template <class AnyParticles, class Visit>
void for_each_real_column(AnyParticles& p, const Visit& visit) {
    const BlockLayout layout{p.optional};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        visit(BlockLayout::position + axis, p.position[axis]);
        visit(BlockLayout::velocity + axis, p.velocity[axis]);
        if (p.optional.rest) visit(layout.rest() + axis, p.rest[axis]);
        if (p.optional.previous) visit(layout.previous() + axis, p.previous[axis]);
    }
    visit(BlockLayout::mass, p.mass);
    visit(BlockLayout::size, p.size);
    visit(BlockLayout::lifespan, p.lifespan);
    if (p.optional.energy) visit(layout.energy(), p.energy);
}

}  // namespace

std::string BlockLayout::defines() const {
    std::string text;
    const auto define = [&](std::string_view name, std::size_t column, bool exists = true) {
        if (exists) text += fmt::format("#define {} {}\n", name, column);
    };
    define("POSITION", position);
    define("VELOCITY", velocity);
    define("MASS", mass);
    define("SIZE", size);
    define("LIFESPAN", lifespan);
    define("BIRTH", birth);
    define("STYLE", style);
    define("ID", id);
    define("FREE_SLOTS", free_slots);
    define("REST", rest(), optional.rest);
    define("PREVIOUS", previous(), optional.previous);
    define("ENERGY", energy(), optional.energy);
    define("COLUMNS", columns());
    define("SLOT_BITS", slot_bits);
    return text;
}

std::size_t BlockLayout::max_capacity(const gl::Capabilities& can) const {
    constexpr std::size_t largest = std::size_t{1} << slot_bits;
    return std::bit_floor(std::min(
        {largest, can.buffer_words / columns(), can.has_compute ? can.work_groups * gl::group_size : largest}));
}

void BlockLayout::unpack(std::span<const std::uint32_t> rows, Particles<float>& particles) const {
    std::vector<std::pair<std::uint64_t, const std::uint32_t*>> order;
    order.reserve(rows.size() / columns());
    for (const std::uint32_t* row = rows.data(); row < rows.data() + rows.size(); row += columns())
        order.emplace_back(row[id] | std::uint64_t{row[id + 1]} << 32U, row);
    // Rows come in long runs of rising ids, which a merge sort is quick to join.
    std::ranges::stable_sort(order, {}, [](const auto& entry) { return entry.first; });
    particles.optional = optional;
    resize(particles, order.size());
    for (std::size_t i = 0; const auto& [whole_id, row] : order) {
        const auto real = [words = row](std::size_t index) { return std::bit_cast<float>(words[index]); };
        for_each_real_column(particles, [&](std::size_t index, Column<float>& column) { column[i] = real(index); });
        particles.birth[i] = static_cast<double>(real(birth)) + real(birth + 1);
        particles.style[i] = row[style];
        particles.id[i++] = whole_id;
    }
    pad(particles);
}

glm::vec2 split_time(double time) {
    // Cutting the bits, where a conversion would do, keeps a vectorising compiler from folding the pair of casts away.
    const auto high = std::bit_cast<double>(std::bit_cast<std::uint64_t>(time) >> 29U << 29U);
    return {high, time - high};
}

void HostBlock::pack(const ParticleView& view, std::size_t first, std::size_t length, std::uint32_t wanted,
                     int threads) {
    count = length;
    view.visit([&](const auto& p) {
        const std::size_t columns = BlockLayout{p.optional}.columns();
        present = wanted & ((1U << columns) - 1) & ~(1U << BlockLayout::free_slots);
        if (columns * count > words.capacity()) words = Column<std::uint32_t>(columns * (count + count / 4));
        words.resize(columns * count);
        parallel_chunks(count, 16384, threads, [&](std::size_t start, std::size_t size) {
            const auto fill = [&](std::size_t index, const auto& source, const auto& convert) {
                if ((present >> index & 1U) == 0) return;
                std::transform(&source[first + start], &source[first + start] + size, &words[index * count + start],
                               [&](auto value) { return std::bit_cast<std::uint32_t>(convert(value)); });
            };
            for_each_real_column(p, [&](std::size_t index, const auto& column) {
                fill(index, column, [](auto value) { return static_cast<float>(value); });
            });
            fill(BlockLayout::birth, p.birth, [](double time) { return split_time(time).x; });
            fill(BlockLayout::birth + 1, p.birth, [](double time) { return split_time(time).y; });
            fill(BlockLayout::style, p.style, std::identity{});
            fill(BlockLayout::id, p.id, [](std::uint64_t id) { return static_cast<std::uint32_t>(id); });
            fill(BlockLayout::id + 1, p.id, [](std::uint64_t id) { return static_cast<std::uint32_t>(id >> 32U); });
        });
    });
}

void Block::reset(const BlockLayout& new_layout, std::size_t new_capacity) {
    used = free = 0;
    // Whole cache lines of a graphics card, so that every column starts on one.
    const std::size_t rounded = (new_capacity + 63) / 64 * 64;
    buffer.reserve(new_layout.columns() * rounded * sizeof(std::uint32_t));
    layout = new_layout;
    capacity = rounded;
}

void Block::append(const HostBlock& host) {
    for (std::size_t index = 0; index < layout.columns(); ++index) {
        if ((host.present >> index & 1U) != 0) buffer.write(host.column(index), index * capacity + used);
    }
    used += host.count;
}

Block Block::copy(std::size_t new_capacity) const {
    constexpr std::size_t word = sizeof(std::uint32_t);
    Block other;
    other.reset(layout, new_capacity);
    for (std::size_t index = 0; index < layout.columns(); ++index)
        other.buffer.copy(buffer, word * used, word * index * capacity, word * index * other.capacity);
    other.used = used;
    other.free = free;
    return other;
}

void Block::bind(const gl::Program& program) const {
    buffer.bind_storage(0);
    program.set("capacity", static_cast<int>(capacity));
}

}  // namespace motes
