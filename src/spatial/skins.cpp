#include <fmt/format.h>

#include <cmath>

#include "motes/error.hpp"
#include "spatial/neighbourhood.hpp"

/// The part of Neighbourhood that decides when to search, and how thick the skins are. That changes only the speed.
namespace motes {
namespace {

constexpr double thinnest_skin = 0.02;

template <class T>
std::array<T, 3> rounded(const Vec3& v) {
    return {static_cast<T>(v.x), static_cast<T>(v.y), static_cast<T>(v.z)};
}

/// What every particle's sphere needs. It is finite, as is its square.
template <class T>
T radius_for(const Reach& reach, const Vec3& sides) {
    const double bare = std::min<double>(reach.distance / 2, std::sqrt(std::numeric_limits<T>::max()) / 64);
    return static_cast<T>(bare + sphere_rounding<T> * (bare + 2 * (sides.x + sides.y + sides.z)));
}

/// The skin, as a share of the radius, at which longer lists cost what rarer searches save. `pace` is the drift in one
/// update as such a share, and `bare` is the number of neighbours with no skin. The constants are measured.
double best_skin(double pace, double bare, double cost, std::size_t count) {
    const double product = std::sqrt(pace * (35 / bare + 0.8) / cost);  // skin (1 + skin)
    // The lists are most of the memory of a large system.
    const double roomiest = std::cbrt(std::max(count > 500'000 ? 1.33 : 1.6, 16 / bare)) - 1;
    return std::max(std::min(std::sqrt(0.25 + product) - 0.5, roomiest), thinnest_skin);
}

}  // namespace

void check_reach(double distance, const Vec3& sides, const char* key) {
    for (int axis = 0; axis < 3; ++axis) {
        if (sides[axis] == 0 || 2 * distance <= sides[axis] * (1 + 1e-7)) continue;
        throw InputError(
            fmt::format("by '{}' particles meet at a distance of {:.6g}, which is over half of the {:.6g} that "
                        "'wrap' makes on {}, so one would meet another twice; lower it or widen the box",
                        key, distance, sides[axis], "xyz"[axis]),
            key);
    }
}

template <class T>
void Neighbourhood<T>::update(const Tile<T>& tile, const Reach& reach, int threads,
                              const std::function<void()>& before_search) {
    is_listed_ &= tile.count == count_;
    count_ = tile.count;
    pair_cost_ = reach.cost;
    const Surveyed<T> found = survey(tile, reach, nullptr, threads);
    is_finite_ = found.is_finite && count_ > 0;
    if (!is_finite_) return;

    const double farthest = reach.distance + 2 * reach.sizes * found.bounds.high[3];
    for (int axis = 0; axis < 3; ++axis) {
        if (sides_[axis] > 0 && 2 * farthest > 1.02 * sides_[axis] && !reach.may_overreach)
            throw RunError(fmt::format("a particle is too large for the box that 'wrap' makes on {}", "xyz"[axis]));
        extent_[axis] = found.bounds.high[axis] - found.bounds.low[axis];
        const double clear = sides_[axis] > 0 ? sides_[axis] * (1 - 1e-4) - farthest : forever;
        const double rounding = sphere_rounding<T> * std::max(-found.bounds.low[axis], found.bounds.high[axis]);
        inner_low_[axis] = static_cast<T>(found.bounds.high[axis] - clear + rounding);
        inner_high_[axis] = static_cast<T>(found.bounds.low[axis] + clear - rounding);
    }

    ++updates_;
    // Particles that have calmed down do better with a thinner skin.
    const bool is_slack = updates_ > 200 && skin_ > 2 * thinnest_skin && found.worst < 0.25;
    if (is_listed_ && found.worst <= 1 && !is_slack) {
        common_drift_ += found.drift_sum / static_cast<double>(count_);
        pace_ = std::sqrt(found.worst) * skin_ * typical_radius_ / static_cast<double>(updates_);
        return;
    }
    if (before_search) before_search();
    choose_skins(tile, reach, threads);
    search(tile, reach, found.bounds, threads);
}

template <class T>
Surveyed<T> Neighbourhood<T>::survey(const Tile<T>& tile, const Reach& reach, T* drifts, int threads) {
    const Survey<T> question{tile,
                             is_listed_ ? &spheres_ : nullptr,
                             radius_for<T>(reach, sides_),
                             static_cast<T>(reach.sizes) * (1 + sphere_rounding<T>),
                             rounded<T>(sides_),
                             rounded<T>(common_drift_),
                             drifts};
    surveys_.resize((tile.count + chunk_size - 1) / chunk_size);
    for_each_chunk(threads, [&](std::size_t first, std::size_t count) {
        surveys_[first / chunk_size] = kernel_.survey(question, first, count);
    });
    Surveyed<T> all;
    for (const Surveyed<T>& part : surveys_) {
        all.bounds.include(part.bounds);
        all.is_finite &= part.is_finite;
        all.worst = std::max(all.worst, part.worst);
        all.drift_sum += part.drift_sum;
    }
    return all;
}

/// A fast particle with no neighbours gets a skin of its own, so that it does not make all the others search.
template <class T>
void Neighbourhood<T>::choose_skins(const Tile<T>& tile, const Reach& reach, int threads) {
    loners_.clear();
    if (is_listed_) {
        sums_.resize(std::max(sums_.size(), padded<T>(count_)));
        survey(tile, reach, sums_.data(), threads);
        const auto notable = static_cast<T>(skin_ * typical_radius_ / 4);
        T fastest = 0;
        for (std::size_t i = 0; i < count_; ++i) {
            const T drift = sums_[i];
            if (!(drift > std::min(fastest, notable))) continue;
            if (!search_.is_alone(i)) {
                fastest = std::max(fastest, drift);
            } else if (drift > notable) {
                loners_.emplace_back(i, std::min(32 * drift / static_cast<T>(updates_), 3 * spheres_.axes[3][i]));
            }
        }
        pace_ = fastest / static_cast<double>(updates_);
    }
    if (typical_radius_ == 0 || (pace_ == 0 && !is_listed_)) return;
    const double bare = search_.listed() / static_cast<double>(count_) / std::pow(1 + skin_, 3);
    skin_ = std::min(best_skin(pace_ / typical_radius_, std::max(bare, 0.1), reach.cost, count_), 2 * skin_ + 0.1);
}

template <class T>
void Neighbourhood<T>::search(const Tile<T>& tile, const Reach& reach, const Bounds<T>& bounds, int threads) {
    is_listed_ = false;
    const T radius = radius_for<T>(reach, sides_);
    const T per_size = static_cast<T>(reach.sizes) * (1 + 2 * sphere_rounding<T>);
    // The geometric mean of a sample, which a few large ones do not sway.
    double logarithms = 0;
    const std::size_t drawn = bounds.low[3] < bounds.high[3] && per_size > 0 ? 64 : 1;
    for (std::size_t i = 0; i < drawn; ++i)
        logarithms += std::log(radius + per_size * std::max(tile.size[i * count_ / drawn], bounds.high[3] / 100));
    typical_radius_ = std::exp(logarithms / static_cast<double>(drawn));

    const T skin = std::max(static_cast<T>(skin_ * typical_radius_), std::numeric_limits<T>::min());
    spheres_ = store_.room_for(count_);
    spheres_.count = count_;
    spheres_.tags = nullptr;
    T* radii = spheres_.axes[3];
    const auto rounding = [](T x, T y, T z) {
        return 2 * sphere_rounding<T> * (std::abs(x) + std::abs(y) + std::abs(z));
    };
    for_each_chunk(threads, [&](std::size_t first, std::size_t count) {
        const Vectors<const T> position = tile.position.from(first);
        const T* size = tile.size + first;
        kernels<T>().copy(count, position,
                          Vectors<T>{spheres_.axes[0], spheres_.axes[1], spheres_.axes[2]}.from(first));
        const auto [x, y, z] = position;
        for (std::size_t i = 0; i < count; ++i)
            radii[first + i] = radius + skin + per_size * size[i] + rounding(x[i], y[i], z[i]);
    });
    std::fill_n(radii + count_, packet_size<T>, std::numeric_limits<T>::quiet_NaN());
    T thickest = 0;
    for (const auto& [index, own] : loners_) {
        radii[index] += std::max<T>(own - skin, 0);
        thickest = std::max(thickest, own);
    }

    Region<T> whole{spheres_, count_, bounds, 0, rounded<T>(sides_)};
    const auto far = [&](std::size_t axis) { return std::max(-bounds.low[axis], bounds.high[axis]); };
    whole.largest = whole.bounds.high[3] =
        (radius + skin + thickest + per_size * bounds.high[3] + rounding(far(0), far(1), far(2))) * T(1.001);
    search_.run(whole, threads);
    common_drift_ = Vec3(0);
    updates_ = 0;
    is_listed_ = true;
}

template void Neighbourhood<float>::update(const Tile<float>&, const Reach&, int, const std::function<void()>&);
template void Neighbourhood<double>::update(const Tile<double>&, const Reach&, int, const std::function<void()>&);

}  // namespace motes
