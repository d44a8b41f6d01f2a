#include "interactions/liquid.hpp"

#include <fmt/format.h>

#include <cmath>
#include <glm/vector_relational.hpp>
#include <variant>

#include "contact/packing.hpp"
#include "interactions/liquid_law.hpp"
#include "interactions/liquid_parcels.hpp"
#include "interactions/neighbour_force.hpp"

namespace motes {
namespace {

/// In spacings. It takes in the 26 nearest of a cubic lattice, which then fills the same volume as a jumble.
constexpr double smoothing_reach = 1.87;
/// The speed of sound over that of the outlook. A still column is then compressed by under 1% at its foot.
constexpr double sound_ratio = 7.5;
/// The viscosity that is left open, over the speed of sound and the spacing.
constexpr double calming = 0.02;
/// The extra stiffness against a quick squeeze. Sound then loses about a quarter of its amplitude in a period.
constexpr double lag = 0.25;
/// Mean squeezes that show the liquid to be too soft: if it lasts, and at once under a load that was not foreseen.
constexpr double too_soft = 0.008;
constexpr double crushed = 0.03;

// In crossing times, in which sound goes one spacing.
constexpr double habit_time = 15;      ///< Over which a squeeze becomes usual.
constexpr double loosening_time = 80;  ///< In which a crowd takes up its room.
constexpr double impact_time = 100;    ///< A squeeze that lasts longer shows the liquid to be too soft.
constexpr double longest_dt = 1000;    ///< Past this it hardens no further by itself.

/// Fits the law to a cubic lattice, which is then exactly at rest, against walls too.
LiquidLaw law_for(const LiquidKeys& keys) {
    double sum = 0;
    double slope = 0;
    double shear = 0;
    double layer = 0;
    double row = 0;
    for (int site = 0; site < 27; ++site) {
        const Vec3 d(site % 3 - 1, site / 3 % 3 - 1, site / 9 - 1);
        // As in liquid.glsl.
        const double nearness = 1 - std::hypot(d.x, d.y, d.z) / smoothing_reach;
        const double bump = std::pow(nearness, 4) * (5 - 4 * nearness);
        const double pull = 20 * std::pow(nearness / smoothing_reach, 2);
        sum += bump;
        slope += pull * nearness * d.x * d.x;
        shear += pull * d.x * d.x * d.y * d.y / 2;
        layer += d.x > 0 ? bump : 0;
        row += d.x > 0 && d.y > 0 ? bump : 0;
    }
    return {.reach = smoothing_reach * keys.spacing,
            .per_sum = 1 / sum,
            .response = slope / sum,
            .shear = sum / shear / (keys.spacing * keys.spacing),
            .radius = keys.spacing / 2,
            .wall_share = layer / sum,
            // The share then has the slope that bears the pressure on the first layer.
            .wall_range = (0.5 + 3 * layer / slope) * keys.spacing,
            .corner = row * sum / (layer * layer),
            .density = keys.density,
            .lag = keys.viscosity == 0.0 ? 0 : lag};
}

/// A drain holds nothing back.
Numbers walls_of(const System& system) {
    std::vector<Collider> walls = system.colliders;
    std::erase_if(walls, [](const Collider& collider) { return collider.keys<ContactKeys>().kill; });
    return pack_colliders(walls, false);
}

bool has_later_births(const System& system) {
    return std::ranges::any_of(system.generators, [](const Generator& one) { return one.initial_count() == 0; });
}

/// Such as its own gravity, which an outlook does not show.
bool has_unforeseen_load(const System& system) {
    return std::ranges::count_if(system.forces, [](const Force& force) { return force->traits().coupled; }) > 1;
}

class Liquid final : public NeighbourForce<Liquid> {
public:
    Liquid(const LiquidKeys& keys, const System& system)
        : NeighbourForce(system, smoothing_reach * keys.spacing, "spacing"),
          keys_(keys),
          law_(law_for(keys)),
          walls_(walls_of(system)),
          is_loaded_(has_unforeseen_load(system)),
          is_stirred_(is_loaded_ || has_later_births(system)),
          jump_axis_(Vec3(0.51, 0.73, 0.45) * Vec3(glm::equal(sides_, Vec3(0))) / keys.spacing) {}

