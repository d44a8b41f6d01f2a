#include "gpu/block.hpp"

#include <fmt/format.h>

#include <bit>
#include <cctype>
#include <cstring>

#include "particles/storage.hpp"
#include "platform/parallel.hpp"

namespace motes {
namespace {

/// How each type of element is held in words. A Particles<float> has the types that a block stands for.
template <class Element>
using Words = std::array<std::uint32_t, sizeof(Element) / sizeof(std::uint32_t)>;

template <class Element>
Words<Element> to_words(Element value) {
    if constexpr (std::is_same_v<Element, double>) {
        return std::bit_cast<Words<double>>(split_time(value));
    } else {
        return std::bit_cast<Words<Element>>(value);
    }
}

template <class Element>
Element from_words(const std::uint32_t* words) {
    if constexpr (std::is_same_v<Element, double>) {
        return static_cast<double>(std::bit_cast<float>(words[0])) + std::bit_cast<float>(words[1]);
    } else {
        Element value;
        std::memcpy(&value, words, sizeof value);
        return value;
    }
}

const Particles<float> block_types;

/// Calls visit(first word, array, a value of the type that a block holds it as) for each array of the wanted columns.
template <class AnyParticles, class Visit>
void for_each_array(AnyParticles& particles, const BlockLayout& layout, const PerColumn<bool>& wanted,
                    const Visit& visit) {
    list_columns(
        [&](const ColumnInfo& info, bool asked_for, bool is_wanted, std::size_t word, auto& column, const auto& typed) {
            using Element = std::remove_cvref_t<decltype(axes_of(typed)[0][0])>;
            if (!info.is_present(asked_for) || !is_wanted) return;
            for (auto& array : axes_of(column)) {
                visit(word, array, Element{});
                word += Words<Element>().size();
            }
        },
        layout.optional, wanted, layout.first_word, particles, block_types);
}

}  // namespace

BlockLayout::BlockLayout(const OptionalColumns& optional_columns) : optional(optional_columns) {
    list_columns(
        [&](const ColumnInfo& info, bool asked_for, std::size_t& first, const auto& typed) {
            first = free_slots;
            if (info.is_present(asked_for))
                free_slots += axes_of(typed).size() * sizeof(axes_of(typed)[0][0]) / sizeof(std::uint32_t);
        },
        optional, first_word, block_types);
}

std::string BlockLayout::defines() const {
    using Start = ColumnInfo::Start;
    std::string text;
    std::string starts;
    list_columns(
        [&](const ColumnInfo& info, bool asked_for, std::size_t first, const auto& typed) {
            if (!info.is_present(asked_for)) return;
            std::string name(info.name);
            for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
            text += fmt::format("#define {} {}\n", name, first);
            if (!info.optional) return;
            const char* number = info.start == Start::unknown ? "0x7fc00000u" : "0u";
            for (std::size_t axis = 0; axis < axes_of(typed).size(); ++axis) {
                starts += fmt::format(" put({} + {}, slot, {});", name, axis,
                                      info.start == Start::position ? fmt::format("x[{}]", axis) : number);
            }
        },
        optional, first_word, block_types);
    return fmt::format(
        "{}#define FREE_SLOTS {}\n#define WORDS {}\n#define SLOT_BITS {}\n#define START_OPTIONAL_COLUMNS(slot, x){}\n",
        text, free_slots, words(), slot_bits, starts);
}

std::size_t BlockLayout::max_capacity(const gl::Capabilities& can) const {
    constexpr std::size_t largest = std::size_t{1} << slot_bits;
    return std::bit_floor(
        std::min({largest, can.buffer_words / words(), can.has_compute ? can.work_groups * gl::group_size : largest}));
}

void BlockLayout::unpack(std::span<const std::uint32_t> rows, Particles<float>& particles) const {
    std::vector<std::pair<std::uint64_t, const std::uint32_t*>> order;
    order.reserve(rows.size() / words());
    for (const std::uint32_t* row = rows.data(); row < rows.data() + rows.size(); row += words())
        order.emplace_back(from_words<std::uint64_t>(row + first_word.id), row);
    // Rows come in long runs of rising ids, which a merge sort is quick to join.
    std::ranges::stable_sort(order, {}, [](const auto& entry) { return entry.first; });
    particles.optional = optional;
    resize(particles, order.size());
    // In chunks whose rows stay in the cache from one column to the next.
    parallel_chunks(order.size(), 256, 1, [&](std::size_t first, std::size_t count) {
        for_each_array(particles, *this, all_columns(), [&]<class Element>(std::size_t word, auto& array, Element) {
            for (std::size_t i = first; i < first + count; ++i) array[i] = from_words<Element>(order[i].second + word);
        });
    });
    pad(particles);
}

glm::vec2 split_time(double time) {
    // Cutting the bits, where a conversion would do, keeps a vectorising compiler from folding the pair of casts away.
    const auto high = std::bit_cast<double>(std::bit_cast<std::uint64_t>(time) >> 29U << 29U);
    return {high, time - high};
}

void HostBlock::pack(const ParticleView& view, std::size_t first, std::size_t length, const PerColumn<bool>& wanted,
                     int threads) {
    count = length;
    view.visit([&](const auto& p) {
        const BlockLayout layout(p.optional);
        if (layout.words() * count > words.capacity())
            words = Column<std::uint32_t>(layout.words() * (count + count / 4));
        words.resize(layout.words() * count);
        present = 0;
        for_each_array(p, layout, wanted, [&]<class Element>(std::size_t word, const auto& /*array*/, Element) {
            for (std::size_t part = 0; part < Words<Element>().size(); ++part)
                present |= std::uint64_t{1} << (word + part);
        });
        parallel_chunks(count, 16384, threads, [&](std::size_t start, std::size_t size) {
            for_each_array(p, layout, wanted, [&]<class Element>(std::size_t word, const auto& array, Element) {
                const auto* from = &array[first + start];
                std::uint32_t* to = &words[word * count + start];
                for (std::size_t i = 0, stride = count, end = size; i < end; ++i) {
                    const Words<Element> parts = to_words(static_cast<Element>(from[i]));
                    for (std::size_t part = 0; part < parts.size(); ++part) to[part * stride + i] = parts[part];
                }
            });
        });
    });
}

void Block::reset(const BlockLayout& new_layout, std::size_t new_capacity) {
    used = free = 0;
    // Whole cache lines of a graphics card, so that every column starts on one.
    const std::size_t rounded = (new_capacity + 63) / 64 * 64;
    buffer.reserve(new_layout.words() * rounded * sizeof(std::uint32_t));
    layout = new_layout;
    capacity = rounded;
}

void Block::append(const HostBlock& host) {
    for (std::size_t index = 0; index < layout.words(); ++index) {
        if ((host.present >> index & 1U) != 0) buffer.write(host.column(index), index * capacity + used);
    }
    used += host.count;
}

Block Block::copy(std::size_t new_capacity) const {
    constexpr std::size_t word = sizeof(std::uint32_t);
    Block other;
    other.reset(layout, new_capacity);
    for (std::size_t index = 0; index < layout.words(); ++index)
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
