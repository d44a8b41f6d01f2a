#pragma once

#include <memory>
#include <optional>
#include <span>

#include "interactions/demand.hpp"
#include "model/archive.hpp"
#include "motes/topology.hpp"

namespace motes {

/// The id of the first particle of each of a system's generators.
using FirstIds = std::span<const std::uint64_t>;

/// A substep that the integrator and the colliders have taken, and whose end may still be changed.
template <class T>
struct Passage {
    Vectors<const T> from;
    Vectors<T> to;
    Vectors<T> velocity;  ///< At the end.
    const T* mass;
    const T* h;  ///< Its length for each particle, in s; 0 for one that stays put.
    int threads;
};

/// What a force between particles keeps while its system runs, such as springs by index, or scratch columns. A
/// ForceField makes one, and the engine then asks it instead. A snapshot holds a clone.
class Interaction {
public:
    virtual ~Interaction() = default;
    virtual std::unique_ptr<Interaction> clone() const = 0;
    /// Whether it can go on in place of `fresh`, which an edit has made.
    virtual bool serves_for(const Interaction& /*fresh*/) const { return false; }
    /// Otherwise it is offered the one that it replaces, to take what that remembers. Returns whether it has.
    virtual bool inherit(Interaction& /*old*/) { return false; }
    /// Settles what the user has left open, such as a stiffness. Comes before evaluate(), and again if the outlook
    /// grows.
    virtual std::optional<Demand> tune(const Outlook& /*outlook*/) { return {}; }

    /// The ids of the particles that it touches, in any order. Unset if that may be any, or more than `most`.
    virtual std::optional<std::vector<std::uint64_t>> reach(FirstIds /*first_ids*/, std::size_t /*most*/) const {
        return {};
    }
    /// Takes up the particles that evaluate() will see. Returns an id from which on births and deaths do not concern
    /// it; it is called again after any other.
    virtual std::uint64_t attach(const ParticleView& /*particles*/, FirstIds /*first_ids*/) { return 0; }

    virtual void evaluate(const Query<float>& query) = 0;
    virtual void evaluate(const Query<double>& query) = 0;
    /// Does what no force can, such as to forbid a motion. It is called if the plan has Correction::interact.
    virtual void correct(const Passage<float>& /*passage*/) {}
    virtual void correct(const Passage<double>& /*passage*/) {}

    /// The next evaluate() is on the particles' path, in a substep of `h`, and so may change what it remembers. No
    /// other may. Until the step ends only the first `born` particles exist.
    virtual void begin_substep(double /*h*/, std::size_t /*born*/) {}
    /// Of the substeps since the last step ended.
    virtual Strain strain() const { return {}; }
    /// Keeps what it has learnt in them, or forgets that.
    virtual void end_step(bool /*accepted*/) {}
    /// Whether those two calls must come after every step.
    virtual bool remembers() const { return false; }
    /// Writes or reads what it remembers, when it has been attached.
    virtual void walk(Archive& /*archive*/) {}

    /// What it joins, for drawing and for the estimate of stiffness; or null.
    virtual std::shared_ptr<const Topology> topology() const { return {}; }
};

}  // namespace motes
