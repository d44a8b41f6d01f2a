#include "interactions/self_contact.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "generators/bodies.hpp"
#include "interactions/cloth_search.hpp"
#include "interactions/periodic_box.hpp"
#include "model/lengths.hpp"

// After R. Bridson, R. Fedkiw and J. Anderson, "Robust treatment of collisions, contact and friction for cloth
// animation" (2002): impulses keep the thickness, more of them stop what would still pass through, and what is left
// then moves as one. Nothing is kept from one substep to the next.
namespace motes::cloth {
namespace {

constexpr int most_sweeps = 12;        ///< Over the touches. With fewer, the layers of a pile seem to sink for ever.
constexpr int rounds_of_impulses = 4;  ///< Against breaches, before what is left moves as one.
constexpr double tolerance = 0.01;     ///< Sweeps end at this share of the first one's change.

bool feels_itself(const Generator& generator) {
    return generator.schema().find("self_contact") != nullptr && generator.flag("self_contact");
}

Vec3 relative(const Touch& touch, const std::vector<Node>& nodes, Vec3 Node::*motion) {
    Vec3 sum(0);
    for (std::size_t i = 0; i < 4; ++i) sum += touch.weights[i] * (nodes[touch.nodes[i]].*motion);
    return sum;
}

/// Changes `motion` of the touch's nodes by the impulse that keeps its part along the normal within the bound,
/// and by Coulomb friction. It may take back what it gave before. Returns the size of the change.
double resolve(Touch& touch, std::vector<Node>& nodes, Vec3 Node::*motion) {
    const Vec3 slip = relative(touch, nodes, motion);
    const double along = glm::dot(slip, touch.normal);
    if (along >= touch.least_move && touch.push == 0) return 0;
    double mobility = 0;
    double highest = 0;
    for (std::size_t i = 0; i < 4; ++i) {
        mobility += touch.weights[i] * touch.weights[i] * nodes[touch.nodes[i]].mobility;
        highest = std::max(highest, nodes[touch.nodes[i]].mobility);
    }
    if (highest == 0) return 0;
    // Beside a pin, the free end of an edge would be flung by the lever.
    const double mass = 1 / std::max(mobility, 0.05 * highest);
    const double push = std::max(touch.push + mass * (touch.least_move - along), 0.0);
    Vec3 rub = touch.rub - mass * (slip - along * touch.normal);
    const double needed = glm::length(rub);
    if (needed > touch.friction * push) rub *= touch.friction * push / needed;
    const double more = push - std::exchange(touch.push, push);
    const Vec3 impulse = more * touch.normal + rub - std::exchange(touch.rub, rub);
    for (std::size_t i = 0; i < 4; ++i) {
        Node& node = nodes[touch.nodes[i]];
        node.*motion += touch.weights[i] * node.mobility * impulse;
    }
    return std::abs(more) * mobility;
}

/// Nodes that move as one, so that they cannot meet (X. Provot, 1997; these do not turn).
class ImpactZones {
public:
    explicit ImpactZones(std::size_t count) : leaders_(count) { std::iota(leaders_.begin(), leaders_.end(), 0); }

    /// Each zone keeps its momentum, or stops if it holds a node that stays put.
    void add(std::span<const Touch> breaches, std::vector<Node>& nodes) {
        for (const Touch& breach : breaches) {
            for (const std::uint32_t node : breach.nodes) leaders_[leader_of(node)] = leader_of(breach.nodes[0]);
        }
        struct Zone {
            std::size_t members = 0;
            double mass = 0;
            Vec3 moment{0};
        };
        std::vector<Zone> zones(nodes.size());
        for (std::uint32_t i = 0; i < nodes.size(); ++i) {
            Zone& zone = zones[leader_of(i)];
            ++zone.members;
            zone.mass += nodes[i].mobility > 0 ? 1 / nodes[i].mobility : forever;
            if (nodes[i].mobility > 0) zone.moment += nodes[i].move / nodes[i].mobility;
        }
        for (std::uint32_t i = 0; i < nodes.size(); ++i) {
            if (const Zone& zone = zones[leader_of(i)]; zone.members > 1) nodes[i].move = zone.moment / zone.mass;
        }
    }

private:
    std::uint32_t leader_of(std::uint32_t node) {
        while (leaders_[node] != node) node = leaders_[node] = leaders_[leaders_[node]];
        return node;
    }

