#include "engine/interactions.hpp"

#include "interactions/periodic_box.hpp"
#include "interactions/self_contact.hpp"

namespace motes {

Interactions::Interactions(const Interactions& other)
    : box_(other.box_),
      has_other_coupling_(other.has_other_coupling_),
      topology_is_stale_(other.topology_is_stale_),
      topology_(other.topology_) {
    for (const Slot& slot : other.slots_)
        slots_.push_back({slot.interaction ? slot.interaction->clone() : nullptr, slot.end_id});
}

void Interactions::follow(std::span<const PreparedForce> forces, const System& system) {
    std::vector<Slot> before = std::exchange(slots_, {});
    has_other_coupling_ = false;
    box_ = periodic_box_of(system).sides;
    for (const PreparedForce& prepared : forces) {
        Slot& slot = slots_.emplace_back(Slot{prepared.force->interaction(system)});
        has_other_coupling_ |= prepared.traits.coupled && !slot.interaction;
        const auto serves = [&](const Slot& old) {
            return slot.interaction && old.interaction && old.interaction->serves_for(*slot.interaction);
        };
        const auto bequeaths = [&](const Slot& old) {
            return slot.interaction && old.interaction && slot.interaction->inherit(*old.interaction);
        };
        if (const auto old = std::ranges::find_if(before, serves); old != before.end()) {
            slot = std::move(*old);
        } else if (const auto forebear = std::ranges::find_if(before, bequeaths); forebear != before.end()) {
            forebear->interaction.reset();
        }
    }
    if (has_self_contact(system)) slots_.push_back({self_contact_of(system)});
    topology_is_stale_ |= std::ranges::any_of(before, [](const Slot& old) { return old.interaction != nullptr; });
}

void Interactions::tune(const Outlook& outlook) {
    for_each([&](Interaction& interaction) { interaction.tune(outlook); });
}

void Interactions::begin_substep(double h, std::size_t born) const {
    for_each([&](Interaction& interaction) { interaction.begin_substep(h, born); });
}

Strain Interactions::strain() const {
    Strain worst;
    for_each([&](const Interaction& interaction) {
        const Strain own = interaction.strain();
        worst = {std::max(worst.speed, own.speed), worst.is_too_much || own.is_too_much};
    });
    return worst;
}

void Interactions::end_step(bool accepted) {
    for_each([&](Interaction& interaction) { interaction.end_step(accepted); });
}

bool Interactions::remembers() const {
    return std::ranges::any_of(slots_,
                               [](const Slot& slot) { return slot.interaction && slot.interaction->remembers(); });
}

void Interactions::walk(Archive& archive) {
    for_each([&](Interaction& interaction) { interaction.walk(archive); });
}

void Interactions::note_change_from(std::uint64_t id) {
    for (Slot& slot : slots_) {
        if (slot.end_id > id) slot.end_id.reset();
    }
}

void Interactions::attach(const ParticleView& particles, FirstIds first_ids) {
    for (Slot& slot : slots_) {
        if (!slot.interaction || slot.end_id) continue;
        topology_is_stale_ = true;
        slot.end_id = slot.interaction->attach(particles, first_ids);
    }
    if (topology_is_stale_) join_topologies();
}

void Interactions::join_topologies() {
    std::vector<std::shared_ptr<const Topology>> parts;
    for (const Slot& slot : slots_) {
        if (auto part = slot.interaction ? slot.interaction->topology() : nullptr) parts.push_back(std::move(part));
    }
    topology_is_stale_ = false;
    if (parts.size() == 1) {
        topology_ = parts[0];
        return;
    }
    auto all = std::make_shared<Topology>();
    for (const auto& part : parts) {
        all->box = part->box;
        all->springs.insert(all->springs.end(), part->springs.begin(), part->springs.end());
        all->triangles.insert(all->triangles.end(), part->triangles.begin(), part->triangles.end());
    }
    topology_ = std::move(all);
}

std::optional<std::vector<std::uint64_t>> Interactions::reach(FirstIds first_ids, std::size_t most) const {
    if (has_other_coupling_) return {};
    std::vector<std::uint64_t> ids;
    for (const Slot& slot : slots_) {
        if (!slot.interaction) continue;
        const auto own = slot.interaction->reach(first_ids, most - ids.size());
        if (!own) return {};
        ids.insert(ids.end(), own->begin(), own->end());
    }
    if (!std::ranges::is_sorted(ids)) std::ranges::sort(ids);
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    return ids;
}

}  // namespace motes
