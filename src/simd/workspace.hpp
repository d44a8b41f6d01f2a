#pragma once

#include "platform/abandonment.hpp"
#include "simd/kernels.hpp"

namespace motes {

/// Scratch columns that are kept from step to step. Each has a finite packet before and after it, which a band of
/// springs may read. A copy starts empty.
template <class T>
class Workspace {
public:
    Workspace() = default;
    Workspace(const Workspace& /*other*/) {}
    Workspace& operator=(const Workspace&) = delete;
    ~Workspace() = default;

    /// Takes back every column. Those handed out from now on hold `count` particles.
    void reset(std::size_t count) {
        used_ = 0;
        if (count <= capacity_) return;
        capacity_ = padded<T>(std::max(count, capacity_ + capacity_ / 2));
        columns_.clear();
    }

    T* column() {
        // Long columns would otherwise all start at the same place in a page, and compete for the same cache sets.
        const std::size_t lead = packet_size<T> * (capacity_ > max_tile_size ? 1 + 5 * used_ % 64 : 1);
        if (used_ == columns_.size()) {
            stop_if_abandoned();
            columns_.emplace_back(lead + capacity_ + packet_size<T>, T(0));
        }
        return columns_[used_++].data() + lead;
    }
    Vectors<T> vectors() { return {column(), column(), column()}; }
    StateColumns<T> state() { return {vectors(), vectors()}; }
    Matrices<T> matrices() { return {vectors(), vectors(), vectors()}; }

private:
    std::vector<Column<T>> columns_;
    std::size_t used_ = 0;
    std::size_t capacity_ = 0;
};

}  // namespace motes
