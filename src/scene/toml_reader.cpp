#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "expression/parser.hpp"
#include "generators/bodies.hpp"
#include "integrators/roster.hpp"
#include "io/text.hpp"
#include "model/part_type.hpp"
#include "motes/image.hpp"
#include "motes/limits.hpp"
#include "motes/scene_file.hpp"
#include "scene/tableau_keys.hpp"
#include "scene/toml_library.hpp"

namespace motes {
namespace {

/// Stands for a TOML value that no parameter takes, so that Settings::set() says what it wanted instead.
Value mismatch() { return Texts{}; }

std::optional<double> number_in(const toml::node& node) {
    if (const auto* integer = node.as_integer()) return static_cast<double>(integer->get());
    return node.value_exact<double>();
}

Value array_value(const toml::array& array) {
    if (array.is_homogeneous(toml::node_type::string)) {
        Texts texts;
        for (const toml::node& item : array) texts.push_back(item.as_string()->get());
        return texts;
    }
    std::vector<double> numbers;
    const auto append = [&](const toml::array& row) {
        return std::all_of(row.begin(), row.end(), [&](const toml::node& item) {
            numbers.push_back(number_in(item).value_or(0));
            return item.is_number();
        });
    };
    if (!array.is_homogeneous(toml::node_type::array)) return append(array) ? List(std::move(numbers)) : mismatch();
    const std::size_t width = array[0].as_array()->size();
    for (const toml::node& row : array) {
        if (width < 2 || row.as_array()->size() != width || !append(*row.as_array())) return mismatch();
    }
    return List(std::move(numbers), width);
}

Value value_of(const toml::node& node) {
    if (const auto number = number_in(node)) return *number;
    if (const auto* flag = node.as_boolean()) return flag->get();
    if (const auto* text = node.as_string()) return text->get();
    if (const auto* array = node.as_array()) return array_value(*array);
    if (!node.is_table()) return mismatch();
    NamedNumbers named;
    for (const auto& [key, item] : *node.as_table()) {
        if (!item.is_number()) return mismatch();
        named[std::string(key.str())] = *number_in(item);
    }
    return named;
}

/// The line of `key` in the table or any below it, or else the table's own.
const toml::node& place_of(const toml::node& node, const std::string& key) {
    if (const auto* table = node.as_table()) {
        if (const toml::node* direct = table->get(key)) return *direct;
        for (const auto& entry : *table) {
            if (!entry.second.is_array_of_tables()) continue;
            for (const toml::node& child : *entry.second.as_array()) {
                if (const toml::node& found = place_of(child, key); &found != &child) return found;
            }
        }
    }
    return node;
}

/// The keys of an [[integrator]] other than its tableau's.
struct IntegratorKeys : IntegratorFields {
    static constexpr About about{"integrator", "A method of the scene's own."};

    void describe(Table& table) {
        table.add(name, "name", "", "By which a system chooses it.");
        table.add(help, "help", "", "Its tip in the panel.");
        table.add(color, "color", "", "In the classic palette.", not_negative);
        table.add(safe_color, "safe_color", "", "In the safe palette.", not_negative);
    }
};

class TomlReader {
public:
    TomlReader(const std::filesystem::path& path, Texts* notes) : path_(path), notes_(notes) {}

    Scene read_scene(const toml::table& table) const {
        Scene scene;
        read_settings(table, scene, {"system", "view", "integrator"});
        if (const toml::node* view = table.get("view")) read_settings(as_table(*view, "view"), scene.view, {});
        Roster roster;
        for (const toml::table* own : integrator_tables(table))
            scene.integrators.push_back(read_integrator(*own, roster));
        const auto systems = tables_of(table, "system");
        if (systems.empty()) fail(table, "the scene has no [[system]]");
        if (systems.size() > limits::systems)
            fail(table, fmt::format("a scene takes at most {} systems", limits::systems));
        scene.systems.reserve(systems.size());
        for (const toml::table* system : systems) scene.systems.push_back(read_system(*system, roster));
        return scene;
    }

private:
    [[noreturn]] void fail(const toml::node& place, std::string_view cause) const {
        throw InputError(fmt::format("{}:{}: {}", path_.string(), std::max(place.source().begin.line, 1U), cause));
    }

    /// With its links followed, so that ".." leads where it does for the system and for the writer.
    std::filesystem::path folder() const {
        return std::filesystem::weakly_canonical(std::filesystem::absolute(path_).parent_path());
    }