    std::vector<std::uint32_t> leaders_;
};

class SelfContact final : public Interaction {
public:
    explicit SelfContact(const System& system) {
        for (std::size_t i = 0; i < system.generators.size(); ++i) {
            const Generator& generator = system.generators[i];
            const auto lattice = feels_itself(generator) ? lattice_of(generator) : std::nullopt;
            if (!lattice) continue;
            Sheet sheet(*lattice, generator.keys<ParticleKeys>().size,
                        static_cast<std::uint32_t>(drapery_.nodes.size()));
            if (!(sheet.narrowest > 0)) continue;  // it has no surface
            finest_ = std::min(finest_, least_clearance(sheet));
            drapery_.nodes.resize(sheet.end_node());
            drapery_.sheets.push_back(std::move(sheet));
            generators_.push_back(i);
        }
        drapery_.obstacles = obstacles_of(system, finest_ / 4, drapery_.nodes);
        drapery_.sides = periodic_box_of(system).sides;
    }

    std::unique_ptr<Interaction> clone() const override { return std::make_unique<SelfContact>(*this); }
    /// The springs reach the same particles.
    std::optional<std::vector<std::uint64_t>> reach(FirstIds /*first_ids*/, std::size_t /*most*/) const override {
        return std::vector<std::uint64_t>();
    }

    std::uint64_t attach(const ParticleView& particles, FirstIds first_ids) override {
        indices_.clear();
        search_.forget();
        std::uint64_t end_id = 0;
        for (std::size_t s = 0; s < generators_.size(); ++s) {
            const std::uint64_t first_id = first_ids[generators_[s]];
            const std::uint64_t count = drapery_.sheets[s].end_node() - drapery_.sheets[s].first_node;
            end_id = std::max(end_id, first_id + count);
            for (std::uint64_t i = 0; i < count; ++i) {
                const std::size_t index = particles.find(first_id + i);
                drapery_.nodes[indices_.size()].exists = index < particles.size();
                indices_.push_back(index);
            }
        }
        return end_id;
    }

    void evaluate(const Query<float>& /*query*/) override {}
    void evaluate(const Query<double>& /*query*/) override {}
    void correct(const Passage<float>& passage) override { keep_apart(passage); }
    void correct(const Passage<double>& passage) override { keep_apart(passage); }

private:
    template <class T>
    void keep_apart(const Passage<T>& passage) {
        load(passage);
        if (std::ranges::any_of(drapery_.sheets, [&](const Sheet& sheet) { return blows_up(sheet); })) return;
        search_.find_touches(drapery_, passage.threads, touches_);
        if (touches_.empty()) return;
        resolve_all(&Node::move);
        stop_breaches(passage.threads);

        for (std::size_t i = 0; i < indices_.size(); ++i) {
            Node& node = drapery_.nodes[i];
            if (node.mobility > 0) node.pace += node.move - free_move(passage, indices_[i]);
        }
        stop_approaches();
        store(passage);
    }

    /// Projected Gauss-Seidel.
    void resolve_all(Vec3 Node::*motion) {
        double first_change = 0;
        for (int sweep = 0; sweep < most_sweeps; ++sweep) {
            double change = 0;
            for (Touch& touch : touches_) change = std::max(change, resolve(touch, drapery_.nodes, motion));
            if (sweep == 0) first_change = change;
            if (change <= std::max(tolerance * first_change, 1e-9 * finest_)) break;
        }
    }

    /// As in RATTLE (H. Andersen, 1983), what touches at the end has no speed along the normal.
    void stop_approaches() {
        std::erase_if(touches_, [&](const Touch& touch) {
            const double room = glm::dot(relative(touch, drapery_.nodes, &Node::move), touch.normal) - touch.least_move;
            return touch.push == 0 && room > 0.01 * finest_;
        });
        for (Touch& touch : touches_) touch.least_move = 0;
        resolve_all(&Node::pace);
    }