    bool inherit(Interaction& old) override {
        const auto* liquid = dynamic_cast<const Liquid*>(&old);
        if (liquid == nullptr || liquid->keys_.spacing != keys_.spacing) return false;
        parcels_ = liquid->parcels_;
        past_ = liquid->past_;
        return true;
    }

    std::optional<Demand> tune(const Outlook& outlook) override {
        const double spacing = keys_.spacing;
        // With nothing to withstand, it is about as stiff as whole steps allow.
        speed_ = std::max(outlook.speed, spacing / outlook.dt / 2 / sound_ratio);
        const double stiffest = outlook.substep > 0 ? 0.8 * spacing / outlook.substep : forever;
        const double sound = keys_.sound_speed.value_or(std::min(sound_ratio * speed_, stiffest));
        crossing_time_ = spacing / sound;
        may_harden_ = !keys_.sound_speed && sound < stiffest && outlook.dt < longest_dt * crossing_time_;
        // In a still scene nothing is to move, however it was laid out.
        loosening_rate_ = outlook.speed > 0 || is_stirred_ ? sound_ratio * speed_ / spacing / loosening_time : 0;
        law_.stiffness = std::pow(sound / law_.response, 2);
        law_.viscosity = keys_.viscosity.value_or(calming * sound * spacing);
        law_.pressed = 1.5 * std::pow(speed_ / sound, 2);  // three times what the weight makes

        // The quickest waves are about four spacings long, and the most damped two. The numbers are a lattice's, with
        // a measured margin for a jumble, which is rougher in a thin liquid.
        const double diffusion = law_.viscosity / (spacing * spacing);
        const double roughness = std::max(1.7, 2.6 - 0.9 * diffusion * crossing_time_ / calming);
        return Demand{
            .fastest = {roughness * (1 + law_.lag) / (crossing_time_ * crossing_time_), 5 * diffusion},
            .longest_step = 1 / std::max(0.5 / crossing_time_, 20 * diffusion),
            .shown = fmt::format("liquid: speed of sound {:.3g} m/s, viscosity {:.3g} m^2/s", sound, law_.viscosity)};
    }

    std::uint64_t attach(const ParticleView& view, FirstIds first_ids) override {
        view.visit([&]<class T>(const Particles<T>& particles) {
            if (!std::holds_alternative<Parcels<T>>(parcels_)) parcels_ = Parcels<T>();
            std::get<Parcels<T>>(parcels_).for_each_memory([&](auto& memory) { memory.follow(particles); });
        });
        return NeighbourForce::attach(view, first_ids);
    }

    void begin_substep(double h, std::size_t born) override {
        NeighbourForce::begin_substep(h, born);
        law_.habit = -std::expm1(-h / (habit_time * crossing_time_));
        law_.loosening = -std::expm1(-h * loosening_rate_);
        h_ = h;
        elapsed_ += h;
        is_on_path_ = true;
    }

    template <class T>
    void answer(const Query<T>& query) {
        const auto& [x, v, result] = std::tie(query.tile.position, query.tile.velocity, query.result);
        auto& parcels = std::get<Parcels<T>>(parcels_);
        near<T>().update(query.tile, {.distance = law_.reach, .cost = 3}, query.threads);
        const bool advances = query.quantity == Quantity::acceleration && std::exchange(is_on_path_, false);
        const std::size_t born = std::min(near<T>().born, query.tile.count);
        if (advances && elapsed_ == h_ && crossing_time_ < past_.crossing_time)
            parcels.ease(static_cast<T>(crossing_time_ / past_.crossing_time));
        if (advances) parcels.notice_jumps(query.tile, born, jump_axis_, h_);
        const std::initializer_list<const T*> own{x.x, x.y, x.z, parcels.usual_squeezes.values(),
                                                  parcels.rests.values()};
        if (query.quantity != Quantity::acceleration) {
            const Pass pass = query.quantity == Quantity::potential ? Pass::potential : Pass::surroundings;
            return sum(query, pass, own, {result.x, result.y, result.z});
        }
        for (Column<T>* column : {&parcels.pushes, &parcels.weights}) column->resize(padded<T>(query.tile.count));
        T* pushes = parcels.pushes.data();
        T* weights = parcels.weights.data();
        if (advances) {
            T* usual = parcels.usual_squeezes.latest();
            sum(query, Pass::pushes, own, {pushes, weights, parcels.rests.latest(), usual});
            std::fill(usual + born, usual + query.tile.count, std::numeric_limits<T>::quiet_NaN());
        } else {
            sum(query, Pass::pushes, own, {pushes, weights});
        }
        sum(query, Pass::acceleration, {x.x, x.y, x.z, pushes, v.x, v.y, v.z, weights}, {result.x, result.y, result.z});
    }

