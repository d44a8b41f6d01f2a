#include "interactions/balls.hpp"

#include <cmath>

namespace motes {
namespace {

/// With CONTACT_MARGIN, and a little more for rounding.
constexpr Reach touching{.sizes = 1.0101, .cost = 3};

/// Below this share a ball neither damps nor rubs, since it may be one of thousands at one point.
constexpr double speck = 0.05;

}  // namespace

template <class T>
Balls<T>::Balls(const Balls& other) : near_(other.near_), wide_(other.wide_) {
    inherit(other);
}

template <class T>
void Balls<T>::inherit(const Balls& other) {
    anchors_ = PairMemory<T>(other.anchors_, other.near_.blocks(), other.grown_.count());
    grown_ = other.grown_;
    mobilities_ = other.mobilities_;
    hardness_ = accepted_hardness_ = other.accepted_hardness_;
}

template <class T>
void Balls<T>::attach(const Particles<T>& particles) {
    anchors_.file(near_.blocks(), grown_.count(), 1);
    anchors_.renumber(grown_.follow(particles), particles.count);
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
    const bool grows = growth.rate > 0 && (!all_grown_ || law.omega_squared > hardness_);
    if (grows) fit_radii(query, law);
    const T* radii = grows ? radii_.data() : tile.size;
    if (query.quantity == Quantity::surroundings) return measure(query, law, radii);

    law.pass = query.quantity == Quantity::potential ? ContactLaw::Pass::potential : ContactLaw::Pass::acceleration;
    overlaps_.resize(padded<T>(tile.count));
    if (advances && law.friction > 0 && near_.is_finite()) anchors_.begin_writing(near_.blocks().size(), query.threads);
    const auto& [x, v, result] = std::tie(tile.position, tile.velocity, query.result);
    near_.sum({x.x, x.y, x.z, radii, v.x, v.y, v.z, mobilities_.data()},
              {result.x, result.y, result.z, overlaps_.data()}, query.add, query.threads,
              [&](PairPass<T>& pass, std::size_t block, std::size_t share) {
                  anchors_.recall_in(pass, block, share, [&] { kernels<T>().balls(pass, law); });
              });
    anchors_.finish();
    if (!advances) return;
    const T* overlaps = overlaps_.data();
    if (growth.rate > 0)
        deepest_ = std::max(deepest_, kernels<T>().largest(tile.count, {overlaps, overlaps, overlaps}));
    if (grows) grow(growth);
    hardness_ = law.omega_squared;
}

/// Leaves in `shares_` what each can use now, and in `radii_` what that makes.
template <class T>
void Balls<T>::fit_radii(const Query<T>& query, const ContactLaw& law) {
    const Tile<T>& tile = query.tile;
    for (Column<T>* column : {&radii_, &shares_, &gaps_}) column->resize(padded<T>(tile.count));
    const T* grown = grown_.values();
    const T sign = law.omega_squared > hardness_ ? -1 : 1;
    for (std::size_t i = 0; i < shares_.size(); ++i) shares_[i] = std::isnan(grown[i]) ? -1 : sign * grown[i];
    ContactLaw looking = law;
    looking.pass = ContactLaw::Pass::room;
    T* clear = radii_.data();
    const auto& [x, y, z] = tile.position;
    near_.sum({x, y, z, tile.size, shares_.data()}, {clear, gaps_.data()}, false, query.threads,
              [&](const PairPass<T>& pass, auto...) { kernels<T>().balls(pass, looking); });
    for (std::size_t i = 0; i < shares_.size(); ++i) {
        // Half of a gap is the neighbour's.
        const T freely = std::abs(shares_[i]) + (gaps_[i] > 0 ? gaps_[i] / (2 * tile.size[i]) : 0);
        shares_[i] = std::min(freely, clear[i]);
        radii_[i] = (shares_[i] < static_cast<T>(speck) ? -shares_[i] : shares_[i]) * tile.size[i];
    }
}

template <class T>
void Balls<T>::grow(const Growth& growth) {
    const auto [rate, pressed] = std::pair<T, T>(growth.rate, growth.pressed);
    const std::size_t born = std::min(near_.born, grown_.count());
    T* grown = grown_.latest();
    std::size_t whole = 0;
    for (std::size_t i = 0; i < born; ++i) {
        grown[i] = std::min<T>(shares_[i] + (overlaps_[i] < pressed ? rate : 0), 1);
        whole += grown[i] == 1 ? 1 : 0;
    }
    all_grown_ = whole == grown_.count();
    if (!all_grown_) return;
    for (Column<T>* column : {&radii_, &shares_, &gaps_}) *column = Column<T>();
}

template <class T>
void Balls<T>::measure(const Query<T>& query, ContactLaw law, const T* radii) {
    const Tile<T>& tile = query.tile;
    const auto& [x, v, result] = std::tie(tile.position, tile.velocity, query.result);
    const auto kernel = [&](const PairPass<T>& pass, auto...) { kernels<T>().balls(pass, law); };
    law.pass = ContactLaw::Pass::virial;
    near_.sum({x.x, x.y, x.z, radii, v.x, v.y, v.z, mobilities_.data()}, {result.y, result.z}, false, query.threads,
              kernel);
    law.pass = ContactLaw::Pass::density;
    wide_.update(tile, {.sizes = ContactLaw::spread, .may_overreach = true}, query.threads);
    wide_.sum({x.x, x.y, x.z, tile.size, tile.mass}, {result.x}, false, query.threads, kernel);
    for (std::size_t i = 0; i < tile.count; ++i) result.y[i] *= result.x[i] / 6;
}

template <class T>
void Balls<T>::end_step(bool accepted) {
    anchors_.end_step(accepted);
    grown_.end_step(accepted);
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
    grown_.walk(archive);
    const auto is_share = [](T share) { return !(share < 0 || share > 1); };
    archive.require(std::all_of(grown_.values(), grown_.values() + grown_.count(), is_share), "ball");
    anchors_.file(near_.blocks(), grown_.count(), 1);
    anchors_.walk(archive, grown_.count());
}

template class Balls<float>;
template class Balls<double>;

}  // namespace motes
