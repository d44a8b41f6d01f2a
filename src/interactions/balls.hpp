#pragma once

#include "interactions/contact_law.hpp"
#include "interactions/particle_memory.hpp"
#include "spatial/neighbourhood.hpp"

namespace motes {

/// How balls come to their full size.
struct Growth {
    double step = 0;     ///< The radius that one gains in a substep, in m. At 0 all are whole from birth.
    double pressed = 0;  ///< One that overlaps by this share of it waits; and no overlap grows by this much at once.
};

/// What `contact` keeps of a system's particles, and its passes over them.
///
/// Hard balls that are born overlapping would explode. So they start at the size that fits, and grow as room allows,
/// pushing gently if they must (B. Lubachevsky and F. Stillinger, Journal of Statistical Physics 60 (1990), 561). They
/// are fitted anew when they are put down on each other, and when they are made harder, which adds to an overlap's
/// energy.
template <class T>
class Balls {
public:
    explicit Balls(const Vec3& sides) : near_(sides), wide_(sides) {}
    Balls(const Balls& other);
    Balls& operator=(const Balls&) = delete;
    ~Balls() = default;

    /// Takes what the other remembers.
    void inherit(const Balls& other);
    void attach(const Particles<T>& particles, bool may_grow);
    void begin_substep(std::size_t born);
    void answer(const Query<T>& query, ContactLaw law, const Growth& growth);
    /// In the present step, as a share of a radius.
    double deepest() const { return deepest_; }
    void end_step(bool accepted);
    void walk(Archive& archive);

private:
    void sum(const Query<T>& query, const ContactLaw& law, bool advances, std::initializer_list<T*> sums, bool add);
    void recall_shares(bool all_anew);
    bool mark_jumps(const Tile<T>& tile, const ContactLaw& law, const Growth& growth);
    void fit_radii(const Query<T>& query, ContactLaw law);
    void grow(const Tile<T>& tile, double h, const Growth& growth);
    void measure(const Query<T>& query, ContactLaw law);

    Neighbourhood<T> near_;
    Neighbourhood<T> wide_;  ///< For the density.
    PairMemory<T> anchors_;
    ParticleMemory<T> grown_;  ///< The share of its radius that each uses.
    ParticleMemory<T> last_overlaps_;
    Column<T> mobilities_;  ///< 1 / mass, or 0 for a pin.
    double hardness_ = 0;   ///< The law's `omega_squared` when they were last fitted.
    double accepted_hardness_ = 0;
    bool is_on_path_ = false;
    bool all_grown_ = false;
    double deepest_ = 0;

    // Scratch.
    Column<T> overlaps_;
    bool is_fitted_ = false;  ///< The next two stand in for the sizes and mobilities; see ContactLaw.
    Column<T> radii_;
    Column<T> marked_mobilities_;
    Column<T> shares_;
    Column<T> gaps_;
};

}  // namespace motes
