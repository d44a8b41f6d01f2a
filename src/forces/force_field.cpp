#include "motes/force_field.hpp"

#include <algorithm>

#include "forces/force_types.hpp"
#include "forces/formula_force.hpp"
#include "interactions/interaction.hpp"
#include "model/tables.hpp"
#include "simd/kernels.hpp"

namespace motes {
namespace {

const Schemas& all_schemas() {
    static const Schemas schemas = [] {
        Schemas all;
        for (const ForceType& type : force_types()) all.push_back(shared(with_force_modifiers(type.schema)));
        return all;
    }();
    return schemas;
}

std::unique_ptr<ForceField> make_force(std::string_view type, const Assignments& values) {
    find_schema(ForceField::types(), "force", type);
    if (type == "formula") return std::make_unique<FormulaForceField>(values);
    return std::make_unique<BuiltInForceField>(type, values);
}

/// Scenes, the panel and the solvers know the built-in types by name, so no other force may take one.
Schema with_free_name(Schema schema) {
    if (std::ranges::count(all_schemas(), schema.name, &Schema::name) > 0) schema.name.insert(0, "custom ");
    return schema;
}

const ForceType& row_of(const ForceField& force) {
    return *std::ranges::find(force_types(), force.type(), [](const ForceType& t) { return t.schema.name; });
}

}  // namespace

ForceField::ForceField(Schema schema, const Assignments& values)
    : Settings(shared(with_force_modifiers(with_free_name(std::move(schema)))), values) {}

ForceField::ForceField(std::shared_ptr<const Schema> schema, const Assignments& values)
    : Settings(std::move(schema), values) {}

const Schemas& ForceField::types() {
    static const Schemas types = [] {
        Schemas documented = all_schemas();
        std::erase_if(documented, [](const auto& schema) { return schema->help.empty(); });
        return documented;
    }();
    return types;
}

bool ForceField::answers(Quantity quantity) const {
    return quantity == Quantity::acceleration || (quantity == Quantity::potential && traits().has_potential);
}

std::unique_ptr<Interaction> ForceField::interaction(const System& /*system*/) const { return {}; }

Force::Force(std::string_view type, const Assignments& values) : field_(make_force(type, values)) {}

bool Force::operator==(const Force& other) const {
    return **this == *other && field_->region == other->region && field_->exclude == other->exclude;
}

BuiltInForceField::BuiltInForceField(std::string_view type, const Assignments& values)
    : ForceField(find_schema(all_schemas(), "force", type), values),
      kernel_(find_kernel(kernels<float>().forces, type)) {}

std::unique_ptr<ForceField> BuiltInForceField::clone() const {
    if (kernel_) return std::make_unique<BuiltInForceField>(*this);
    std::unique_ptr<ForceField> field = make_force(type(), {});
    *field = *this;  // assigns the parameters and regions alone
    return field;
}

ForceTraits BuiltInForceField::traits() const {
    const ForceType& row = row_of(*this);
    ForceTraits traits = row.traits;
    if (row.refine != nullptr) row.refine(*this, traits);
    return traits;
}

bool BuiltInForceField::answers(Quantity quantity) const {
    if (quantity == Quantity::own_derivative) return type() == "springs";
    return quantity == Quantity::derivative || ForceField::answers(quantity);
}

std::unique_ptr<Interaction> BuiltInForceField::interaction(const System& system) const {
    const auto make = row_of(*this).interaction;
    return make != nullptr ? make(*this, system) : nullptr;
}

template <class T>
void BuiltInForceField::run_kernel(const Query<T>& query) const {
    if (!kernel_) throw std::logic_error("the force '" + type() + "' acts only as part of a system");
    kernels<T>().forces[*kernel_].run(query, arguments().data());
}

void BuiltInForceField::evaluate(const Query<float>& query) const { run_kernel(query); }
void BuiltInForceField::evaluate(const Query<double>& query) const { run_kernel(query); }

}  // namespace motes
