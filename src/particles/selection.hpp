#pragma once

#include <cstdint>
#include <optional>

namespace motes {

/// Which particles to look at: about one in `stride`, the same ones for as long as they live; or just `only`.
struct Selection {
    std::uint32_t stride = 1;
    std::optional<std::uint64_t> only = {};

    /// At most about `most` of `count` particles. Strides are powers of 4, so the sample seldom changes.
    static Selection at_most(std::size_t most, std::size_t count) {
        Selection selection;
        while (count / selection.stride > most) selection.stride *= 4;
        return selection;
    }
    /// One id is picked at random from each run of `stride` ids, so that no pattern of births biases the sample.
    std::uint64_t pick(std::uint64_t run) const {
        return run * stride + ((run * 0x9e3779b9U & 0xffffffffU) >> 8U) % stride;
    }
    bool includes(std::uint64_t id) const { return id == only.value_or(pick(id / stride)); }
};

}  // namespace motes
