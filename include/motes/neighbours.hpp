#pragma once

#include <glm/geometric.hpp>

#include "motes/simulation.hpp"

/// The pairs of particles that lie near each other, and forces of your own between them.
namespace motes {

struct NearPair {
    std::uint32_t first;  ///< An index, below `second`.
    std::uint32_t second;
    Vec3 gap;  ///< The shortest way from the first to the second, which may lead through a wall of a periodic box.
};

/// Finds the pairs that are at most a radius apart, in order of `first` and then of `second`. It keeps its lists while
/// the particles move little, so hold on to one. A copy starts empty, and gives the same answers.
class PairFinder {
public:
    PairFinder();
    PairFinder(const PairFinder& other);
    PairFinder& operator=(const PairFinder& other);
    ~PairFinder();

    /// `box` has the sides of a periodic box, and 0 on an axis that does not wrap. `threads` is 0 for all. The result
    /// is valid until the next call. Throws InputError, or RunError if the pairs do not fit in memory.
    std::span<const NearPair> find(std::span<const Vec3> positions, double radius, const Vec3& box = Vec3(0),
                                   int threads = 0);
    /// Among the particles of a system, in its periodic box.
    std::span<const NearPair> find(const Simulation& simulation, double radius, std::size_t system = 0);
    /// For a coupled force. If a position is not finite, so that the system is about to halt, there are none.
    std::span<const NearPair> find(const Query<float>& query, double radius);
    std::span<const NearPair> find(const Query<double>& query, double radius);

private:
    class Lists;
    std::unique_ptr<Lists> lists_;
};

/// A pair, as a PairwiseForceField sees it. Each array has the first's value and the second's.
struct Encounter {
    double distance;
    Vec3 direction;  ///< From the first to the second; 0 if they are at one place.
    Vec3 velocity;   ///< Of the second, less that of the first.
    std::array<double, 2> masses;
    std::array<double, 2> sizes;
    std::array<std::uint64_t, 2> ids;
    double time;
};

/// The base for a force of your own between neighbours. `Derived` defines
///
///     double cutoff() const;                     // in m
///     Vec3 force(const Encounter& pair) const;   // on the first, in N; the second gets the opposite
///
/// and, if the force keeps energy, may define the pair's:
///
///     double potential(const Encounter& pair) const;
template <class Derived>
class PairwiseForceField : public ForceField {
public:
    explicit PairwiseForceField(Schema schema = {"custom", "A force between neighbours, defined in C++.", {}})
        : ForceField(std::move(schema)) {}

    std::unique_ptr<ForceField> clone() const override { return std::make_unique<Derived>(self()); }
    ForceTraits traits() const override {
        return between_particles(per_mass({.has_potential = defines_potential(), .dissipates = !defines_potential()}));
    }
    void evaluate(const Query<float>& query) const override { answer(query); }
    void evaluate(const Query<double>& query) const override { answer(query); }

private:
    const Derived& self() const { return static_cast<const Derived&>(*this); }

    static constexpr bool defines_potential() {
        return requires(const Derived& field, const Encounter& pair) { field.potential(pair); };
    }

    template <class T>
    static Encounter encounter(const Tile<T>& tile, const NearPair& pair) {
        const auto& [i, j, gap] = pair;
        const double distance = glm::length(gap);
        return {distance,
                distance > 0 ? gap / distance : gap,
                tile.velocity.at(j) - tile.velocity.at(i),
                {tile.mass[i], tile.mass[j]},
                {tile.size[i], tile.size[j]},
                {tile.id[i], tile.id[j]},
                tile.time[i]};
    }

    template <class T>
    void answer(const Query<T>& query) const {
        if (query.quantity == Quantity::derivative) return differentiate_numerically(query);
        sums_.assign(query.tile.count, Vec3(0));
        for (const NearPair& pair : finder_.find(query, self().cutoff())) {
            if (query.quantity == Quantity::acceleration) {
                const Vec3 force = self().force(encounter(query.tile, pair));
                sums_[pair.first] += force;
                sums_[pair.second] -= force;
            } else if constexpr (defines_potential()) {
                const double half = self().potential(encounter(query.tile, pair)) / 2;
                sums_[pair.first].x += half;
                sums_[pair.second].x += half;
            }
        }
        for (std::size_t i = 0; i < sums_.size(); ++i) query.put(i, sums_[i] / static_cast<double>(query.tile.mass[i]));
    }

    // A coupled force is called from one thread at a time.
    mutable PairFinder finder_;
    mutable std::vector<Vec3> sums_;
};

}  // namespace motes
