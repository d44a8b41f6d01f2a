#pragma once

#include "engine/engine.hpp"
#include "particles/life.hpp"
#include "particles/storage.hpp"

namespace motes {

/// The few particles that interactions touch in a system of many. They are copied out and stepped together, so that
/// the rest keep the speed of tiles.
template <class T>
class CoupledGroup {
public:
    Particles<T> particles;
    Interactions interactions;  ///< Attached to these particles.

    /// Decides whether the system has such a group. That depends on the plan and the schedule alone, and not on when
    /// it is asked, since the two ways of stepping differ in their last bits.
    void follow(const Plan& plan, const BirthSchedule& schedule) {
        constexpr double fewest_others = 1024;
        ids_.reset();
        indices_.clear();
        if (!plan.traits.coupled || plan.is_as_written() || plan.optional.energy) return;
        const double population = BirthSchedule::steady_population(plan.system(), plan.scene->keys().duration) +
                                  static_cast<double>(schedule.emitted());
        if (population < fewest_others) return;
        interactions.follow(plan.forces(), plan.system());
        const double most = std::min(population / 2, population - fewest_others);
        ids_ = interactions.reach(schedule.first_ids(), static_cast<std::size_t>(most));
    }
    bool exists() const { return ids_.has_value(); }
    bool has_unborn(const BirthSchedule& schedule) const {
        return !ids_->empty() && ids_->back() >= schedule.next_id();
    }

    /// Takes those of `all` that are alive at `time`, or are born after it.
    void copy_from(const Particles<T>& all, double time) {
        indices_.clear();
        bool same = true;
        for (const std::uint64_t id : *ids_) {
            const std::size_t i = all.find(id);
            if (i == all.count || (time >= all.birth[i] && !is_alive(time - all.birth[i], all.lifespan[i]))) continue;
            same &= indices_.size() < particles.count && particles.id[indices_.size()] == id;
            indices_.push_back(i);
        }
        if (!same || indices_.size() != particles.count) interactions.note_change_from(0);
        gather(particles, all, indices_.size(), [&](std::size_t i) { return indices_[i]; });
    }

    /// Makes the tiles leave them where they are. They are copied back, as they were stepped, when the result goes.
    [[nodiscard]] auto pin_in(Particles<T>& all) const {
        for (const std::size_t i : indices_) all.style[i] |= style_pinned;
        const auto copy_back = [this](Particles<T>* to) { copy_to(*to); };
        return std::unique_ptr<Particles<T>, decltype(copy_back)>(exists() ? &all : nullptr, copy_back);
    }
    bool has_some_in(std::size_t first, std::size_t count) const {
        const auto next = std::ranges::lower_bound(indices_, first);
        return next != indices_.end() && *next < first + count;
    }

private:
    void copy_to(Particles<T>& all) const {
        all.for_each_column(
            [&](auto& column, const auto& own) {
                for (std::size_t i = 0; i < indices_.size(); ++i) column[indices_[i]] = own[i];
            },
            particles);
        pad(all);
    }

    std::optional<std::vector<std::uint64_t>> ids_;
    std::vector<std::size_t> indices_;  ///< Of `particles` in the system.
};

}  // namespace motes
