#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "core/force_types.hpp"
#include "motes/scene_file.hpp"
#include "scene/listed_keys.hpp"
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

class TomlWriter {
public:
    explicit TomlWriter(const std::filesystem::path& folder) : folder_(std::filesystem::absolute(folder)) {}

    std::string text;

    void write_scene(const Scene& scene) {
        write_keys(scene);
        if (scene.view != View()) {
            text += "\n[view]\n";
            write_keys(scene.view);
        }
        for (const System& system : scene.systems) write_system(system);
    }

private:
    void write_keys(const Settings& settings) {
        for (const Parameter& parameter : settings.schema().parameters) {
            Value value = settings.get(parameter.name);
            if (value == parameter.initial || comes_from_file(settings, parameter.name)) continue;
            if (parameter.kind == Kind::path) {
                value = std::filesystem::proximate(settings.text(parameter.name), folder_).string();
            }
            text += fmt::format("{} = {}\n", parameter.name, toml_text(value));
        }
    }

    void write_part(std::string_view header, const Settings& part) {
        text += fmt::format("\n{}\ntype = {}\n", header, in_quotes(part.type()));
        write_keys(part);
    }

    void write_system(const System& system) {
        text += fmt::format("\n[[system]]\nintegrator = {}\n", in_quotes(system.integrator.name));
        write_keys(system);
        for (const Generator& generator : system.generators) write_part("[[system.generator]]", generator);
        for (const Force& force : system.forces) {
            if (!is_built_in(*force)) {
                throw InputError(fmt::format("the force '{}' is code, which a scene file cannot hold", force->type()));
            }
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
