#include "interactions/pair.hpp"

#include <cmath>

#include "interactions/neighbour_force.hpp"
#include "interactions/pair_potential.hpp"

namespace motes {
namespace {

class TypedPair final : public NeighbourForce<TypedPair> {
public:
    TypedPair(const PairKeys& keys, const System& system)
        : NeighbourForce(system, keys.cutoff, "cutoff"),
          cutoff_(keys.cutoff),
          potential_(std::make_shared<PairPotential>(keys.potential, keys.parameters, keys.cutoff)) {}

    std::optional<Demand> tune(const Outlook& outlook) override {
        const double light = outlook.lightest;
        const double heavy = outlook.heaviest;
        compiled_ = std::make_shared<PairPotential::Compiled>(
            potential_->compiled(heavy > 0 ? std::sqrt(light) * std::sqrt(heavy) : 1));
        if (heavy == 0) return {};
        const auto step_for = [&](double first, double second) {
            const double pair_mass = first / (1 + first / second);
            // Few of the fastest meet head on.
            const double kinetic = pair_mass * outlook.speed * outlook.speed / 4;
            return std::sqrt(pair_mass / potential_->wall_stiffness(first, second, kinetic, compiled_->units.length));
        };
        double step = step_for(light, light);
        if (heavy > light) step = std::min({step, step_for(light, heavy), step_for(heavy, heavy)});
        return Demand{.fastest = {}, .longest_step = step};
    }

    template <class T>
    void answer(const Query<T>& query) {
        const PairFormula& formula = query.quantity == Quantity::potential ? compiled_->energy : compiled_->virial;
        const std::size_t room = formula.bytecode.slots * formula_width * packet_size<double>;
        slots_.resize(std::max(slots_.size(), room * query.threads));
        const auto& [x, y, z] = query.tile.position;
        near<T>().update(query.tile, {.distance = cutoff_, .cost = 2}, query.threads);
        near<T>().sum({x, y, z, query.tile.mass}, {query.result.x, query.result.y, query.result.z}, query.add,
                      query.threads, [&](const PairPass<T>& pass, std::size_t /*block*/, std::size_t thread) {
                          kernels<T>().typed_pair(pass, {query.quantity, cutoff_, compiled_->units, formula,
                                                         slots_.data() + thread * room});
                      });
    }

private:
    double cutoff_;
    std::shared_ptr<const PairPotential> potential_;
    std::shared_ptr<const PairPotential::Compiled> compiled_;
    Column<double> slots_;  ///< Scratch, for either precision.
};

}  // namespace

void PairKeys::check() const { PairPotential(potential, parameters, cutoff); }

std::unique_ptr<Interaction> PairKeys::interaction(const System& system) const {
    // A force without end would meet every image in a periodic box, so it knows of none.
    if (cutoff == forever) return std::make_unique<TypedPair>(*this, System());
    return std::make_unique<TypedPair>(*this, system);
}

}  // namespace motes
