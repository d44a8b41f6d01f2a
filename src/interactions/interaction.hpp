#pragma once

#include <memory>
#include <optional>
#include <span>

#include "motes/topology.hpp"

namespace motes {

/// The id of the first particle of each of a system's generators.
using FirstIds = std::span<const std::uint64_t>;

/// What a force between particles keeps while its system runs, such as springs by index, or scratch columns. A
/// ForceField makes one, and the engine then asks it instead. A snapshot holds a clone.
class Interaction {
public:
    virtual ~Interaction() = default;
    virtual std::unique_ptr<Interaction> clone() const = 0;
    /// Whether it can go on in place of `fresh`, which an edit has made.
    virtual bool serves_for(const Interaction& /*fresh*/) const { return false; }

    /// The ids of the particles that it touches, in any order. Unset if that may be any, or more than `most`.
    virtual std::optional<std::vector<std::uint64_t>> reach(FirstIds /*first_ids*/, std::size_t /*most*/) const {
        return {};
    }
    /// Takes up the particles that evaluate() will see. Returns an id from which on births and deaths do not concern
    /// it; it is called again after any other.
    virtual std::uint64_t attach(const ParticleView& /*particles*/, FirstIds /*first_ids*/) { return 0; }

    virtual void evaluate(const Query<float>& query) = 0;
    virtual void evaluate(const Query<double>& query) = 0;

    /// What it joins, for drawing and for the estimate of stiffness; or null.
    virtual std::shared_ptr<const Topology> topology() const { return {}; }
};

}  // namespace motes
