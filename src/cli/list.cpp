#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/commands.hpp"

#include "scene/toml_text.hpp"

namespace motes::cli {
namespace {

void print_rows(const std::vector<Parameter>& parameters) {
    fmt::print("| Key | Default | Unit | Meaning |\n|---|---|---|---|\n");
    for (const Parameter& parameter : parameters) {
        const std::string choices =
            parameter.kind == Kind::choice ? fmt::format(" One of `{}`.", fmt::join(parameter.choices, "`, `")) : "";
        const std::string initial = parameter.initial.empty() ? "unset" : "`" + toml_text(parameter.initial) + "`";
        fmt::print("| `{}` | {} | {} | {}{} |\n", parameter.name, initial, parameter.unit, parameter.help, choices);
    }
    fmt::print("\n");
}

/// Keys that several types share are printed once, after them.
void print_family(std::string_view title, const Schemas& types) {
    fmt::print("## {}\n\n", title);
    const auto is_shared = [](const Parameter& p) {
        return !p.group.empty() && p.group != "springs" && p.group != "ground" && p.group != "pointer";
    };
    std::vector<std::pair<Texts, std::vector<Parameter>>> shared_tables;
    for (const auto& type : types) {
        std::vector<Parameter> own;
        std::vector<Parameter> shared;
        for (const Parameter& parameter : type->parameters) (is_shared(parameter) ? shared : own).push_back(parameter);
        fmt::print("### {}\n\n{}\n\n", type->name, type->help);
        print_rows(own);
        if (shared.empty()) continue;
        if (shared_tables.empty() || shared_tables.back().second.size() != shared.size())
            shared_tables.emplace_back(Texts{}, shared);
        shared_tables.back().first.push_back(type->name);
    }
    for (const auto& [names, parameters] : shared_tables) {
        fmt::print("### Also for {}\n\n", fmt::join(names, ", "));
        print_rows(parameters);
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
        print_rows(settings.schema().parameters);
    }
    print_family("[[system.generator]]", Generator::types());
    print_family("[[system.force]]", ForceField::types());
    print_family("[[system.collider]]", Collider::types());
    print_family("[[system.constraint]]", Constraint::types());
    fmt::print("A force's `region` and `exclude` take a collider's `type` and that type's own keys.\n");
}

}  // namespace

void list(const Options& options) {
    if (options.reference) return print_reference();
    const auto row = [](const std::string& name, const std::string& text) { fmt::print("  {:20}{}\n", name, text); };
    fmt::print("Scenes:\n");
    for (const std::string& name : built_in_scenes())
        row(name, name.ends_with(".txt") ? "In the MIT 6.837 format" : load_scene(name).scene.text("title"));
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
