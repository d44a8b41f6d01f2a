#include <algorithm>
#include <cmath>

#include "motes/force_field.hpp"
#include "simd/kernels.hpp"

namespace motes {
namespace {

double largest_of(const Vec3& vector) { return std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)}); }

/// Differences of the acceleration along (dx, dv). A velocity counts as the distance that it covers in the scene's
/// step, so that every size comes from the particles' own motion, in whatever units.
template <class T>
class CentralDifferences {
public:
    CentralDifferences(const ForceField& force, const Query<T>& query)
        : force_(force), query_(query), tile_(query.tile), reaches_(tile_.count), steps_(tile_.count) {
        for (auto* vectors : {&position_, &velocity_, &ahead_, &behind_}) {
            for (auto& column : *vectors) column.assign(padded<T>(tile_.count), 0);
        }
    }

    void answer() {
        for (std::size_t i = 0; i < tile_.count; ++i) {
            reaches_[i] = above_rounding * largest_of(tile_.position.at(i)) +
                          below_curvature * largest_of(tile_.velocity.at(i)) * query_.dt;
        }
        probe();
        if (widen_for_acceleration()) probe();
        for (std::size_t i = 0; i < tile_.count; ++i)
            query_.put(i, (ahead_.data().at(i) - behind_.data().at(i)) / (2 * steps_[i]));
    }

private:
    // Shares of a size: the least that rounding leaves a difference in, and the most that curvature does not spoil.
    const double above_rounding = std::sqrt(std::numeric_limits<T>::epsilon());
    const double below_curvature = std::cbrt(std::numeric_limits<T>::epsilon());

    /// A particle that starts from rest at the origin has no size but its acceleration. Returns whether any needs that.
    bool widen_for_acceleration() {
        bool widened = false;
        for (std::size_t i = 0; i < tile_.count; ++i) {
            const double fall = largest_of(ahead_.data().at(i) + behind_.data().at(i)) / 2 * query_.dt * query_.dt;
            if (!(reaches_[i] < above_rounding * fall)) continue;
            reaches_[i] = below_curvature * fall;
            widened = true;
        }
        return widened;
    }

    void choose_steps() {
        for (std::size_t i = 0; i < tile_.count; ++i)
            steps_[i] = std::max(largest_of(query_.dx.at(i)), largest_of(query_.dv.at(i)) * query_.dt);
        // Coupled particles must move together along the one direction.
        if (tile_.count > 0 && force_.traits().coupled) {
            std::ranges::fill(reaches_, std::ranges::max(reaches_));
            std::ranges::fill(steps_, std::ranges::max(steps_));
        }
        const double least_reach = std::sqrt(std::numeric_limits<T>::min());
        for (std::size_t i = 0; i < tile_.count; ++i) {
            const double step = (reaches_[i] > 0 ? reaches_[i] : least_reach) / steps_[i];
            steps_[i] = std::isnormal(step) ? step : 1;
        }
    }

    void probe() {
        choose_steps();
        Tile<T> moved = tile_;
        moved.position = position_.data();
        moved.velocity = velocity_.data();
        for (const double side : {1.0, -1.0}) {
            for (std::size_t i = 0; i < tile_.count; ++i) {
                position_.data().set(i, tile_.position.at(i) + side * steps_[i] * query_.dx.at(i));
                velocity_.data().set(i, tile_.velocity.at(i) + side * steps_[i] * query_.dv.at(i));
            }
            force_.evaluate(Query<T>{.tile = moved,
                                     .result = side > 0 ? ahead_.data() : behind_.data(),
                                     .threads = query_.threads,
                                     .dt = query_.dt,
                                     .box = query_.box});
        }
    }

    const ForceField& force_;
    const Query<T>& query_;
    const Tile<T>& tile_;
    std::vector<double> reaches_;  ///< How far to move each particle, in m.
    std::vector<double> steps_;    ///< The same, as a multiple of (dx, dv).
    VectorColumns<T> position_, velocity_, ahead_, behind_;
};

}  // namespace

void ForceField::differentiate_numerically(const Query<float>& query) const {
    CentralDifferences(*this, query).answer();
}
void ForceField::differentiate_numerically(const Query<double>& query) const {
    CentralDifferences(*this, query).answer();
}

}  // namespace motes
