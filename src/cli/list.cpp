#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands.hpp"

#include "scene/toml_text.hpp"

#ifdef MOTES_VIEWER
#include "gl/devices.hpp"
#endif

namespace motes::cli {
namespace {

std::string row_of(const Parameter& parameter) {
    const std::string choices =
        parameter.kind == Kind::choice ? fmt::format(" One of `{}`.", fmt::join(parameter.choices, "`, `")) : "";
    const std::string initial = parameter.initial.empty() ? "unset" : "`" + toml_text(parameter.initial) + "`";
    return fmt::format("| `{}` | {} | {} | {}{} |\n", parameter.name, initial, parameter.unit, parameter.help, choices);
}

std::string rows_of(const Schema& schema, const std::function<bool(const Parameter&)>& wanted) {
    std::string rows;
    for (const Parameter& parameter : schema.parameters) rows += wanted(parameter) ? row_of(parameter) : "";
    return rows;
}

void print_table(const std::string& rows) {
    fmt::print("| Key | Default | Unit | Meaning |\n|---|---|---|---|\n{}\n", rows);
}

/// The names of the types that have the same rows in a group as this one.
Texts sharers_of(const Schema& type, const std::string& group, const Schemas& types) {
    const auto in_group = [&](const Parameter& parameter) { return parameter.group == group; };
    Texts names;
    for (const auto& other : types) {
        if (!group.empty() && rows_of(*other, in_group) == rows_of(type, in_group)) names.push_back(other->name);
    }
    return names;
}

/// Groups of keys that several types share are printed once, after them.
void print_family(std::string_view title, const Schemas& types) {
    fmt::print("## {}\n\n", title);
    std::vector<std::pair<Texts, const Schema*>> circles;
    for (const auto& type : types) {
        fmt::print("### {}\n\n{}\n\n", type->name, type->help);
        print_table(rows_of(*type, [&](const Parameter& p) { return sharers_of(*type, p.group, types).size() < 2; }));
        for (const Parameter& parameter : type->parameters) {
            const std::pair circle{sharers_of(*type, parameter.group, types), type.get()};
            if (circle.first.size() > 1 && circle.first[0] == type->name && std::ranges::count(circles, circle) == 0)
                circles.push_back(circle);
        }
    }
    for (const auto& circle : circles) {
        fmt::print("### Also for {}\n\n", fmt::join(circle.first, ", "));
        print_table(rows_of(*circle.second, [&](const Parameter& p) {
            return sharers_of(*circle.second, p.group, types) == circle.first;
        }));
    }
}

void print_reference() {
    fmt::print(
        "# Scene keys\n\nWritten by `motes list --reference` from the parameter tables. [Scenes](scenes.md) explains "
        "the format.\n\n");
    for (const auto& [title, settings] : {std::pair<const char*, Settings>{"The top of the file", Scene()},
                                          {"[view]", View()},
                                          {"[[system]]", System()}}) {
        fmt::print("## {}\n\n", title);
        print_table(rows_of(settings.schema(), [](const Parameter&) { return true; }));
    }
    print_family("[[system.generator]]", Generator::types());
    print_family("[[system.force]]", ForceField::types());
    print_family("[[system.collider]]", Collider::types());
    print_family("[[system.constraint]]", Constraint::types());
    fmt::print("A force's `region` and `exclude` take a collider's `type` and that type's own keys.\n");
}

#ifdef MOTES_VIEWER
void print_devices() {
    const std::size_t chosen = gl::choose_device({}).number;
    for (const auto& [number, handle, can] : gl::list_devices()) {
        fmt::print("{}  {}; OpenGL {}{}{}\n", number, can.renderer, can.version,
                   can.has_compute ? "" : "; draws, but cannot step particles", number == chosen ? "  (default)" : "");
    }
}
#endif

}  // namespace

void list(const Options& options) {
    if (options.reference) return print_reference();
#ifdef MOTES_VIEWER
    if (options.devices) return print_devices();
#else
    if (options.devices) throw InputError("this build has no graphics");
#endif
    const auto row = [](const std::string& name, const std::string& text) { fmt::print("  {:20}{}\n", name, text); };
    fmt::print("Scenes:\n");
    for (const std::string& name : built_in_scenes())
        row(name, name.ends_with(".txt") ? "In the MIT 6.837 format" : load_scene(name).scene.keys().title);
    for (const auto& [title, types] : {std::pair{"Generators", Generator::types()},
                                       {"Forces", ForceField::types()},
                                       {"Colliders", Collider::types()},
                                       {"Constraints", Constraint::types()}}) {
        fmt::print("\n{}:\n", title);
        for (const auto& type : types) row(type->name, type->help);
    }
    fmt::print("\nIntegrators:\n");
    for (const Integrator& integrator : Integrator::all())
        row(integrator.name, fmt::format("Order {}. {}", integrator.order, integrator.help));
}

}  // namespace motes::cli
