#pragma once

#include "model/archive.hpp"
#include "motes/particles.hpp"
#include "particles/padding.hpp"
#include "spatial/pair_memory.hpp"

namespace motes {

/// A number that an interaction keeps for each particle, through births and deaths. It is NaN for the newborn.
template <class T>
class ParticleMemory {
public:
    std::size_t count() const { return ids_.size(); }
    const T* values() const { return (is_ahead_ ? latest_ : accepted_).data(); }
    /// To change, until the step is accepted or taken back.
    T* latest() {
        if (!std::exchange(is_ahead_, true)) latest_ = accepted_;
        return latest_.data();
    }
    void end_step(bool accepted) {
        if (std::exchange(is_ahead_, false) && accepted) std::swap(accepted_, latest_);
    }

    /// Returns the new index of each that it knew, or PairMemory::gone.
    std::vector<std::uint32_t> follow(const Particles<T>& particles) {
        std::vector<std::uint32_t> new_indices(ids_.size(), PairMemory<T>::gone);
        Column<T> values(padded<T>(particles.count), std::numeric_limits<T>::quiet_NaN());
        for (std::size_t old = 0, now = 0; old < ids_.size(); ++old) {
            while (now < particles.count && particles.id[now] < ids_[old]) ++now;
            if (now == particles.count || particles.id[now] != ids_[old]) continue;
            new_indices[old] = static_cast<std::uint32_t>(now);
            values[now] = accepted_[old];
        }
        accepted_ = std::move(values);
        latest_ = Column<T>();
        ids_.assign(particles.id.data(), particles.id.data() + particles.count);
        return new_indices;
    }

    void walk(Archive& archive) {
        if (count() > 0) archive.transfer(accepted_.data(), count() * sizeof(T));
    }

private:
    std::vector<std::uint64_t> ids_;
    Column<T> accepted_;
    Column<T> latest_;  ///< If `is_ahead_`.
    bool is_ahead_ = false;
};

}  // namespace motes
