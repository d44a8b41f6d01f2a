#pragma once

#include "engine/birth_schedule.hpp"
#include "engine/plan.hpp"
#include "simd/kernels.hpp"

namespace motes {

/// The `springs` force, or the springs of a body. It acts only once it is attached to particles.
class SpringForceField : public BuiltInForceField {
public:
    explicit SpringForceField(const Assignments& values) : BuiltInForceField("springs", values) {}
    /// For the generator at `index` in its system.
    SpringForceField(const Generator& body, std::size_t index);

    std::unique_ptr<ForceField> clone() const override { return std::make_unique<SpringForceField>(*this); }
    void evaluate(const Query<float>& query) const override { run(query); }
    void evaluate(const Query<double>& query) const override { run(query); }

    /// Joins those of its particles that are alive; a spring with a dead or unborn end does nothing.
    /// Returns the highest id that it names.
    template <class T>
    std::uint64_t attach(const Particles<T>& particles, const BirthSchedule& schedule);
    bool is_attached() const { return topology_ != nullptr; }
    const std::shared_ptr<const Topology>& topology() const { return topology_; }
    bool same_springs(const SpringForceField& other) const {
        return *this == other && region == other.region && exclude == other.exclude && body_ == other.body_ &&
               body_index_ == other.body_index_ && box == other.box;
    }

    PeriodicBox box;

private:
    template <class T>
    void run(const Query<T>& query) const;

    std::optional<Generator> body_;
    std::size_t body_index_ = 0;
    std::shared_ptr<const Topology> topology_;
    std::variant<std::shared_ptr<const SpringBands<float>>, std::shared_ptr<const SpringBands<double>>> bands_;
};

/// Of all the spring forces among `terms`.
std::shared_ptr<const Topology> joined_topology(const std::vector<PreparedForce>& terms);

}  // namespace motes
