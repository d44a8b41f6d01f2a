#include "interactions/flock.hpp"

#include "interactions/flock_law.hpp"
#include "interactions/neighbour_force.hpp"

namespace motes {
namespace {

class Flock final : public NeighbourForce<Flock> {
public:
    Flock(const FlockLaw& law, const System& system) : NeighbourForce(system, law.radius, "radius"), law_(law) {}

    /// A bird and its neighbours close on each other at most twice as fast as it steers. Their pushes add up, and about
    /// twelve act at once.
    std::optional<Demand> tune(const Outlook& /*outlook*/) override {
        const double pushes = law_.separation > 0 ? 12 * law_.fading : 0;
        return Demand{.fastest = {.omega_squared = 2 * law_.cohesion + pushes, .damping = 2 * law_.alignment}};
    }

    template <class T>
    void answer(const Query<T>& query) {
        const auto& [x, y, z] = query.tile.position;
        const auto& [vx, vy, vz] = query.tile.velocity;
        law_.quantity = query.quantity;
        near<T>().update(query.tile, {.distance = law_.radius, .cost = 2}, query.threads);
        near<T>().sum({x, y, z, vx, vy, vz, query.tile.mass}, {query.result.x, query.result.y, query.result.z},
                      query.add, query.threads,
                      [&](const PairPass<T>& pass, auto...) { kernels<T>().flock(pass, law_); });
    }

private:
    FlockLaw law_;
};

}  // namespace

/// A bird with few neighbours steers more for each than they do for it, so momentum is not kept.
ForceTraits FlockKeys::traits() const {
    return {.reads_velocity = alignment > 0, .reads_time = false, .coupled = true, .meets = true};
}

std::unique_ptr<Interaction> FlockKeys::interaction(const System& system) const {
    const double push = separation.value_or(cohesion * radius / 4);
    return std::make_unique<Flock>(FlockLaw{{}, radius, cohesion, alignment, push, std::max(cohesion, push / radius)},
                                   system);
}

}  // namespace motes
