#include "motes/force_field.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "core/force_types.hpp"
#include "core/formula/formula_force.hpp"
#include "core/kernels/kernels.hpp"
#include "core/mutual_gravity.hpp"
#include "core/springs.hpp"
#include "core/tables.hpp"
#include "motes/particles.hpp"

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
    if (type == "springs") return std::make_unique<SpringForceField>(values);
    if (type == "nbody") return std::make_unique<MutualGravityForceField>(values);
    return std::make_unique<BuiltInForceField>(type, values);
}

/// For each particle, a step along (dx, dv) that balances truncation against rounding.
template <class T>
std::vector<double> difference_steps(const Query<T>& query, bool coupled) {
    const Tile<T>& tile = query.tile;
    const double relative = std::cbrt(std::numeric_limits<T>::epsilon());
    std::vector<double> steps(tile.count);
    for (std::size_t i = 0; i < tile.count; ++i) {
        steps[i] = relative * std::min((1 + glm::length(tile.position.at(i))) / glm::length(query.dx.at(i)),
                                       (1 + glm::length(tile.velocity.at(i))) / glm::length(query.dv.at(i)));
    }
    if (coupled && !steps.empty()) std::ranges::fill(steps, std::ranges::min(steps));
    std::ranges::replace(steps, forever, 1.0);
    return steps;
}

template <class T>
void central_differences(const ForceField& force, const Query<T>& query) {
    const std::size_t count = query.tile.count;
    const std::vector<double> steps = difference_steps(query, force.traits().coupled);
    std::array<VectorColumns<T>, 4> columns;
    for (auto& vectors : columns) {
        for (auto& column : vectors) column.assign(padded<T>(count), 0);
    }
    auto& [position, velocity, ahead, behind] = columns;
    Tile<T> moved = query.tile;
    moved.position = position.data();
    moved.velocity = velocity.data();
    for (const double side : {1.0, -1.0}) {
        for (std::size_t i = 0; i < count; ++i) {
            position.data().set(i, query.tile.position.at(i) + side * steps[i] * query.dx.at(i));
            velocity.data().set(i, query.tile.velocity.at(i) + side * steps[i] * query.dv.at(i));
        }
        force.evaluate(Query<T>{moved, side > 0 ? ahead.data() : behind.data()});
    }
    for (std::size_t i = 0; i < count; ++i) query.put(i, (ahead.data().at(i) - behind.data().at(i)) / (2 * steps[i]));
}

}  // namespace

ForceField::ForceField(Schema schema, const Assignments& values)
    : Settings(shared(with_force_modifiers(std::move(schema))), values) {}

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

void ForceField::differentiate_numerically(const Query<float>& query) const { central_differences(*this, query); }
void ForceField::differentiate_numerically(const Query<double>& query) const { central_differences(*this, query); }

Force::Force(std::string_view type, const Assignments& values) : field_(make_force(type, values)) {}

bool Force::operator==(const Force& other) const {
    return **this == *other && field_->region == other->region && field_->exclude == other->exclude;
}

BuiltInForceField::BuiltInForceField(std::string_view type, const Assignments& values)
    : ForceField(find_schema(all_schemas(), "force", type), values),
      kernel_(kernel_index(kernels<float>().forces, type)) {}

ForceTraits BuiltInForceField::traits() const {
    const auto& row = *std::ranges::find(force_types(), type(), [](const ForceType& t) { return t.schema.name; });
    ForceTraits traits = row.traits;
    if (row.refine != nullptr) row.refine(*this, traits);
    return traits;
}

void BuiltInForceField::evaluate(const Query<float>& query) const {
    kernels<float>().forces[kernel_].run(query, arguments().data());
}

void BuiltInForceField::evaluate(const Query<double>& query) const {
    kernels<double>().forces[kernel_].run(query, arguments().data());
}

}  // namespace motes
