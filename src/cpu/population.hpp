#pragma once

#include "engine/engine.hpp"

namespace motes {

/// The particles of one system in memory, through births and deaths. The dead stay in place until sweep(), which costs
/// nothing while stepping; and since order is always that of id, no result depends on when it is called.
template <class T>
class Population {
public:
    Particles<T> particles;

    /// Appends the births in order. Throws RunError.
    void add(Births& births, const Plan& plan, int threads);
    /// Gives these particles the mass and size that a force such as `liquid` sets, if the system has one.
    void impose_mass_and_size(const System& system, std::size_t first, std::size_t count);
    /// Removes the dead, and returns the index of the first of them, or the old count.
    std::size_t sweep(double now, int threads);
    /// Gives particles their generators' new indices, and ends the lives of those whose generator is gone.
    void renumber(const std::vector<int>& new_indices, double now);
    /// The selected particles, which are alive if a sweep has just been made.
    const Particles<T>& select(const Selection& selection);
    /// Summed over all particles, living and dead.
    double time_lived(double now) const;

private:
    void reorder(std::size_t first, std::span<const std::uint32_t> order);

    double time_lived_by_dead_ = 0;
    Column<std::uint64_t> scratch_;
    Particles<T> selected_;
};

}  // namespace motes