    /// It never asks to be softened, since what was too much for it was a lasting load.
    Strain strain() const override {
        const bool is_too_much =
            (past_.crossing_time == crossing_time_ && past_.too_soft_for > impact_time * crossing_time_) ||
            (may_harden_ && is_loaded_ && mean_squeeze() > crushed);
        return {is_too_much ? 1.4 * speed_ : speed_, is_too_much};
    }
    void end_step(bool accepted) override {
        NeighbourForce::end_step(accepted);
        for_each_memory([&](auto& memory) { memory.end_step(accepted); });
        is_on_path_ = false;
        const double elapsed = std::exchange(elapsed_, 0);
        if (!accepted) return;
        const bool stays_soft = may_harden_ && past_.crossing_time == crossing_time_ && is_too_soft();
        past_ = {crossing_time_, stays_soft ? past_.too_soft_for + elapsed : 0};
    }
    bool remembers() const override { return true; }

    void walk(Archive& archive) override {
        for_each_memory([&](auto& memory) { memory.walk(archive); });
        archive(past_.crossing_time, past_.too_soft_for);
    }

private:
    using Pass = LiquidLaw::Pass;

    template <class T>
    void sum(const Query<T>& query, Pass pass, std::initializer_list<const T*> values, std::initializer_list<T*> sums) {
        law_.pass = pass;
        law_.walls = walls_;
        near<T>().sum(values, sums, query.add && pass != Pass::pushes, query.threads,
                      [&](const PairPass<T>& block, auto...) { kernels<T>().liquid(block, law_); });
    }

    template <class Visit>
    void for_each_memory(const Visit& visit) {
        std::visit([&](auto& parcels) { parcels.for_each_memory(visit); }, parcels_);
    }

    double mean_squeeze() const {
        return std::visit([](const auto& parcels) { return parcels.mean_squeeze(); }, parcels_);
    }
    /// No stiffness helps an overfilled tank, which has no surface where the squeeze ends.
    bool is_too_soft() const {
        const double mean = mean_squeeze();
        const auto has_surface = [&](const auto& parcels) { return parcels.has_surface(mean / 4); };
        return mean > too_soft && (is_loaded_ || std::visit(has_surface, parcels_));
    }

    LiquidKeys keys_;
    LiquidLaw law_;
    Numbers walls_;
    bool is_loaded_;
    bool is_stirred_;
    Vec3 jump_axis_;  ///< Oblique to any likely jump, and blind to those through a periodic wall; in 1/m.

    double speed_ = 0;           ///< That it is tuned for, in m/s.
    double crossing_time_ = 0;   ///< In s.
    double loosening_rate_ = 0;  ///< In 1/s.
    bool may_harden_ = false;

    std::variant<Parcels<float>, Parcels<double>> parcels_;
    /// As the last step left them, in s.
    struct {
        double crossing_time = 0;
        double too_soft_for = 0;
    } past_;
    double h_ = 0;        ///< Of this substep, in s.
    double elapsed_ = 0;  ///< Of this step, in s.
    bool is_on_path_ = false;
};

}  // namespace

ForceTraits LiquidKeys::traits() const {
    ForceTraits traits = between_neighbours(conservative_field);
    traits.reads_velocity = viscosity != 0.0;
    traits.dissipates = traits.solid = true;
    return traits;
}

std::pair<double, double> LiquidKeys::mass_and_size() const { return {density * std::pow(spacing, 3), spacing / 2}; }

std::unique_ptr<Interaction> LiquidKeys::interaction(const System& system) const {
    return std::make_unique<Liquid>(*this, system);
}

}  // namespace motes
