#pragma once

#include "model/part_type.hpp"
#include "parts/lists.hpp"

/// Makes a PartType of each class in the lists that CMake writes from motes/parts.hpp.
namespace motes {

template <class Keys, class Result, class... Arguments>
auto on_settings(Result (Keys::*read)(Arguments...) const) {
    return [read](const Settings& part, Arguments... arguments) { return (part.keys<Keys>().*read)(arguments...); };
}

template <class Keys, class... Arguments>
auto on_settings(void (Keys::*edit)(Arguments...)) {
    return [edit](Settings& part, Arguments... arguments) {
        Keys keys = part.keys<Keys>();
        (keys.*edit)(arguments...);
        part.set_keys(keys);
    };
}

template <class Result>
auto on_settings(Result (*constant)()) {
    return [constant](const Settings& /*part*/) { return constant(); };
}

/// The table is that of `Keys`, and the rest comes from `Rules`: a collider follows those of its shape.
template <class Keys, class Rules = Keys>
std::shared_ptr<const Schema> type_of(const Schema::Check& shared_check = {}) {
    const auto type = std::make_shared<PartType>(PartType{schema_of<Rules>(), Rules::about});
    type->parameters = Table::rows_of(Keys());
    type->built_in = type.get();
    type->check = [own_check = type->check, shared_check](const Settings& part) {
        if (own_check) own_check(part);
        if (shared_check) shared_check(part);
    };
#define MOTES_TAKE(name) \
    if constexpr (requires { &Rules::name; }) type->name = on_settings(&Rules::name)
    MOTES_TAKE(traits);
    MOTES_TAKE(pivot);
    MOTES_TAKE(handle);
    MOTES_TAKE(set_handle);
    MOTES_TAKE(interaction);
    MOTES_TAKE(mass_and_size);
    MOTES_TAKE(turn);
    MOTES_TAKE(course_factor);
    MOTES_TAKE(ground_square);
    MOTES_TAKE(lattice);
    MOTES_TAKE(set_lattice);
    MOTES_TAKE(particle_count);
    MOTES_TAKE(place);
    MOTES_TAKE(thin_out);
    MOTES_TAKE(has_colors);
    MOTES_TAKE(solid);
    MOTES_TAKE(periodic_box);
#undef MOTES_TAKE
    return type;
}

template <class... Parts>
Schemas types_of(const Schema::Check& shared_check = {}) {
    return {type_of<typename Parts::Keys>(shared_check)...};
}

/// A user's table with the rows that all of its family share. If it has the name of a built-in type, "custom " is put
/// before that, since files and the panel tell types by name.
std::shared_ptr<const Schema> own_type(Schema schema, const std::vector<Parameter>& shared_rows,
                                       const Schemas& built_in);

}  // namespace motes
