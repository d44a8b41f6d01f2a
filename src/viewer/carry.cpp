#include "viewer/carry.hpp"

#include <algorithm>
#include <utility>

namespace motes {
namespace {

const Settings& settings_of(const Settings& part) { return part; }
const Settings& settings_of(const Force& force) { return *force; }

void carry(const Settings& before, const Settings& after, Settings& target) {
    for (const Parameter& parameter : after.schema().parameters) {
        const Value& value = after.get(parameter.name);
        if (value != before.get(parameter.name)) target.set(parameter.name, value);
    }
}

void carry(const Generator& before, const Generator& after, Generator& target) {
    carry(settings_of(before), after, target);
    if (after.source != before.source) target.source = after.source;
}

void carry(const Force& before, const Force& after, Force& target) {
    carry(*before, *after, *target);
    if (after->region != before->region) target->region = after->region;
    if (after->exclude != before->exclude) target->exclude = after->exclude;
}

void carry(const System& before, const System& after, System& target);

/// Removes and returns the first version of `part`.
template <class Part>
std::optional<Part> take(std::vector<Part>& parts, const Part& part) {
    const auto found = std::ranges::find_if(
        parts, [&](const Part& other) { return settings_of(other).same_identity(settings_of(part)); });
    if (found == parts.end()) return {};
    std::optional<Part> taken = std::move(*found);
    parts.erase(found);
    return taken;
}

template <class Part>
void carry_parts(std::vector<Part> before, std::vector<Part> after, std::vector<Part>& target) {
    if (target == before) return target.swap(after);
    for (Part& part : std::exchange(target, {})) {
        const std::optional<Part> was = take(before, part);
        const std::optional<Part> now = take(after, part);
        if (was && !now) continue;
        if (was) carry(*was, *now, part);
        target.push_back(std::move(part));
    }
    for (Part& part : after) {
        if (take(before, part) != part) target.push_back(std::move(part));
    }
}

void carry(const System& before, const System& after, System& target) {
    carry(settings_of(before), after, target);
    if (after.integrator != before.integrator) target.integrator = after.integrator;
    carry_parts(before.generators, after.generators, target.generators);
    carry_parts(before.forces, after.forces, target.forces);
    carry_parts(before.colliders, after.colliders, target.colliders);
    carry_parts(before.constraints, after.constraints, target.constraints);
}

}  // namespace

void carry_changes(const Scene& before, const Scene& after, Scene& target) {
    carry(before, after, target);
    carry_changes(before.view, after.view, target.view);
    if (after.integrators != before.integrators) target.integrators = after.integrators;
    carry_parts(before.systems, after.systems, target.systems);
}

void carry_changes(const View& before, const View& after, View& target) {
    carry(before, after, target);
    // A `refresh` that only the target has would overrule the new speed.
    if (after.keys().speed != before.keys().speed) target.set("refresh", after.get("refresh"));
}

}  // namespace motes
