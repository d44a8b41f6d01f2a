#pragma once

#include "expression/bytecode.hpp"
#include "motes/force_field.hpp"

namespace motes {

/// The three accelerations, then the potential if there is one. Throws InputError.
Formulas parse_formulas(const Settings& force);
std::vector<double> parameter_values(const Settings& force);

/// The `formula` force.
class FormulaForceField : public BuiltInForceField {
public:
    explicit FormulaForceField(const Assignments& values) : BuiltInForceField("formula", values) {}

    std::unique_ptr<ForceField> clone() const override { return std::make_unique<FormulaForceField>(*this); }
    ForceTraits traits() const override;
    void prepare() override;
    void evaluate(const Query<float>& query) const override { run(query); }
    void evaluate(const Query<double>& query) const override { run(query); }

private:
    template <class T>
    void run(const Query<T>& query) const;

    Bytecode acceleration_;
    Bytecode derivative_;
    Bytecode potential_;
};

}  // namespace motes
