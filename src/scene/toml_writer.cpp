#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "forces/force_types.hpp"
#include "generators/bodies.hpp"
#include "integrators/roster.hpp"
#include "motes/scene_file.hpp"
#include "scene/tableau_keys.hpp"
#include "scene/toml_library.hpp"
#include "scene/toml_text.hpp"

/// Written line by line, because toml++ sorts keys, and a scene reads best in the order of its parameter tables.
namespace motes {
namespace {

std::string in_quotes(const std::string& text) {
    std::ostringstream out;
    out << toml::toml_formatter(toml::value<std::string>(text), toml::format_flags::allow_unicode_strings);
    return out.str();
}

/// The fewest digits that read back exactly. TOML's integers have no -0.
std::string number_text(double number) { return number == 0 && std::signbit(number) ? "-0.0" : fmt::to_string(number); }

template <class Items, class Format>
std::string joined(const Items& items, const Format& format) {
    std::string text;
    for (const auto& item : items) text += (text.empty() ? "" : ", ") + format(item);
    return text;
}

struct ValueText {
    std::string operator()(std::monostate /*unset*/) const { return {}; }
    std::string operator()(bool flag) const { return flag ? "true" : "false"; }
    std::string operator()(double number) const { return number_text(number); }
    std::string operator()(const std::string& text) const { return in_quotes(text); }
    std::string operator()(const Texts& texts) const { return "[" + joined(texts, in_quotes) + "]"; }
    std::string operator()(const NamedNumbers& named) const {
        return "{ " + joined(named, [](const auto& entry) { return entry.first + " = " + number_text(entry.second); }) +
               " }";
    }
    std::string operator()(const List& list) const {
        if (list.width() == 1) return "[" + joined(list.numbers(), number_text) + "]";
        std::string text = "[\n";
        for (std::size_t row = 0; row < list.rows(); ++row) {
            text += "    [" + joined(list.numbers().subspan(row * list.width(), list.width()), number_text) + "],\n";
        }
        return text + "]";
    }
};

Value unwritten_value(const Settings& /*part*/, const Parameter& parameter) { return parameter.initial; }

Value unwritten_value(const Generator& generator, const Parameter& parameter) {
    if (std::ranges::count(point_lists, parameter.name) == 0 || generator.keys<PointsKeys>().file.empty())
        return parameter.initial;
    if (generator.source) return generator.source->as_read.get(parameter.name);
    // With points that did not come through load_points(), even the lack of a list must be written.
    return generator.needs_loading() ? parameter.initial : List();
}

[[noreturn]] void refuse_code(std::string_view what, std::string_view name, std::string_view cause = {}) {
    throw InputError(fmt::format("the {} '{}' is code, which a scene file cannot hold{}", what, name, cause));
}

class TomlWriter {
public:
    explicit TomlWriter(const std::filesystem::path& folder) : folder_(folder) {}

    std::string text;

    void write_scene(const Scene& scene) {
        write_keys(scene);
        if (scene.view != View()) {
            text += "\n[view]\n";
            write_keys(scene.view);
        }
        Roster roster(scene);
        for (const Integrator& integrator : roster.listed()) {
            if (!integrator.is_built_in()) write_integrator(integrator);
        }
        for (const System& system : scene.systems) write_system(system, roster.add(system.integrator).name);
    }

private:
    std::string path_text(const std::string& path) const {
        const std::filesystem::path whole = std::filesystem::absolute(path);
        return folder_.empty() ? whole : std::filesystem::proximate(whole, std::filesystem::absolute(folder_));
    }

    /// Leaves out what reading would give anyway.
    template <class Part>
    void write_keys(const Part& settings) {
        for (const Parameter& parameter : settings.schema().parameters) {
            Value value = settings.get(parameter.name);
            if (value == unwritten_value(settings, parameter)) continue;
            if (value.empty()) value = List();
            if (parameter.kind == Kind::path) value = path_text(settings.text(parameter.name));
            text += fmt::format("{} = {}\n", parameter.name, toml_text(value));
        }
    }

    template <class Part>
    void write_part(std::string_view header, const Part& part) {
        text += fmt::format("\n{}\ntype = {}\n", header, in_quotes(part.type()));
        write_keys(part);
    }

    void write_integrator(const Integrator& integrator) {
        if (integrator.method == Integrator::Method::as_written)
            refuse_code("integrator", integrator.name, ": it is no tableau, because " + integrator.why_as_written());
        if (integrator.method == Integrator::Method::implicit)
            refuse_code("integrator", integrator.name, ": it is implicit, and has no built-in name");
        integrator.check();
        text += fmt::format("\n[[integrator]]\nname = {}\n", in_quotes(integrator.name));
        if (!integrator.help.empty()) text += fmt::format("help = {}\n", in_quotes(integrator.help));
        text += fmt::format("color = {}\n", toml_text(integrator.color));
        if (integrator.safe_color != integrator.color)
            text += fmt::format("safe_color = {}\n", toml_text(integrator.safe_color));
        Tableau tableau = integrator.tableau;
        if (integrator.method != Integrator::Method::adaptive) tableau.error = {};
        const auto row_text = [](const std::vector<double>& row) { return toml_text(List(row)); };
        for (const auto& [key, rows] : keys_of(tableau)) {
            const std::string lists = joined(rows, row_text);
            text += fmt::format("{} = {}\n", key, is_matrix_key(key) ? "[" + lists + "]" : lists);
        }
    }

    void write_system(const System& system, const std::string& integrator) {
        text += fmt::format("\n[[system]]\nintegrator = {}\n", in_quotes(integrator));
        write_keys(system);
        for (const Generator& generator : system.generators) {
            if (generator.is_own()) refuse_code("generator", generator.type());
            write_part("[[system.generator]]", generator);
        }
        for (const Force& force : system.forces) {
            if (!is_built_in(*force)) refuse_code("force", force->type());
            write_part("[[system.force]]", *force);
            if (force->region) write_part("[system.force.region]", *force->region);
            if (force->exclude) write_part("[system.force.exclude]", *force->exclude);
        }
        for (const Collider& collider : system.colliders) write_part("[[system.collider]]", collider);
        for (const Constraint& constraint : system.constraints) write_part("[[system.constraint]]", constraint);
    }

    std::filesystem::path folder_;
};

}  // namespace

std::string toml_text(const Value& value) { return std::visit(ValueText{}, value.data); }

std::string to_toml(const Scene& scene, const std::filesystem::path& folder) {
    TomlWriter writer(folder);
    writer.write_scene(scene);
    return std::move(writer.text);
}

}  // namespace motes
