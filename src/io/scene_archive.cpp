#include "io/scene_archive.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "forces/force_types.hpp"
#include "motes/checkpoint.hpp"
#include "motes/scene_file.hpp"

namespace motes {
namespace {

/// Equality takes -0 for 0, so a value that holds one is never left out as a default.
bool holds_negative_zero(const Value& value) {
    const auto is_one = [](double number) { return number == 0 && std::signbit(number); };
    if (const auto* list = value.get_if<List>()) return std::ranges::any_of(list->numbers(), is_one);
    return value.get_if<double>() != nullptr && is_one(*value.get_if<double>());
}

Settings& settings_of(Settings& part) { return part; }
Settings& settings_of(Force& force) { return *force; }

/// Each walk() writes its argument, or reads it if the archive is reading; so the two cannot drift apart.
class SceneWalk {
public:
    explicit SceneWalk(Archive& archive) : archive_(archive) {}

    void walk(Scene& scene) {
        walk_keys(scene);
        walk_keys(scene.view);
        walk(scene.integrators);
        walk(scene.systems);
    }

private:
    void walk(System& system) {
        walk_keys(system);
        walk(system.integrator);
        walk_parts(system.generators);
        walk_parts(system.forces);
        walk_parts(system.colliders);
        walk_parts(system.constraints);
        for (Force& force : system.forces) {
            walk(force->region);
            walk(force->exclude);
        }
    }

    void walk(Integrator& integrator) {
        IntegratorFields fields;
        if (!archive_.reading) fields = integrator;
        const bool built_in = walked(!archive_.reading && integrator.is_built_in());
        walk(fields.name);
        if (!built_in) walk_own(fields);
        if (archive_.reading) integrator = built_in ? Integrator::named(fields.name) : Integrator(fields);
    }

    void walk_own(IntegratorFields& fields) {
        using Method = Integrator::Method;
        archive_(fields.help, fields.color, fields.safe_color, fields.order, fields.order_with_velocity);
        archive_.require(fields.order >= 0 && fields.order_with_velocity >= 0, "order of an integrator");
        walk(fields.aliases);
        walk(fields.tableau.stages);
        walk(fields.tableau.result);
        walk(fields.tableau.error);
        const std::array methods{Method::fixed_step, Method::adaptive, Method::implicit};
        fields.method = walk_choice(methods, std::ranges::find(methods, fields.method));
        if (fields.method != Method::implicit) fields.tableau.check();
    }

    void walk(Stage& stage) {
        walk(stage.time);
        walk(stage.position);
        walk(stage.velocity);
    }

    void walk(std::optional<Shape>& shape) {
        std::vector<Shape> shapes;
        if (shape) shapes.push_back(*shape);
        walk_parts(shapes);
        if (!shapes.empty()) shape = shapes.front();
    }

    template <class Part>
    void walk_parts(std::vector<Part>& parts) {
        for (std::size_t i = 0, count = walk_length(parts.size()); i < count; ++i) {
            const std::string type = walked(archive_.reading ? "" : settings_of(parts[i]).type());
            if (archive_.reading) parts.emplace_back(std::string_view(type));
            walk_keys(settings_of(parts[i]));
        }
    }

    /// Those that are not at their defaults.
    void walk_keys(Settings& settings) {
        std::vector<std::pair<std::string, Value>> changed;
        for (const Parameter& parameter : archive_.reading ? no_parameters_ : settings.schema().parameters) {
            const Value& value = settings.get(parameter.name);
            if (value != parameter.initial || holds_negative_zero(value)) changed.emplace_back(parameter.name, value);
        }
        walk(changed);
        if (!archive_.reading) return;
        for (const auto& [key, value] : changed) settings.set(key, value);
    }

    void walk(Value& value) {
        static const std::array<Value, 7> kinds{Value(), false, 0.0, "", List(), Texts(), NamedNumbers()};
        const auto is_its_kind = [&](const Value& kind) { return kind.data.index() == value.data.index(); };
        const Value& kind = walk_choice(kinds, std::ranges::find_if(kinds, is_its_kind));
        if (archive_.reading) value = kind;
        std::visit([this](auto& held) { this->walk(held); }, value.data);
    }

