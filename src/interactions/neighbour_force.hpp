#pragma once

#include <tuple>

#include "interactions/interaction.hpp"
#include "interactions/periodic_box.hpp"
#include "spatial/neighbourhood.hpp"

namespace motes {

/// The base of a force between neighbours. `Derived` defines `template <class T> void answer(const Query<T>&)`.
template <class Derived>
class NeighbourForce : public Interaction {
public:
    std::unique_ptr<Interaction> clone() const override {
        return std::make_unique<Derived>(static_cast<const Derived&>(*this));
    }
    std::uint64_t attach(const ParticleView& /*particles*/, FirstIds /*first_ids*/) override {
        near<float>().forget();
        near<double>().forget();
        return std::numeric_limits<std::uint64_t>::max();
    }
    void begin_substep(double /*h*/, std::size_t born) override { near<float>().born = near<double>().born = born; }
    void end_step(bool /*accepted*/) override {
        near<float>().born = near<double>().born = std::numeric_limits<std::size_t>::max();
    }
    void evaluate(const Query<float>& query) final { static_cast<Derived&>(*this).answer(query); }
    void evaluate(const Query<double>& query) final { static_cast<Derived&>(*this).answer(query); }

protected:
    /// Throws InputError, naming `key`, if the system's periodic box is too small for particles that meet at
    /// `distance`.
    NeighbourForce(const System& system, double distance, const char* key)
        : sides_(periodic_sides_for_neighbours(system)), near_(sides_, sides_) {
        check_reach(distance, sides_, key);
    }

    template <class T>
    Neighbourhood<T>& near() {
        return std::get<Neighbourhood<T>>(near_);
    }

    Vec3 sides_;

private:
    std::tuple<Neighbourhood<float>, Neighbourhood<double>> near_;
};

}  // namespace motes
