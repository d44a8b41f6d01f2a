#include "interactions/balls.hpp"

#include <cmath>
#include <numbers>

#include "model/lengths.hpp"

namespace motes {
namespace {

/// With CONTACT_MARGIN, and a little more for rounding.
constexpr Reach touching{.sizes = 1.0101, .cost = 3};

/// Below this share of its radius a ball swerves, and does not rub.
constexpr double nearly_whole = 0.98;
/// Below this one it does not even damp, since it may be one of thousands at one point.
constexpr double speck = 0.05;

/// The one axis on which there is no extent, or -1.
int flat_axis_of(const Vec3& extent) {
    const auto is_flat = [&](int axis) {
        return extent[axis] == 0 && extent[(axis + 1) % 3] > 0 && extent[(axis + 2) % 3] > 0;
    };
    return is_flat(0) ? 0 : is_flat(1) ? 1 : is_flat(2) ? 2 : -1;
}

}  // namespace

template <class T>
Balls<T>::Balls(const Balls& other) : near_(other.near_), wide_(other.wide_) {
    inherit(other);
}

template <class T>
void Balls<T>::inherit(const Balls& other) {
    anchors_ = PairMemory<T>(other.anchors_, other.near_.blocks(), other.grown_.count());
    grown_ = other.grown_;
    last_overlaps_ = other.last_overlaps_;
    mobilities_ = other.mobilities_;
    hardness_ = accepted_hardness_ = other.accepted_hardness_;
}

template <class T>
void Balls<T>::attach(const Particles<T>& particles, bool may_grow) {
    anchors_.file(near_.blocks(), grown_.count(), 1);
    anchors_.renumber(grown_.follow(particles), particles.count);
    if (!may_grow) last_overlaps_ = {};
    if (may_grow) last_overlaps_.follow(particles);
    near_.forget();
    wide_.forget();
    all_grown_ = false;
    mobilities_.assign(padded<T>(particles.count), 0);
    for (std::size_t i = 0; i < particles.count; ++i) {
        if ((particles.style[i] & style_pinned) == 0) mobilities_[i] = 1 / particles.mass[i];
    }
}

template <class T>
void Balls<T>::begin_substep(std::size_t born) {
    near_.born = born;
    is_on_path_ = true;
}

template <class T>
void Balls<T>::answer(const Query<T>& query, ContactLaw law, const Growth& growth) {
    const Tile<T>& tile = query.tile;
    const bool advances = query.quantity == Quantity::acceleration && std::exchange(is_on_path_, false);
    const auto file = [&] { anchors_.file(near_.blocks(), tile.count, query.threads); };
    near_.update(tile, touching, query.threads, std::cref(file));
    law.flat_axis = flat_axis_of(near_.extent());
    is_fitted_ = false;
    if (growth.step > 0 && (!all_grown_ || law.omega_squared > hardness_)) {
        recall_shares(law.omega_squared > hardness_);
        fit_radii(query, law);
    }
    if (query.quantity == Quantity::surroundings) return measure(query, law);

    law.pass = query.quantity == Quantity::potential ? ContactLaw::Pass::potential : ContactLaw::Pass::acceleration;
    const auto& [x, y, z] = query.result;
    if (!advances || growth.step == 0) return sum(query, law, advances, {x, y, z}, query.add);

    overlaps_.resize(padded<T>(tile.count));
    T* overlaps = overlaps_.data();
    sum(query, law, true, {nullptr, nullptr, nullptr, overlaps}, false);
    if (mark_jumps(tile, law, growth)) {
        fit_radii(query, law);
        sum(query, law, true, {nullptr, nullptr, nullptr, overlaps}, false);
    }
    near_.collect({x, y, z}, query.add, query.threads);
    if (is_fitted_) grow(tile, law.h, growth);
    std::copy_n(overlaps, tile.count, last_overlaps_.latest());
    deepest_ = std::max(deepest_, kernels<T>().largest(tile.count, {overlaps, overlaps, overlaps}));
    hardness_ = law.omega_squared;
}

template <class T>
void Balls<T>::sum(const Query<T>& query, const ContactLaw& law, bool advances, std::initializer_list<T*> sums,
                   bool add) {
    if (advances && law.friction > 0 && near_.is_finite()) anchors_.begin_writing(near_.blocks().size(), query.threads);
    const auto& [x, v] = std::tie(query.tile.position, query.tile.velocity);
    near_.sum({x.x, x.y, x.z, is_fitted_ ? radii_.data() : query.tile.size, v.x, v.y, v.z,
               (is_fitted_ ? marked_mobilities_ : mobilities_).data()},
              sums, add, query.threads, [&](PairPass<T>& pass, std::size_t block, std::size_t share) {
                  anchors_.recall_in(pass, block, share, [&] { kernels<T>().balls(pass, law); });
              });
    anchors_.finish();
}

/// Into `shares_`, where those to be fitted anew are negative.
template <class T>
void Balls<T>::recall_shares(bool all_anew) {
    shares_.resize(mobilities_.size());
    const T* grown = grown_.values();
    const T sign = all_anew ? -1 : 1;
    for (std::size_t i = 0; i < shares_.size(); ++i) shares_[i] = std::isnan(grown[i]) ? -1 : sign * grown[i];
}

/// A collider, a constraint or a command can put a ball down anywhere. That shows as an overlap that has grown faster
/// than any ball moves. Returns whether there is one.
template <class T>
bool Balls<T>::mark_jumps(const Tile<T>& tile, const ContactLaw& law, const Growth& growth) {
    const T* now = overlaps_.data();
    const T* before = last_overlaps_.values();
    const auto count_above = [&](T jump) {
        std::uint32_t count = 0;
        for (std::size_t i = 0; i < tile.count; ++i) count += now[i] - before[i] > jump ? 1 : 0;
        return count;
    };
    if (count_above(static_cast<T>(growth.pressed)) == 0) return false;
    const double closing = 2 * std::numbers::sqrt3 * kernels<T>().largest(tile.count, tile.velocity);
    const auto jump = static_cast<T>(growth.pressed + closing * law.h / law.smallest);
    if (count_above(jump) == 0) return false;
    if (!is_fitted_) recall_shares(false);
    for (std::size_t i = 0; i < tile.count; ++i) {
        if (now[i] - before[i] > jump) shares_[i] = -std::abs(shares_[i]);
    }
    return true;
}

/// Leaves in `shares_` what each can use now, and in `radii_` what that makes.
template <class T>
void Balls<T>::fit_radii(const Query<T>& query, ContactLaw law) {
    const Tile<T>& tile = query.tile;
    is_fitted_ = true;
    radii_.resize(shares_.size());
    gaps_.resize(shares_.size());
    marked_mobilities_.resize(shares_.size());
    law.pass = ContactLaw::Pass::room;
    T* clear = radii_.data();
    const auto& [x, y, z] = tile.position;
    near_.sum({x, y, z, tile.size, shares_.data()}, {clear, gaps_.data()}, false, query.threads,
              [&](const PairPass<T>& pass, auto...) { kernels<T>().balls(pass, law); });
    for (std::size_t i = 0; i < shares_.size(); ++i) {
        // Half of a gap is the neighbour's.
        const T freely = std::abs(shares_[i]) + (gaps_[i] > 0 ? gaps_[i] / (2 * tile.size[i]) : 0);
        shares_[i] = std::min(freely, clear[i]);
        radii_[i] = (shares_[i] < static_cast<T>(speck) ? -shares_[i] : shares_[i]) * tile.size[i];
        marked_mobilities_[i] = shares_[i] < static_cast<T>(nearly_whole) ? -mobilities_[i] : mobilities_[i];
    }
}

/// Only one that is about at rest, or with the rest, pushes. In a gas that would do work, and gaps come by themselves.
template <class T>
void Balls<T>::grow(const Tile<T>& tile, double h, const Growth& growth) {
    const std::size_t born = std::min(near_.born, grown_.count());
    Vec3 drift(0);
    for (std::size_t i = 0; i < born; ++i) drift += tile.velocity.at(i);
    drift /= static_cast<double>(born);
    const auto is_slow = [&](const Vec3& velocity) { return length_of(velocity) * h < 3 * growth.step; };
    T* grown = grown_.latest();
    std::size_t whole = 0;
    for (std::size_t i = 0; i < born; ++i) {
        const bool pushes = shares_[i] < 1 && overlaps_[i] < growth.pressed &&
                            (is_slow(tile.velocity.at(i)) || is_slow(tile.velocity.at(i) - drift));
        grown[i] = pushes ? std::min<T>(shares_[i] + static_cast<T>(growth.step) / tile.size[i], 1) : shares_[i];
        whole += grown[i] == 1 ? 1 : 0;
    }
    all_grown_ = whole == grown_.count();
    if (!all_grown_) return;
    for (Column<T>* column : {&radii_, &marked_mobilities_, &shares_, &gaps_}) *column = Column<T>();
}

template <class T>
void Balls<T>::measure(const Query<T>& query, ContactLaw law) {
    const Tile<T>& tile = query.tile;
    const auto& [x, result] = std::tie(tile.position, query.result);
    law.pass = ContactLaw::Pass::virial;
    sum(query, law, false, {result.y, result.z}, false);
    law.pass = ContactLaw::Pass::density;
    wide_.update(tile, {.sizes = ContactLaw::spread, .may_overreach = true}, query.threads);
    wide_.sum({x.x, x.y, x.z, tile.size, tile.mass}, {result.x}, false, query.threads,
              [&](const PairPass<T>& pass, auto...) { kernels<T>().balls(pass, law); });
    for (std::size_t i = 0; i < tile.count; ++i) result.y[i] *= result.x[i] / 6;
}

template <class T>
void Balls<T>::end_step(bool accepted) {
    anchors_.end_step(accepted);
    grown_.end_step(accepted);
    last_overlaps_.end_step(accepted);
    all_grown_ &= accepted;
    near_.born = std::numeric_limits<std::size_t>::max();
    is_on_path_ = false;
    hardness_ = accepted_hardness_ = accepted ? hardness_ : accepted_hardness_;
    deepest_ = 0;
}

template <class T>
void Balls<T>::walk(Archive& archive) {
    archive(accepted_hardness_);
    hardness_ = accepted_hardness_;
    last_overlaps_.walk(archive);
    grown_.walk(archive);
    const auto is_share = [](T share) { return !(share < 0 || share > 1); };
    archive.require(std::all_of(grown_.values(), grown_.values() + grown_.count(), is_share), "ball");
    anchors_.file(near_.blocks(), grown_.count(), 1);
    anchors_.walk(archive, grown_.count());
}

template class Balls<float>;
template class Balls<double>;

}  // namespace motes
