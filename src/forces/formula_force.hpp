#pragma once

#include "expression/algebra.hpp"
#include "expression/bytecode.hpp"
#include "motes/force_field.hpp"

namespace motes {

/// The three accelerations, then the potential if there is one. Throws InputError.
Formulas parse_formulas(const Settings& force);
std::vector<double> parameter_values(const Settings& force);

/// Typed formulas, ready for the CPU.
struct CompiledFormulas {
    explicit CompiledFormulas(const Settings& force);
    template <class T>
    void run(const Query<T>& query) const;

    Bytecode acceleration;
    Bytecode derivative;
    Bytecode potential;
};

}  // namespace motes
