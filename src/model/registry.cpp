#include "model/registry.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace motes {

const PartType& Settings::part_type() const {
    static const PartType blank{};
    return schema_->built_in != nullptr ? *schema_->built_in : blank;
}

std::shared_ptr<const Schema> own_type(Schema schema, const std::vector<Parameter>& shared_rows,
                                       const Schemas& built_in) {
    schema.built_in = nullptr;
    if (std::ranges::count(built_in, schema.name, &Schema::name) > 0) schema.name.insert(0, "custom ");
    for (const Parameter& row : shared_rows) {
        const Parameter* own = schema.find(row.name);
        if (own == nullptr) {
            schema.parameters.push_back(row);
        } else if (own->kind != row.kind) {
            throw InputError(fmt::format("'{}' is a key that '{}' already has, of another kind", row.name, schema.name),
                             row.name);
        }
    }
    return std::make_shared<const Schema>(std::move(schema));
}

}  // namespace motes
