#pragma once

#include "motes/parameters.hpp"

/// Helpers for writing parameter tables.
namespace motes {

using Parameters = std::vector<Parameter>;

inline Parameters grouped(const std::string& group, Parameters parameters) {
    for (Parameter& parameter : parameters) parameter.group = group;
    return parameters;
}

/// The schema with more parameters, and a further check.
inline Schema extended(Schema schema, const Parameters& more, std::function<void(const Settings&)> check = {}) {
    schema.parameters.insert(schema.parameters.end(), more.begin(), more.end());
    if (!check) return schema;
    schema.check = [first = schema.check, second = std::move(check)](const Settings& settings) {
        if (first) first(settings);
        second(settings);
    };
    return schema;
}

inline std::shared_ptr<const Schema> shared(Schema schema) { return std::make_shared<const Schema>(std::move(schema)); }

inline Parameter choice(std::string name, Texts choices, std::string help) {
    return {std::move(name), Kind::choice, choices.front(), "", std::move(help), {}, "", choices};
}

/// `parameter` as a list with `width` numbers in a row, and `length` rows or any number of them.
inline Parameter rows_of(std::size_t width, Parameter parameter, std::size_t length = 0) {
    parameter.width = width;
    parameter.length = length;
    return parameter;
}

/// Refuses a box whose corner `low` lies beyond `high`.
inline void check_corners(const Settings& settings, const std::string& low, const std::string& high) {
    const Vec3 sides = settings.vector(high) - settings.vector(low);
    if (sides.x < 0 || sides.y < 0 || sides.z < 0) {
        throw InputError("'" + high + "' must not be below '" + low + "' on any axis", high);
    }
}

}  // namespace motes
