#pragma once

#include <map>

#include "gpu/block_reader.hpp"
#include "gpu/gpu_backend.hpp"

namespace motes {

/// The blocks of one system: making room in them, filling them from the CPU, and the copies that the CPU has of them.
class BlockStore {
public:
    explicit BlockStore(std::shared_ptr<GpuBackend> backend) : backend_(std::move(backend)) {}
    /// Throws RunError.
    BlockStore(const BlockStore& other);
    BlockStore& operator=(const BlockStore&) = delete;
    ~BlockStore() = default;

    const SharedBlocks& blocks() const { return blocks_; }
    const BlockLayout& layout() const { return layout_; }
    std::size_t slots() const;
    std::size_t count() const;
    std::size_t bytes() const;

    /// Frees its memory, even where a frame still shares a block.
    void clear(const BlockLayout& layout);
    /// For `needed` slots in all, or at once for the `expected` population if that is more. If it throws RunError, the
    /// particles are as they were.
    void make_room(std::size_t needed, std::size_t expected);
    /// Into slots that have never been used, for which there must be room.
    void append(const ParticleView& view, int threads);
    /// In place of all that it holds. If it throws RunError, select() still gives these.
    void load(Particles<float> particles, std::size_t expected, int threads);
    /// To be called whenever a shader has written to the blocks.
    void note_change() { ++version_; }

    /// All the particles in order, a piece at a time unless the CPU has them already.
    void for_each_piece(const std::function<void(Particles<float>&)>& visit);
    ParticleView select(const Selection& selection, double time);
    /// The sample as it last arrived, which may be of an earlier time; or nothing, if none has.
    std::optional<ParticleView> last_of(const Selection& selection);
    /// Takes in the samples that were asked for, and asks for each that is in use again. Those then cost no wait.
    void prefetch(double time);
    /// So that last_of() never gives one from before a gap.
    void forget_samples();
    /// Some tens of thousands at most.
    Particles<float> filtered(const Filter& filter);

private:
    /// Says which state of the blocks a copy is of.
    struct Stamp {
        std::uint64_t version;
        double time;
    };
    struct Copy {
        Particles<float> particles;
        std::optional<Stamp> stamp;
    };
    struct StandingSample : Copy {
        BlockReader reader;
        std::optional<Stamp> requested;
        int idle_prefetches = 0;
    };

    bool is_current(const std::optional<Stamp>& stamp) const { return stamp && stamp->version == version_; }
    void request(StandingSample& sample, const Selection& selection, double time);
    static void receive(StandingSample& sample);
    /// Sized by the population, and reserved as that grows, so that a full device can still be emptied.
    BlockReader& bulk_reader(std::size_t population);

    std::shared_ptr<GpuBackend> backend_;
    BlockLayout layout_;
    SharedBlocks blocks_;
    std::uint64_t version_ = 0;
    Copy all_;
    std::map<std::pair<std::uint32_t, std::optional<std::uint64_t>>, StandingSample> samples_;
};

}  // namespace motes
