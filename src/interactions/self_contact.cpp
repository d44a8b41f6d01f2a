#include "interactions/self_contact.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "generators/bodies.hpp"
#include "interactions/cloth_search.hpp"
#include "interactions/periodic_box.hpp"

// After R. Bridson, R. Fedkiw and J. Anderson, "Robust treatment of collisions, contact and friction for cloth
// animation" (2002): impulses keep the thickness, more of them stop what would still pass through, and what is left
// then moves as one. Nothing is kept from one substep to the next.
namespace motes {
namespace {

constexpr int most_sweeps = 4;
constexpr int rounds_of_impulses = 4;

bool feels_itself(const Generator& generator) {
    return generator.schema().find("self_contact") != nullptr && generator.flag("self_contact");
}

/// Changes `motion` of the touch's nodes by the impulse that keeps its part along the normal from being under `least`,
/// and by Coulomb friction. It may take back what it gave before. Returns the size of the change.
double resolve(Touch& touch, double least, std::vector<Node>& nodes, Vec3 Node::*motion) {
    Vec3 relative(0);
    double mobility = 0;
    double highest = 0;
    for (std::size_t i = 0; i < 4; ++i) {
        const Node& node = nodes[touch.nodes[i]];
        relative += touch.weights[i] * (node.*motion);
        mobility += touch.weights[i] * touch.weights[i] * node.mobility;
        highest = std::max(highest, node.mobility);
    }
    const double along = glm::dot(relative, touch.normal);
    if ((along >= least && touch.push == 0) || highest == 0) return 0;
    // Beside a pin, the free end of an edge would be flung by the lever.
    const double mass = 1 / std::max(mobility, 0.05 * highest);
    const double push = std::max(touch.push + mass * (least - along), 0.0);
    Vec3 rub = touch.rub - mass * (relative - along * touch.normal);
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
            drapery_.nodes.resize(drapery_.nodes.size() + body_size(generator));
            drapery_.sheets.push_back(std::move(sheet));
            generators_.push_back(i);
        }
        drapery_.shifts.resize(drapery_.nodes.size());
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
        std::uint64_t end_id = 0;
        for (std::size_t s = 0; s < generators_.size(); ++s) {
            const std::uint64_t first_id = first_ids[generators_[s]];
            const auto count = static_cast<std::uint64_t>(drapery_.sheets[s].lattice.count());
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
        if (!load(passage)) return;
        touches_.clear();
        search_.run(drapery_, ClothSearch::touches, passage.threads, touches_);
        if (!resolve_moves()) return;
        stop_breaches(passage.threads);

        // As in RATTLE (H. Andersen, 1983), what has been pushed ends with no speed along the normal.
        for (std::size_t i = 0; i < indices_.size(); ++i) {
            Node& node = drapery_.nodes[i];
            if (node.mobility > 0) node.pace += node.move - free_move(passage, indices_[i]);
        }
        for (Touch& touch : touches_) {
            if (touch.push > 0) resolve(touch, 0, drapery_.nodes, &Node::pace);
        }
        store(passage);
    }

    /// Projected Gauss-Seidel. Returns whether anything was pushed.
    bool resolve_moves() {
        for (int sweep = 0; sweep < most_sweeps; ++sweep) {
            double change = 0;
            for (Touch& touch : touches_)
                change = std::max(change, resolve(touch, touch.least_move, drapery_.nodes, &Node::move));
            if (change < 1e-9 * finest_) return sweep > 0;
            if (change < 0.01 * finest_) break;
        }
        return true;
    }

    /// This ends, since every round joins zones, and within one nothing approaches.
    void stop_breaches(int threads) {
        std::optional<ImpactZones> zones;
        for (int round = 0;; ++round) {
            breaches_.clear();
            search_.run(drapery_, ClothSearch::breaches, threads, breaches_);
            if (breaches_.empty()) return;
            if (round < rounds_of_impulses) {
                touches_.insert(touches_.begin(), breaches_.begin(), breaches_.end());
                resolve_moves();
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

    /// Returns whether some move, and all are finite.
    template <class T>
    bool load(const Passage<T>& passage) {
        bool moves = false;
        Vec3 sum(0);
        drapery_.images.clear();
        for (const Sheet& sheet : drapery_.sheets) {
            const auto row = static_cast<std::size_t>(sheet.lattice.size.x);
            for (std::size_t k = 0, i = sheet.first_node; k < row * sheet.lattice.size.y; ++k, ++i) {
                Node& node = drapery_.nodes[i];
                const Node& neighbour = drapery_.nodes[k == 0 ? i : k % row == 0 ? i - row : i - 1];
                if (!node.exists) {
                    node = {.from = k == 0 ? Vec3(0) : neighbour.from, .exists = false};
                    continue;
                }
                const std::size_t index = indices_[i];
                const Vec3 place = passage.from.at(index);
                const Vec3 shift = drapery_.shifts[i] = k == 0 ? Vec3(0) : shift_toward(neighbour.from - place);
                if (std::ranges::count(drapery_.images, shift) == 0) drapery_.images.push_back(shift);
                const double h = passage.h[index];
                node = {place + shift, free_move(passage, index), h * passage.velocity.at(index),
                        h > 0 ? 1.0 / passage.mass[index] : 0};
                moves |= h > 0;
                sum += node.from + node.move + node.pace;
            }
        }
        return moves && std::isfinite(glm::dot(sum, sum));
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

bool has_self_contact(const System& system) { return std::ranges::any_of(system.generators, feels_itself); }

std::unique_ptr<Interaction> self_contact_of(const System& system) { return std::make_unique<SelfContact>(system); }

}  // namespace motes