    /// Gives any InputError from `work` the line of its key.
    template <class Work>
    auto within(const toml::table& table, const Work& work, const std::string& default_key = {}) const {
        try {
            return work();
        } catch (const InputError& error) {
            fail(place_of(table, error.key().empty() ? default_key : error.key()), error.what());
        }
    }

    const toml::table& as_table(const toml::node& node, std::string_view key) const {
        if (!node.is_table()) fail(node, fmt::format("'{}' must be a table", key));
        return *node.as_table();
    }

    std::vector<const toml::table*> tables_of(const toml::table& parent, std::string_view key) const {
        std::vector<const toml::table*> tables;
        const toml::node* node = parent.get(key);
        if (node == nullptr) return tables;
        if (!node->is_array()) return {&as_table(*node, key)};
        for (const toml::node& item : *node->as_array()) tables.push_back(&as_table(item, key));
        return tables;
    }

    std::string name_of(const toml::table& table, const std::string& key) const {
        if (!table[key].is_string()) fail(place_of(table, key), fmt::format("'{}' must be a name in quotes", key));
        return table[key].as_string()->get();
    }

    /// Sets every key but those in `others`, which the caller reads.
    void read_settings(const toml::table& table, Settings& settings, const Texts& others) const {
        for (const auto& [key, node] : table) {
            if (std::ranges::count(others, key.str()) > 0) continue;
            const Parameter* parameter = settings.schema().find(key.str());
            if (parameter == nullptr) {
                Texts known = others;
                for (const Parameter& valid : settings.schema().parameters) known.push_back(valid.name);
                fail(node, unknown_word(settings.type() + " key", key.str(), known).what());
            }
            Value value = value_of(node);
            if (const auto* text = value.get_if<std::string>(); text != nullptr && !text->empty()) {
                if (parameter->kind == Kind::path)
                    value = (folder() / *text).lexically_normal().string();
                else if (!parameter->choices.empty())
                    value = lower_case(*text);
            }
            within(table, [&] { settings.set(parameter->name, value); });
        }
        if (!settings.part_type().about.lists_points) within(table, [&] { settings.check(); });
    }

    template <class Part>
    Part make_part(const toml::table& table, std::string_view what) const {
        if (!table.contains("type")) fail(table, fmt::format("this {} needs the key 'type'", what));
        const std::string type = lower_case(name_of(table, "type"));
        return within(table, [&] { return Part(type); });
    }

    template <class Part>
    Part read_part(const toml::table& table, std::string_view what) const {
        Part part = make_part<Part>(table, what);
        read_settings(table, part, {"type"});
        return part;
    }

    /// A list beside `file` takes the place of the file's, and an empty one leaves it out.
    void read_points(const toml::table& table, Generator& points) const {
        const Settings given = points;
        const Texts notes = within(
            table, [&] { return load_points(points); }, "file");
        if (notes_ != nullptr) notes_->insert(notes_->end(), notes.begin(), notes.end());
        for (const char* key : point_lists) {
            if (table.contains(key))
                points.set(key, given.list(key).rows() > 0 ? given.get(key) : points.schema().find(key)->initial);
        }
        // The default counts too, when it is written.
        if (table.contains("size") && !table.contains("sizes") && key_overruling(points, "sizes") == nullptr)
            points.set("sizes", {});
    }

    Generator read_generator(const toml::table& table) const {
        auto generator = read_part<Generator>(table, "generator");
        if (generator.part_type().about.lists_points && !generator.keys<PointsKeys>().file.empty())
            read_points(table, generator);
        within(table, [&] { generator.check(); });
        return generator;
    }

    Force read_force(const toml::table& table) const {
        auto force = make_part<Force>(table, "force");
        read_settings(table, *force, {"type", "region", "exclude"});
        for (const auto& [key, shape] : {std::pair{"region", &force->region}, std::pair{"exclude", &force->exclude}}) {
            if (const toml::node* node = table.get(key)) *shape = read_part<Shape>(as_table(*node, key), "shape");
        }
        return force;
    }

    /// Of a formula such as "1/6". Infinite if it is no constant.
    static double constant_in(const toml::node& text) {
        try {
            Graph graph;
            const NodeId root = parse_expression(text.as_string()->get(), {}, graph);
            return graph[root].op == Op::constant ? graph[root].value : forever;
        } catch (const InputError&) {
            return forever;
        }
    }

    std::vector<double> numbers_of(const toml::node& node, const std::string& complaint) const {
        if (!node.is_array()) fail(node, complaint);
        std::vector<double> numbers;
        for (const toml::node& item : *node.as_array()) {
            numbers.push_back(item.is_string() ? constant_in(item) : number_in(item).value_or(forever));
            if (!std::isfinite(numbers.back())) fail(item, complaint);
        }
        return numbers;
    }

