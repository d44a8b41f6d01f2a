#include "motes/force_field.hpp"

#include <algorithm>

#include "forces/formula_force.hpp"
#include "interactions/interaction.hpp"
#include "model/registry.hpp"
#include "simd/kernels.hpp"

namespace motes {
namespace {

const Schemas& all_types() {
    static const Schemas types = types_of<MOTES_FORCE_CLASSES>();
    return types;
}

BuiltInForceField listed_force(std::string_view type, const Assignments& values) {
    return BuiltInForceField(find_schema(ForceField::types(), "force", type)->name, values);
}

}  // namespace

ForceField::ForceField(Schema schema, const Assignments& values)
    : Settings(own_type(std::move(schema), Table::rows_of(ScalingKeys()), all_types()), values) {}

ForceField::ForceField(std::shared_ptr<const Schema> schema, const Assignments& values)
    : Settings(std::move(schema), values) {}

const Schemas& ForceField::types() {
    static const Schemas types = [] {
        Schemas listed = all_types();
        std::erase_if(listed, [](const auto& schema) { return schema->built_in->about.hidden; });
        return listed;
    }();
    return types;
}

bool ForceField::answers(Quantity quantity) const {
    return quantity == Quantity::acceleration || (quantity == Quantity::potential && traits().has_potential);
}

std::unique_ptr<Interaction> ForceField::interaction(const System& /*system*/) const { return {}; }

Force::Force(std::string_view type, const Assignments& values) : Force(listed_force(type, values)) {}

std::unique_ptr<ForceField> Force::whole_clone(const ForceField& field) {
    std::unique_ptr<ForceField> clone = field.clone();
    const ForceField& copy = *clone;
    const bool is_whole = typeid(copy) == typeid(field) || typeid(copy) == typeid(BuiltInForceField);
    return is_whole ? std::move(clone) : nullptr;
}

bool Force::operator==(const Force& other) const {
    return **this == *other && field_->region == other->region && field_->exclude == other->exclude;
}

BuiltInForceField::BuiltInForceField(std::string_view type, const Assignments& values)
    : ForceField(find_schema(all_types(), "force", type), values),
      kernel_(find_kernel(kernels<float>().forces, type)) {}

std::unique_ptr<ForceField> BuiltInForceField::clone() const { return std::make_unique<BuiltInForceField>(*this); }

std::unique_ptr<Interaction> BuiltInForceField::interaction(const System& system) const {
    return part_type().interaction ? part_type().interaction(*this, system) : nullptr;
}

ForceTraits BuiltInForceField::traits() const { return part_type().traits ? part_type().traits(*this) : ForceTraits(); }

bool BuiltInForceField::answers(Quantity quantity) const {
    if (quantity == Quantity::own_derivative) return part_type().about.links_particles;
    return quantity == Quantity::derivative || ForceField::answers(quantity);
}

void BuiltInForceField::prepare() {
    if (part_type().about.typed_formulas) formulas_ = std::make_shared<const CompiledFormulas>(*this);
}

template <class T>
void BuiltInForceField::run(const Query<T>& query) const {
    if (kernel_) return kernels<T>().forces[*kernel_].run(query, arguments().data());
    if (!formulas_) throw std::logic_error("the force '" + type() + "' acts only as part of a system");
    formulas_->run(query);
}

void BuiltInForceField::evaluate(const Query<float>& query) const { run(query); }
void BuiltInForceField::evaluate(const Query<double>& query) const { run(query); }

}  // namespace motes
