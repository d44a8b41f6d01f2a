#include "interactions/lennard_jones.hpp"

#include <cmath>

#include "interactions/lennard_jones_law.hpp"
#include "interactions/neighbour_force.hpp"

namespace motes {
namespace {

class LennardJones final : public NeighbourForce<LennardJones> {
public:
    LennardJones(const LennardJonesLaw& law, const System& system)
        : NeighbourForce(system, law.cutoff, "cutoff"), law_(law) {}

    /// The wall is steepest where two that meet at full speed turn round, and at least as steep as in a dense liquid.
    std::optional<Demand> tune(const Outlook& outlook) override {
        const double pair_mass = outlook.lightest / 2;
        if (law_.epsilon == 0 || pair_mass == forever) return {};
        // Few of the fastest meet head on.
        const double energy = std::max(pair_mass * outlook.speed * outlook.speed / 4 / law_.epsilon, 4.0);
        const double sixth = (1 + std::sqrt(1 + energy)) / 2;  // (sigma / r)^6
        const double stiffness =
            (624 * sixth - 168) * sixth * std::cbrt(sixth) * law_.epsilon / (law_.sigma * law_.sigma);
        return Demand{.fastest = {stiffness / pair_mass}, .longest_step = std::sqrt(pair_mass / stiffness)};
    }

    template <class T>
    void answer(const Query<T>& query) {
        const auto& [x, y, z] = query.tile.position;
        law_.quantity = query.quantity;
        near<T>().update(query.tile, {.distance = law_.cutoff}, query.threads);
        near<T>().sum({x, y, z, query.tile.mass}, {query.result.x, query.result.y, query.result.z}, query.add,
                      query.threads, [&](const PairPass<T>& pass, auto...) { kernels<T>().lennard_jones(pass, law_); });
    }

private:
    LennardJonesLaw law_;
};

}  // namespace

std::unique_ptr<Interaction> LennardJonesKeys::interaction(const System& system) const {
    return std::make_unique<LennardJones>(LennardJonesLaw{{}, epsilon, sigma, cutoff.value_or(2.5 * sigma)}, system);
}

}  // namespace motes
