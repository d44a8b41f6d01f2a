#include "gpu/block_store.hpp"

#include <fmt/format.h>

#include "particles/storage.hpp"

namespace motes {
namespace {

/// Up to this many, all the particles count as a sample, and can be prefetched.
constexpr std::size_t most_sampled = 16384;
/// Prefetches after which a sample that nobody has looked at is dropped. The plots look only every few frames.
constexpr int longest_idle = 32;

template <class Measure>
std::size_t total(const SharedBlocks& blocks, const Measure& measure) {
    std::size_t sum = 0;
    for (const auto& block : blocks) sum += measure(*block);
    return sum;
}

}  // namespace

BlockStore::BlockStore(const BlockStore& other) : backend_(other.backend_), layout_(other.layout_) {
    if (!gl::has_room_for(backend_->capabilities, static_cast<double>(other.bytes())))
        throw RunError("the graphics device has no room for a copy of the particles");
    for (const auto& block : other.blocks_) blocks_.push_back(std::make_shared<Block>(block->copy(block->capacity)));
}

std::size_t BlockStore::slots() const {
    return total(blocks_, [](const Block& block) { return block.used; });
}

std::size_t BlockStore::count() const {
    return total(blocks_, [](const Block& block) { return block.used - block.free; });
}

std::size_t BlockStore::bytes() const {
    return total(blocks_, [](const Block& block) { return block.buffer.bytes(); });
}

void BlockStore::clear(const BlockLayout& layout) {
    for (const auto& block : blocks_) *block = Block();
    blocks_.clear();
    samples_.clear();
    layout_ = layout;
    note_change();
}

BlockReader& BlockStore::bulk_reader(std::size_t population) {
    // Each piece is a pass over all ids, and the pieces should stay a small share of the memory.
    backend_->bulk_reader.reserve(layout_, std::clamp<std::size_t>(population / 16, 1U << 16U, 1U << 20U),
                                  backend_->capabilities);
    return backend_->bulk_reader;
}

void BlockStore::make_room(std::size_t needed, std::size_t expected) {
    std::size_t room = total(blocks_, [](const Block& block) { return block.capacity; });
    if (needed <= room) return;
    require_memory(needed, 0);
    const gl::Capabilities& can = backend_->capabilities;
    const auto bytes_for = [&](std::size_t slots) { return static_cast<double>((slots - room) * 4 * layout_.words()); };
    std::size_t wanted = std::max({needed, expected, room + 1024, room + room / (expected > room / 2 ? 64 : 4)});
    if (!gl::has_room_for(can, bytes_for(wanted))) wanted = std::max(needed, room + room / 64);
    try {
        if (!gl::has_room_for(can, bytes_for(wanted)))
            throw RunError(fmt::format("they need {:.1f} GB of memory more", bytes_for(wanted) / 1e9));
        bulk_reader(wanted);
        // All but the last are of the full size, since each block costs a dispatch and a draw.
        for (const std::size_t full = layout_.max_capacity(can); room < wanted;) {
            if (blocks_.empty() || blocks_.back()->capacity >= full)
                blocks_.push_back(std::make_shared<Block>(Block{layout_, 0, 0, 0, {}}));
            Block& last = *blocks_.back();
            const std::size_t others = room - last.capacity;
            last = last.copy(std::min(wanted - others, full));
            room = others + last.capacity;
        }
    } catch (const RunError& error) {
        std::erase_if(blocks_, [](const auto& block) { return block->used == 0; });
        throw RunError(fmt::format("there is no room on the GPU for {} particles: {}", needed, error.what()));
    }
}

void BlockStore::append(const ParticleView& view, int threads) {
    HostBlock host;
    for (std::size_t done = 0; const auto& block : blocks_) {
        host.pack(view, done, std::min(view.size() - done, block->capacity - block->used), all_columns(), threads);
        block->append(host);
        done += host.count;
    }
    note_change();
}

void BlockStore::load(Particles<float> particles, std::size_t expected, int threads) {
    clear({particles.optional});
    all_ = {std::move(particles), Stamp{version_, 0}};
    make_room(all_.particles.count, expected);
    append({all_.particles, 0}, threads);
    all_ = {};
}

void BlockStore::for_each_piece(const std::function<void(Particles<float>&)>& visit) {
    if (is_current(all_.stamp)) return visit(all_.particles);
    if (count() > 0) bulk_reader(count()).read_all(backend_->programs, blocks_, visit);
}

Particles<float> BlockStore::filtered(const Filter& filter) {
    Particles<float> particles;
    BlockReader& reader = bulk_reader(0);
    reader.request(backend_->programs, blocks_, filter);
    reader.receive(particles);
    return particles;
}

void BlockStore::request(StandingSample& sample, const Selection& selection, double time) {
    sample.reader.reserve(layout_, selection.only ? 1 : std::min(2 * count() / selection.stride, count()) + 1024,
                          backend_->capabilities);
    sample.reader.request(backend_->programs, blocks_, {selection});
    sample.requested = {version_, time};
}

void BlockStore::receive(StandingSample& sample) {
    if (!sample.requested) return;
    sample.reader.receive(sample.particles);
    sample.stamp = std::exchange(sample.requested, std::nullopt);
}

ParticleView BlockStore::select(const Selection& selection, double time) {
    if (selection.stride > 1 || selection.only || (count() < most_sampled && !is_current(all_.stamp))) {
        StandingSample& sample = samples_[{selection.stride, selection.only}];
        sample.idle_prefetches = 0;
        if (is_current(sample.stamp)) return {sample.particles, time};
        if (!is_current(sample.requested)) request(sample, selection, time);
        receive(sample);
        return {sample.particles, time};
    }
    if (is_current(all_.stamp)) return {all_.particles, time};
    all_.particles.optional = layout_.optional;
    resize(all_.particles, count());
    std::size_t done = 0;
    for_each_piece([&](Particles<float>& piece) {
        const std::size_t length = std::min(piece.count, all_.particles.count - done);
        all_.particles.for_each_column([&](auto& to, auto& from) { std::copy_n(from.data(), length, &to[done]); },
                                       piece);
        done += length;
    });
    all_.particles.count = done;
    pad(all_.particles);
    all_.stamp = {version_, time};
    return {all_.particles, time};
}

std::optional<ParticleView> BlockStore::last_of(const Selection& selection) {
    const auto found = samples_.find({selection.stride, selection.only});
    if (found == samples_.end()) return {};
    StandingSample& sample = found->second;
    sample.idle_prefetches = 0;
    return sample.stamp ? std::optional(ParticleView(sample.particles, sample.stamp->time)) : std::nullopt;
}

void BlockStore::prefetch(double time) {
    std::erase_if(samples_, [](const auto& entry) { return entry.second.idle_prefetches > longest_idle; });
    for (auto& [key, sample] : samples_) {
        ++sample.idle_prefetches;
        receive(sample);
        request(sample, {key.first, key.second}, time);
    }
}

void BlockStore::forget_samples() {
    for (auto& [key, sample] : samples_) sample.stamp = sample.requested = std::nullopt;
}

}  // namespace motes