    /// A list that several parts share, as the runners of a race do, comes once. After that its number stands for it.
    void walk(List& list) {
        const auto numbers = list.numbers();
        const std::uint64_t known = lists_.size();
        const std::uint64_t index = walked(
            archive_.reading || numbers.empty() ? known : list_indices_.emplace(numbers.data(), known).first->second);
        archive_.require(index <= known, "list");
        if (index < known) {
            list = lists_[index];
            return;
        }
        const std::uint64_t width = walked<std::uint64_t>(list.width());
        const std::size_t count = walk_length(numbers.size(), sizeof(double));
        if (archive_.reading) {
            archive_.require(width > 0 && count % width == 0, "list");
            std::vector<double> read(count);
            archive_.transfer(read.data(), count * sizeof(double));
            list = List(std::move(read), width);
        } else {
            archive_.transfer(const_cast<double*>(numbers.data()), numbers.size_bytes());
        }
        lists_.push_back(list);
    }

    void walk(NamedNumbers& named) {
        std::vector<std::pair<std::string, double>> entries(named.begin(), named.end());
        walk(entries);
        named = {entries.begin(), entries.end()};
    }

    template <class Second>
    void walk(std::pair<std::string, Second>& pair) {
        walk(pair.first);
        walk(pair.second);
    }

    /// It grows as its items arrive, so a false count runs out of bytes before it takes much memory.
    template <class Item>
    void walk(std::vector<Item>& items) {
        for (std::size_t i = 0, count = walk_length(items.size()); i < count; ++i)
            walk(archive_.reading ? items.emplace_back() : items[i]);
    }

    void walk(std::monostate& /*unset*/) {}

    /// A number, a flag or a text.
    template <class Simple>
    void walk(Simple& value) {
        archive_(value);
    }

    template <class Held>
    Held walked(Held value) {
        walk(value);
        return value;
    }

    std::size_t walk_length(std::size_t length, std::size_t least_item_bytes = 1) {
        archive_.length(length, least_item_bytes);
        return length;
    }

    /// As its place among the `choices`, to which new ones must be appended.
    template <class Choices>
    const typename Choices::value_type& walk_choice(const Choices& choices, typename Choices::const_iterator chosen) {
        const std::uint8_t index = walked(static_cast<std::uint8_t>(chosen - choices.begin()));
        archive_.require(index < choices.size(), "kind of value");
        return choices[index];
    }

    Archive& archive_;
    const std::vector<Parameter> no_parameters_;
    std::vector<List> lists_;
    std::map<const double*, std::uint64_t> list_indices_;
};

}  // namespace

void require_checkpointable(const Scene& scene) {
    const auto refuse_if = [](bool is_code, const char* part, const std::string& name) {
        if (is_code) throw InputError(fmt::format("the {} '{}' is code, which a checkpoint cannot hold", part, name));
    };
    const auto check_integrator = [&](const Integrator& integrator) {
        refuse_if(integrator.method == Integrator::Method::as_written, "integrator", integrator.name);
    };
    std::ranges::for_each(scene.integrators, check_integrator);
    for (const System& system : scene.systems) {
        check_integrator(system.integrator);
        for (const Generator& generator : system.generators)
            refuse_if(generator.is_own(), "generator", generator.type());
        for (const Force& force : system.forces) refuse_if(!is_built_in(*force), "force", force->type());
    }
}

void write_scene(Archive& archive, Scene scene) {
    require_checkpointable(scene);
    for (System& system : scene.systems) {
        if (const std::string sprite = system.keys().sprite; !sprite.empty())
            system.set("sprite", std::filesystem::absolute(sprite).string());
        for (Generator& generator : system.generators) {
            if (!generator.source) continue;
            generator.set("file", "");
            generator.set("columns", generator.schema().find("columns")->initial);
            load_points(generator);
        }
    }
    SceneWalk(archive).walk(scene);
}

Scene read_scene(Archive& archive) {
    Scene scene;
    SceneWalk(archive).walk(scene);
    scene.validate();
    return scene;
}

}  // namespace motes
