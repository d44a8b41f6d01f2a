#include "interactions/contact.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numbers>

#include "interactions/balls.hpp"
#include "interactions/interaction.hpp"
#include "interactions/periodic_box.hpp"

namespace motes {
namespace {

/// What is hard enough: the fastest balls overlap by this share of the smallest radius. A few can afford to be harder.
/// A gas must be, since its pressure shows their softness.
double design_overlap_for(double count, double damping_ratio) {
    return std::max(std::min(std::cbrt(count / 4000), 1.0) * (damping_ratio > 0 ? 0.1 : 0.05), 0.025);
}

/// Of a bounce's oscillation in one substep, in radians: a bounce takes about twelve.
constexpr double turn_per_substep = 0.26;

/// With this ratio, half a swing of a damped spring keeps that share of the speed.
double damping_ratio_for(double restitution) {
    const double loss = std::log(1 / std::max(restitution, 1e-3));
    return loss / std::hypot(std::numbers::pi, loss);
}

class Contact final : public Interaction {
public:
    Contact(const ContactForceKeys& keys, const Vec3& sides)
        : law_{.stiffness = keys.stiffness.value_or(0),
               .damping_ratio = damping_ratio_for(keys.restitution),
               .friction = keys.friction},
          balls_(sides, sides) {}

    std::unique_ptr<Interaction> clone() const override { return std::make_unique<Contact>(*this); }
    bool inherit(Interaction& old) override {
        const auto* contact = dynamic_cast<const Contact*>(&old);
        if (contact != nullptr)
            for_each_precision([&]<class B>(B& balls) { balls.inherit(std::get<B>(contact->balls_)); });
        return contact != nullptr;
    }

    std::optional<Demand> tune(const Outlook& outlook) override {
        if (outlook.smallest == forever && law_.stiffness > 0) return {};
        const bool is_given = law_.stiffness > 0;
        law_.smallest = outlook.smallest < forever ? outlook.smallest : 0;
        design_overlap_ = design_overlap_for(outlook.count, law_.damping_ratio);
        omega_ = is_given ? std::sqrt(2 * law_.stiffness / outlook.lightest) : hard_enough(outlook);
        // Balls then part at a twenty-fifth of the speeds that they have anyway.
        Outlook usual = outlook;
        usual.speed = outlook.usual_speed;
        growing_speed_ = is_given ? 0 : hard_enough(usual) * design_overlap_ * law_.smallest / 50;
        law_.omega_squared = is_given ? 0 : omega_ * omega_;
        // Gershgorin's bound, over a pair's own values. A third of the normal springs act along any one direction.
        const double crowd = (is_given ? outlook.touches_per_kg * outlook.lightest / 2 : outlook.mass_share) *
                             (law_.friction > 0 ? 1 : 2.0 / 3);
        const Mode bounce{omega_ * omega_, 2 * law_.damping_ratio * omega_};
        const double stiffness = omega_ * omega_ * outlook.lightest / 2;
        return Demand{{crowd * bounce.omega_squared, crowd * bounce.damping},
                      bounce,
                      turn_per_substep / omega_,
                      is_given || outlook.lightest == forever
                          ? ""
                          : fmt::format("contact: stiffness {:.3g} N/m{}, for speeds up to {:.3g} m/s", stiffness,
                                        outlook.heaviest > outlook.lightest ? " and up" : "", speed())};
    }

    std::uint64_t attach(const ParticleView& view, FirstIds /*first_ids*/) override {
        view.visit([&]<class T>(const Particles<T>& particles) {
            std::get<Balls<T>>(balls_).attach(particles, law_.stiffness == 0);
            // What a run knew before its precision changed is of no more use.
            using Other = Balls<std::conditional_t<std::is_same_v<T, float>, double, float>>;
            std::get<Other>(balls_).inherit(Other(Vec3(0)));
        });
        return std::numeric_limits<std::uint64_t>::max();
    }
    void evaluate(const Query<float>& query) override { answer(query); }
    void evaluate(const Query<double>& query) override { answer(query); }

    void begin_substep(double h, std::size_t born) override {
        law_.h = h;
        for_each_precision([&](auto& balls) { balls.begin_substep(born); });
    }
    Strain strain() const override {
        const double share = std::max(std::get<0>(balls_).deepest(), std::get<1>(balls_).deepest()) / design_overlap_;
        return {share * speed(), share > 2.5};
    }
    void end_step(bool accepted) override {
        law_.h = 0;
        for_each_precision([&](auto& balls) { balls.end_step(accepted); });
    }
    bool remembers() const override { return true; }
    void walk(Archive& archive) override {
        for_each_precision([&](auto& balls) { balls.walk(archive); });
    }

private:
    /// The angular frequency of a bounce. Every pair has the same, whatever it weighs.
    double hard_enough(const Outlook& outlook) const {
        double omega = std::numbers::pi / outlook.dt;  // a bounce is over within a step
        if (outlook.smallest < forever) omega = std::max(omega, outlook.speed / (design_overlap_ * outlook.smallest));
        if (outlook.substep == 0) return omega;
        // The crowd's damping must be stable too.
        const double damped = 0.4 / (std::max(outlook.mass_share, 1.0) * law_.damping_ratio);
        return std::min(omega, std::min(turn_per_substep, damped) / outlook.substep);
    }
    /// At which balls overlap as much as they should.
    double speed() const { return omega_ * design_overlap_ * law_.smallest; }

    template <class T>
    void answer(const Query<T>& query) {
        // Between steps it is only looked at, and must not be 0.
        const double growth =
            std::max(growing_speed_ * law_.h, law_.stiffness > 0 ? 0 : std::numeric_limits<double>::min());
        std::get<Balls<T>>(balls_).answer(query, law_, {growth, design_overlap_ / 2});
    }

    template <class Visit>
    void for_each_precision(const Visit& visit) {
        std::apply([&](auto&... balls) { (visit(balls), ...); }, balls_);
    }

    ContactLaw law_;
    double omega_ = 0;
    double growing_speed_ = 0;  ///< In m/s.
    double design_overlap_ = 0;
    std::tuple<Balls<float>, Balls<double>> balls_;
};

}  // namespace

ForceTraits ContactForceKeys::traits() const {
    ForceTraits traits = between_neighbours(per_mass(conservative_field));
    traits.reads_velocity = traits.dissipates = restitution < 1 || friction > 0;
    traits.solid = true;
    return traits;
}

std::unique_ptr<Interaction> ContactForceKeys::interaction(const System& system) const {
    const Vec3 sides = periodic_sides_for_neighbours(system);
    for (const Generator& generator : system.generators)
        check_reach(2 * generator.keys<ParticleKeys>().size, sides, "size");
    return std::make_unique<Contact>(*this, sides);
}

}  // namespace motes
