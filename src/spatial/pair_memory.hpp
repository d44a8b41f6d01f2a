#pragma once

#include "model/archive.hpp"
#include "simd/neighbours.hpp"

namespace motes {

/// A vector for each pair that touches, from step to step. While the lists last it is a trace for each block, which a
/// kernel reads and writes in order. When they change it is filed by particle, and so are snapshots and checkpoints.
template <class T>
class PairMemory {
public:
    PairMemory() = default;
    /// Of what has been accepted. `blocks` are those that it was written over.
    PairMemory(const PairMemory& other, std::span<const Block> blocks, std::size_t count);

    /// Must come before the blocks change. `count` is the number of particles.
    void file(std::span<const Block> blocks, std::size_t count, int threads);
    /// Follows births and deaths, once it is filed. An index of `gone` is of one that has died.
    void renumber(std::span<const std::uint32_t> new_indices, std::size_t count);
    static constexpr std::uint32_t gone = std::numeric_limits<std::uint32_t>::max();

    /// Lets the next pass replace what is remembered; finish() comes after that.
    void begin_writing(std::size_t blocks, int threads);
    /// Calls kernel() with `pass.recall` set.
    template <class Kernel>
    void recall_in(PairPass<T>& pass, std::size_t block, std::size_t share, const Kernel& kernel) {
        Recall<T> recall = open(pass.block, block, share);
        pass.recall = &recall;
        kernel();
        if (is_writing_) close(recall, block, share);
    }
    void finish();

    void end_step(bool accepted);
    /// It must be filed. Throws InputError.
    void walk(Archive& archive, std::size_t count);

private:
    struct Trace {
        Column<std::uint16_t> lanes;
        Column<T> values;
    };
    /// One of the two forms. With neither, nothing is remembered.
    struct Contents {
        std::vector<Trace> traces;
        bool is_traced = false;
        std::vector<std::uint32_t> first_filed;
        std::vector<FiledPair<T>> filed;  ///< With a spare one at the end.
    };

    static Contents filed(Contents contents, std::span<const Block> blocks, std::size_t count, int threads);
    Recall<T> open(const Block& block, std::size_t index, std::size_t share);
    void close(const Recall<T>& recall, std::size_t block, std::size_t share);

    Contents accepted_;
    Contents latest_;  ///< If `is_ahead_`.
    bool is_ahead_ = false;
    bool is_writing_ = false;
    std::vector<Trace> scratch_;  ///< For each thread.
};

}  // namespace motes
