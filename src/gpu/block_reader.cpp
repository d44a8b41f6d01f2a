#include "gpu/block_reader.hpp"

#include <bit>

#include "particles/storage.hpp"

namespace motes {

void BlockReader::reserve(const BlockLayout& layout, std::size_t count, const gl::Capabilities& can) {
    layout_ = layout;
    room_ = std::min(count, layout.max_capacity(can) - 1);
    readback_.reserve(bytes());
    rows_.reserve(bytes());
}

void BlockReader::request(gl::Programs& programs, const SharedBlocks& blocks, const Filter& filter) {
    const gl::Program& program = programs.use("select.comp", layout_.defines());
    program.set("stride_bits", static_cast<unsigned>(std::countr_zero(filter.selection.stride)));
    program.set("first_id", split_id(filter.selection.only.value_or(filter.first_id)));
    program.set("last_id", split_id(filter.selection.only.value_or(filter.last_id)));
    program.set("to_cone", filter.to_cone);
    program.set("room", static_cast<unsigned>(room_));
    rows_.assign(std::array{0U});
    rows_.bind_storage(1);
    for (const auto& block : blocks) {
        block->bind(program);
        program.run(block->used);
    }
    readback_.request(rows_, bytes());
}

std::size_t BlockReader::found() {
    std::uint32_t count = 0;
    readback_.read(std::span(&count, 1));
    return count;
}

void BlockReader::receive(Particles<float>& particles) {
    Column<std::uint32_t> rows(std::min(found(), room_) * layout_.words());
    readback_.read(std::span(rows), 1);
    layout_.unpack(rows, particles);
}

void BlockReader::read_all(gl::Programs& programs, const SharedBlocks& blocks,
                           const std::function<void(Particles<float>&)>& visit) {
    constexpr std::uint64_t all_ids = std::uint64_t{1} << 62U;
    std::uint64_t left = 0;
    for (const auto& block : blocks) left += block->used - block->free;
    Particles<float> piece;
    // Ids may be dense or far apart, so the width of a range follows the yield of the last. `room_` ids always fit.
    for (std::uint64_t first = 0, width = left <= room_ ? all_ids : room_; left > 0 && first < all_ids;) {
        request(programs, blocks, {.first_id = first, .last_id = first + width - 1});
        const std::uint64_t count = found();
        if (count > room_) {
            width = std::max<std::uint64_t>(width / (count / room_ + 1), room_);
            continue;
        }
        receive(piece);
        visit(piece);
        left -= std::min(count, left);
        first += width;
        if (count < room_ / 2) width = std::min(2 * width, all_ids);
    }
}

}  // namespace motes