    /// Unlike the lists of other keys, a tableau's rows differ in length.
    Rows rows_of(const toml::node& node, const std::string& key) const {
        if (!is_matrix_key(key)) return {numbers_of(node, fmt::format("'{}' must be a list of finite numbers", key))};
        const std::string complaint = fmt::format("'{}' must be rows of finite numbers, such as [[0.5], [0, 1]]", key);
        if (!node.is_array()) fail(node, complaint);
        Rows rows;
        for (const toml::node& row : *node.as_array()) rows.push_back(numbers_of(row, complaint));
        return rows;
    }

    std::vector<const toml::table*> integrator_tables(const toml::table& scene) const {
        if (scene["integrator"].is_string())
            fail(*scene.get("integrator"),
                 "'integrator' chooses a method only in a [[system]]; [[integrator]] defines one");
        auto tables = tables_of(scene, "integrator");
        if (tables.size() > most_own_integrators)
            fail(*tables[most_own_integrators],
                 fmt::format("a scene takes at most {} integrators", most_own_integrators));
        return tables;
    }

    Integrator read_integrator(const toml::table& table, Roster& roster) const {
        Settings settings(std::make_shared<Schema>(schema_of<IntegratorKeys>()));
        read_settings(table, settings, tableau_key_names);
        IntegratorFields fields = settings.keys<IntegratorKeys>();
        if (fields.name.empty()) fail(place_of(table, "name"), "this integrator needs a 'name'");
        if (std::ranges::count(roster.listed(), fields.name, &Integrator::name) > 0)
            fail(place_of(table, "name"),
                 fmt::format("there is already an integrator named {}", in_message(fields.name)));
        TableauKeys keys;
        for (const std::string& key : tableau_key_names) {
            if (const toml::node* node = table.get(key)) keys[key] = rows_of(*node, key);
        }
        fields.tableau = within(table, [&] { return tableau_from(keys); });
        if (!fields.tableau.error.velocity.empty()) fields.method = Integrator::Method::adaptive;
        return roster.add(fields);
    }

    System read_system(const toml::table& table, const Roster& roster) const {
        System system;
        read_settings(table, system, {"integrator", "generator", "force", "collider", "constraint"});
        if (table.contains("integrator")) {
            const std::string name = name_of(table, "integrator");
            system.integrator = within(table, [&] { return roster.named(name); });
        }
        for (const auto* part : tables_of(table, "generator")) system.generators.push_back(read_generator(*part));
        for (const auto* part : tables_of(table, "force")) system.forces.push_back(read_force(*part));
        for (const auto* part : tables_of(table, "collider"))
            system.colliders.push_back(read_part<Collider>(*part, "collider"));
        for (const auto* part : tables_of(table, "constraint"))
            system.constraints.push_back(read_part<Constraint>(*part, "constraint"));
        if (const std::string sprite = system.keys().sprite; !sprite.empty())
            within(
                table, [&] { read_png(sprite); }, "sprite");
        within(table, [&] { system.validate(); });
        return system;
    }

    const std::filesystem::path& path_;
    Texts* notes_;
};

/// toml++ recurses once for each part of a dotted key, with no limit of its own.
void refuse_endless_keys(std::string_view text, const std::filesystem::path& path) {
    constexpr int most_dots = 1000;
    std::size_t line = 1;
    int dots = 0;
    for (const char c : text) {
        line += c == '\n' ? 1 : 0;
        dots = c == '\n' || c == ',' ? 0 : dots + (c == '.' ? 1 : 0);
        if (dots > most_dots)
            throw InputError(
                fmt::format("{}:{}: a key is nested deeper than the limit of {}", path.string(), line, most_dots));
    }
}

}  // namespace

Scene parse_toml(std::string_view text, const std::filesystem::path& path, Texts* notes) {
    refuse_endless_keys(text, path);
    try {
        return TomlReader(path, notes).read_scene(toml::parse(as_text(text, path)));
    } catch (const toml::parse_error& error) {
        const bool is_fraction = error.description().ends_with("saw '/'") && text.find("[[integrator]]") != text.npos;
        throw InputError(fmt::format("{}:{}: {}{}", path.string(), error.source().begin.line, error.description(),
                                     is_fraction ? "; in a tableau, put a fraction in quotes, as in \"1/6\"" : ""));
    }
}

}  // namespace motes
