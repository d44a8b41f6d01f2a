#include "render/depth_order.hpp"

#include <bit>
#include <numeric>

#include "gl/readback.hpp"

namespace motes {
namespace {

// As in shaders/sort.comp.
constexpr std::size_t words_on_device = 3;
constexpr unsigned levels_in_a_pass = 4;

std::vector<HostBlock> read_positions(std::span<const Block* const> blocks) {
    std::vector<HostBlock> host;
    gl::Readback readback;
    for (const Block* block : blocks) {
        HostBlock& copy = host.emplace_back(HostBlock{block->used, 0, Column<std::uint32_t>(3 * block->used)});
        readback.request(block->buffer, 3 * block->capacity * sizeof(std::uint32_t));
        for (std::size_t axis = 0; axis < 3; ++axis)
            readback.read(std::span(copy.words).subspan(axis * copy.count, copy.count), axis * block->capacity);
    }
    return host;
}

}  // namespace

std::size_t DepthOrder::most_blocks(const BlockLayout& layout, const gl::Capabilities& can) {
    constexpr std::size_t in_the_shader = 8;
    return std::min(in_the_shader, std::bit_floor(can.buffer_words / words_on_device) / layout.max_capacity(can));
}

void DepthOrder::update(const Pass& pass, std::span<const Block* const> blocks, std::span<const HostBlock> host) {
    const glm::vec3 toward_camera = pass.camera.toward_camera();
    if (frame_ == pass.frame.identity && toward_camera_ == toward_camera) return;
    frame_.reset();
    if (!host.empty()) {
        sort_on_host(toward_camera, host);
    } else if (pass.techniques.allow(Technique::device_sort)) {
        rely_on(Technique::device_sort, [&] { sort_on_device(pass, blocks); });
    } else {
        sort_on_host(toward_camera, read_positions(blocks));
    }
    frame_ = pass.frame.identity;
    toward_camera_ = toward_camera;
}

/// A radix sort, which is stable.
void DepthOrder::sort_on_host(const glm::vec3& toward_camera, std::span<const HostBlock> host) {
    pairs_.clear();
    for (std::uint32_t index = 0; index < host.size(); ++index) {
        for (std::uint32_t i = 0; i < host[index].count; ++i) {
            float height = 0;
            for (int axis = 0; axis < 3; ++axis)
                height +=
                    toward_camera[axis] * std::bit_cast<float>(host[index].column(BlockLayout::position + axis)[i]);
            const auto bits = std::bit_cast<std::uint32_t>(height);
            pairs_.emplace_back(index << BlockLayout::slot_bits | i, std::signbit(height) ? ~bits : bits | 0x80000000U);
        }
    }
    spare_pairs_.resize(pairs_.size());
    for (std::uint32_t shift = 0; shift < 32; shift += 11) {
        std::array<std::uint32_t, 2048> starts{};
        for (const glm::uvec2& pair : pairs_) ++starts[pair.y >> shift & 2047U];
        std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
        for (const glm::uvec2& pair : pairs_) spare_pairs_[starts[pair.y >> shift & 2047U]++] = pair;
        std::swap(pairs_, spare_pairs_);
    }
    entries_.assign(pairs_);
    words_in_an_entry_ = 2;
}

/// Batcher's bitonic sort, in the form whose every comparison points the same way, so that any length will do.
void DepthOrder::sort_on_device(const Pass& pass, std::span<const Block* const> blocks) {
    std::size_t length = 0;
    for (const Block* block : blocks) length += block->used;
    entries_.reserve(std::bit_ceil(length) * words_on_device * sizeof(std::uint32_t));
    entries_.bind_storage(1);
    words_in_an_entry_ = words_on_device;

    const gl::Program& lister = pass.use("depths.comp", blocks[0]->layout.defines());
    for (std::size_t index = 0, done = 0; index < blocks.size(); done += blocks[index++]->used) {
        blocks[index]->bind(lister);
        lister.set("first_entry", static_cast<unsigned>(done));
        lister.set("first_slot", static_cast<unsigned>(index << BlockLayout::slot_bits));
        lister.run(blocks[index]->used);
    }
    const gl::Program& sorter = pass.programs.use("sort.comp");
    sorter.set("entry_count", static_cast<unsigned>(length));
    // Runs of 2^level entries are merged, by comparing across each bit of the index below `level`, from the top down.
    for (unsigned level = 1; std::size_t{1} << (level - 1) < length; ++level) {
        sorter.set("level", level);
        for (unsigned top = level; top > 0; top -= std::min(top, levels_in_a_pass)) {
            sorter.set("top", top);
            sorter.run(std::max<std::size_t>(std::bit_ceil(length) >> levels_in_a_pass, 1));
        }
    }
}

}  // namespace motes
