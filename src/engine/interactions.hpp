#pragma once

#include "engine/arguments.hpp"
#include "interactions/interaction.hpp"

namespace motes {

/// The interactions of a system's forces, and whether they still fit the particles that they were attached to.
class Interactions {
public:
    Interactions() = default;
    Interactions(const Interactions& other);
    Interactions(Interactions&&) = default;
    Interactions& operator=(Interactions&&) = default;

    /// Makes those of these forces, and keeps the present ones that serve.
    void follow(std::span<const PreparedForce> forces, const System& system);
    void tune(const Outlook& outlook);
    /// Says that particles with this id or a later one have been born, or have gone.
    void note_change_from(std::uint64_t id);
    /// Attaches those that need it.
    void attach(const ParticleView& particles, FirstIds first_ids);
    /// These call the same of each.
    void begin_substep(double h, std::size_t born) const;
    Strain strain() const;
    void end_step(bool accepted);
    bool remembers() const;
    void walk(Archive& archive);
    template <class T>
    void correct(const Passage<T>& passage) const {
        for_each([&](Interaction& interaction) { interaction.correct(passage); });
    }

    /// The ids that they touch, in order. Unset if one of the coupled forces may touch any, or more than `most`.
    std::optional<std::vector<std::uint64_t>> reach(FirstIds first_ids, std::size_t most) const;
    /// That of the force at this index, or null.
    Interaction* of(std::size_t force) const {
        return force < slots_.size() ? slots_[force].interaction.get() : nullptr;
    }
    const std::shared_ptr<const Topology>& topology() const { return topology_; }
    /// The sides of the periodic box.
    const Vec3& box() const { return box_; }

private:
    struct Slot {
        std::unique_ptr<Interaction> interaction;
        std::optional<std::uint64_t> end_id = {};  ///< From Interaction::attach(); unset while that is due.
    };

    void join_topologies();
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (const Slot& slot : slots_) {
            if (slot.interaction) visit(*slot.interaction);
        }
    }

    std::vector<Slot> slots_;
    Vec3 box_{0};
    bool has_other_coupling_ = false;  ///< By a user's force, which has no Interaction.
    bool topology_is_stale_ = false;
    std::shared_ptr<const Topology> topology_ = std::make_shared<Topology>();
};

}  // namespace motes
