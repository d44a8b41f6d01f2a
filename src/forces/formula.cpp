#include "forces/formula_force.hpp"

#include <fmt/format.h>

#include "expression/parser.hpp"
#include "simd/kernels.hpp"

namespace motes {
namespace {

Formulas parse_keys(const FormulaKeys& keys) {
    const NamedNumbers& parameters = keys.parameters;
    check_parameter_names(parameters, input_names);
    Formulas formulas;
    const auto parse = [&](const std::string& text, const char* key, std::string_view part) {
        try {
            formulas.roots.push_back(parse_expression(text, parameters, formulas.graph));
        } catch (const InputError& error) {
            throw InputError(fmt::format("'{}'{}, {}", key, part, error.what()), key);
        }
    };
    for (std::size_t axis = 0; axis < 3; ++axis) {
        parse(keys.acceleration.at(axis), "acceleration", fmt::format(" along {}", input_names.at(axis)));
    }
    if (!keys.potential.empty()) parse(keys.potential, "potential", "");
    return formulas;
}

}  // namespace

Formulas parse_formulas(const Settings& force) { return parse_keys(force.keys<FormulaKeys>()); }

std::vector<double> parameter_values(const Settings& force) {
    std::vector<double> values;
    for (const auto& parameter : force.keys<FormulaKeys>().parameters) values.push_back(parameter.second);
    return values;
}

void FormulaKeys::check() const { parse_keys(*this); }

ForceTraits FormulaKeys::traits() const {
    const Formulas formulas = parse_keys(*this);
    const std::vector<int> uses = formulas.graph.uses(formulas.roots);
    ForceTraits traits{.reads_position = false, .reads_velocity = false, .reads_time = false};
    for (NodeId id = 0; id < uses.size(); ++id) {
        if (uses[id] == 0 || formulas.graph[id].op != Op::input) continue;
        const std::size_t input = formulas.graph[id].index();
        traits.reads_position |= input < 3;
        traits.reads_velocity |= input >= 3 && input < 6;
        traits.reads_time |= input_names.at(input) == "t" || input_names.at(input) == "age";
    }
    traits.has_potential = formulas.roots.size() > 3;
    traits.dissipates = !traits.has_potential || traits.reads_time;
    return traits;
}

CompiledFormulas::CompiledFormulas(const Settings& force) {
    const std::vector<double> values = parameter_values(force);
    Formulas formulas = simplified(parse_formulas(force), &values);
    if (formulas.roots.size() > 3) {
        const NodeId zero = formulas.graph.constant(0);
        potential = compile({formulas.graph, {formulas.roots[3], zero, zero}});
    }
    formulas.roots.resize(3);
    acceleration = compile(formulas);
    derivative = compile(differentiated(std::move(formulas)));
}

template <class T>
void CompiledFormulas::run(const Query<T>& query) const {
    const Bytecode& bytecode = query.quantity == Quantity::acceleration ? acceleration
                               : query.quantity == Quantity::potential  ? potential
                                                                        : derivative;
    thread_local Column<T> slots;
    slots.resize(std::max<std::size_t>(slots.size(), bytecode.slots * formula_width * packet_size<T>));
    kernels<T>().formula(query, bytecode, slots.data());
}

template void CompiledFormulas::run(const Query<float>&) const;
template void CompiledFormulas::run(const Query<double>&) const;

}  // namespace motes
