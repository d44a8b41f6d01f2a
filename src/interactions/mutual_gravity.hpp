#pragma once

#include "motes/force_field.hpp"

namespace motes {

/// The `nbody` force: every pair, once.
class MutualGravityForceField : public BuiltInForceField {
public:
    explicit MutualGravityForceField(const Assignments& values) : BuiltInForceField("nbody", values) {}

    std::unique_ptr<ForceField> clone() const override { return std::make_unique<MutualGravityForceField>(*this); }
    void evaluate(const Query<float>& query) const override;
    void evaluate(const Query<double>& query) const override;
};

}  // namespace motes