    /// This ends, since every round joins zones, and within one nothing approaches.
    void stop_breaches(int threads) {
        std::optional<ImpactZones> zones;
        for (int round = 0;; ++round) {
            search_.find_breaches(drapery_, threads, breaches_);
            if (breaches_.empty()) return;
            if (round < rounds_of_impulses) {
                touches_.insert(touches_.begin(), breaches_.begin(), breaches_.end());
                resolve_all(&Node::move);
                continue;
            }
            if (!zones) zones.emplace(drapery_.nodes.size());
            zones->add(breaches_, drapery_.nodes);
        }
    }

    template <class T>
    static Vec3 free_move(const Passage<T>& passage, std::size_t index) {
        return passage.to.at(index) - passage.from.at(index);
    }

    template <class T>
    void load(const Passage<T>& passage) {
        drapery_.shifts.clear();
        for (const Sheet& sheet : drapery_.sheets) {
            for (std::uint32_t i = sheet.first_node; i < sheet.end_node(); ++i) {
                Node& node = drapery_.nodes[i];
                const Vec3 beside = i == sheet.first_node ? Vec3(0) : drapery_.nodes[sheet.node_before(i)].from;
                if (!node.exists) {
                    node = {.from = beside, .exists = false};
                    continue;
                }
                const std::size_t index = indices_[i];
                const Vec3 place = passage.from.at(index);
                const Vec3 shift = i == sheet.first_node ? Vec3(0) : shift_toward(beside - place);
                if (std::ranges::count(drapery_.shifts, shift) == 0) drapery_.shifts.push_back(shift);
                const double h = passage.h[index];
                node = {place + shift, free_move(passage, index), h * passage.velocity.at(index),
                        h > 0 ? 1.0 / passage.mass[index] : 0, shift};
            }
        }
    }

    /// Whether, on the whole, neighbours move by more than a cell against each other. Then the step is unstable, and to
    /// follow the tangle would take very long.
    bool blows_up(const Sheet& sheet) const {
        double tearing = 0;
        for (std::uint32_t i = sheet.first_node + 1; i < sheet.end_node(); ++i) {
            const Node& node = drapery_.nodes[i];
            const Node& before = drapery_.nodes[sheet.node_before(i)];
            if (node.exists && before.exists) tearing += taxicab(node.move - before.move);
        }
        return !(tearing <= sheet.lattice.count() * (taxicab(sheet.u) + taxicab(sheet.v)));
    }

    Vec3 shift_toward(const Vec3& gap) const {
        Vec3 shift(0);
        for (int axis = 0; axis < 3; ++axis) {
            if (const double side = drapery_.sides[axis]; side > 0) shift[axis] = side * std::round(gap[axis] / side);
        }
        return shift;
    }

    /// What nothing has touched keeps its bits.
    template <class T>
    void store(const Passage<T>& passage) const {
        for (std::size_t i = 0; i < indices_.size(); ++i) {
            const Node& node = drapery_.nodes[i];
            const std::size_t index = indices_[i];
            if (node.mobility == 0) continue;
            const double h = passage.h[index];
            passage.to.set(index, passage.to.at(index) + (node.move - free_move(passage, index)));
            passage.velocity.set(index, passage.velocity.at(index) + (node.pace - h * passage.velocity.at(index)) / h);
        }
    }

    Drapery drapery_;
    std::vector<std::size_t> generators_;  ///< Of the sheets.
    std::vector<std::size_t> indices_;     ///< Of the particles of their nodes.
    double finest_ = forever;              ///< The least distance that anything should keep, in m.

    ClothSearch search_;
    std::vector<Touch> touches_;
    std::vector<Touch> breaches_;
};

}  // namespace
}  // namespace motes::cloth

namespace motes {

bool has_self_contact(const System& system) { return std::ranges::any_of(system.generators, cloth::feels_itself); }

void leave_out_self_contact(System& system) {
    for (Generator& generator : system.generators) {
        if (cloth::feels_itself(generator)) generator.set("self_contact", false);
    }
}

std::unique_ptr<Interaction> self_contact_of(const System& system) {
    return std::make_unique<cloth::SelfContact>(system);
}

}  // namespace motes
