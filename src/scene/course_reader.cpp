#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "io/text.hpp"
#include "motes/limits.hpp"
#include "motes/scene_file.hpp"

/// The scene format of MIT 6.837, Fall 2004, Assignment 9.
namespace motes {
namespace {

/// Words in lower case. A brace is a word by itself, and `#` or `//` starts a comment.
class Words {
public:
    Words(std::string_view text, const std::filesystem::path& path) : rest_(text), path_(path) {}

    [[noreturn]] void fail(std::string_view cause) const { throw InputError(located(cause)); }
    std::string located(std::string_view text) const {
        return fmt::format("{}:{}: {}", path_.string(), word_line_, text);
    }

    /// Empty at the end of the file.
    std::string next() {
        while (!rest_.empty() && (space_length() > 0 || at_comment())) {
            if (rest_[0] == '\n' || (rest_[0] == '\r' && !rest_.starts_with("\r\n"))) ++line_;
            rest_.remove_prefix(at_comment() ? std::min(rest_.find_first_of("\r\n"), rest_.size()) : space_length());
        }
        if (rest_.empty()) return {};
        word_line_ = line_;
        const std::string_view start = rest_;
        const bool is_brace = at_brace();
        do {
            rest_.remove_prefix(1);
        } while (!is_brace && !rest_.empty() && space_length() == 0 && !at_brace() && !at_comment());
        return lower_case(start.substr(0, start.size() - rest_.size()));
    }

    std::string one_of(std::string_view what, const Texts& choices) {
        std::string word = next();
        if (word.empty())
            fail(fmt::format("the file ends where it needs {}",
                             choices.size() == 1 ? "'" + choices[0] + "'" : "its next " + std::string(what)));
        if (std::ranges::count(choices, word) > 0) return word;
        if (choices.size() == 1) fail(fmt::format("expected '{}', not '{}'", choices[0], word.substr(0, 60)));
        fail(unknown_word(what, word, choices).what());
    }

    double number(std::string_view key) {
        const std::string word = next();
        const std::optional<double> value = parse_number(word);
        if (!value || !std::isfinite(*value)) {
            fail(word.empty() ? fmt::format("the file ends where '{}' needs a number", key)
                              : fmt::format("'{}' needs a finite number, not '{}'", key, word.substr(0, 60)));
        }
        return *value;
    }

    Vec3 vector(std::string_view key) { return {number(key), number(key), number(key)}; }

private:
    bool at_brace() const { return rest_[0] == '{' || rest_[0] == '}'; }
    bool at_comment() const { return rest_[0] == '#' || rest_.starts_with("//"); }
    /// Text pasted from the handout's web page holds no-break spaces.
    std::size_t space_length() const {
        if (rest_.starts_with("\xC2\xA0")) return 2;
        return std::string_view(" \t\r\n\f\v").find(rest_[0]) == std::string_view::npos ? 0 : 1;
    }

    std::string_view rest_;
    const std::filesystem::path& path_;
    std::size_t line_ = 1;
    std::size_t word_line_ = 1;
};

void set(const Words& words, Settings& settings, const std::string& key, const Value& value) {
    try {
        settings.set(key, value);
    } catch (const InputError& error) {
        words.fail(error.what());
    }
}

Generator read_generator(Words& words) {
    const bool ring = words.one_of("generator", {"hose_generator", "ring_generator"}) == "ring_generator";
    Generator generator(ring ? "ring" : "hose",
                        {{"lifespan", 10}, {"desired_num_particles", 1000}, {"dead_color", {1, 1, 1}}});
    if (ring) {
        generator.set("position", {0, -4, 0});
        generator.set("radius", 0);
        generator.set("growth", 1);
    }
    static const Texts keys{"position",
                            "velocity",
                            "color",
                            "dead_color",
                            "mass",
                            "lifespan",
                            "desired_num_particles",
                            "position_randomness",
                            "velocity_randomness",
                            "color_randomness",
                            "mass_randomness",
                            "lifespan_randomness",
                            "}"};
    words.one_of("brace", {"{"});
    for (std::string key; (key = words.one_of("generator key", keys)) != "}";) {
        if (key.ends_with("color")) {
            // OpenGL clamped the original's colours.
            const Vec3 color = glm::clamp(words.vector(key), 0.0, 1.0);
            generator.set(key, color);
            generator.set("dead_color", color);
        } else if (key == "position" || key == "velocity") {
            const Vec3 vector = words.vector(key);
            if (!ring || key != "position") set(words, generator, key, vector);
        } else {
            set(words, generator, key, words.number(key));
        }
    }
    return generator;
}

Integrator read_integrator(Words& words) {
    const std::string word =
        words.one_of("integrator", {"euler_integrator", "midpoint_integrator", "rungekutta_integrator"});
    words.one_of("brace", {"{"});
    words.one_of("brace", {"}"});
    return Integrator::named(word == "rungekutta_integrator" ? "rk4" : word.substr(0, word.find('_')));
}

Force read_field(Words& words) {
    const std::string word = words.one_of(
        "force field",
        {"gravity_forcefield", "constant_forcefield", "radial_forcefield", "vertical_forcefield", "wind_forcefield"});
    Force force(word.substr(0, word.find('_')));
    if (word == "gravity_forcefield") force = GravityForceField(Vec3(0));
    words.one_of("brace", {"{"});
    // Any field accepts all three keys, and uses its own.
    for (std::string key; (key = words.one_of("force field key", {"gravity", "force", "magnitude", "}"})) != "}";) {
        const Value value = key == "magnitude" ? Value(words.number(key)) : Value(words.vector(key));
        const std::string own_key = key == "gravity" ? "acceleration" : key;
        if (force->schema().find(own_key) != nullptr) set(words, *force, own_key, value);
    }
    return force;
}

}  // namespace

Scene parse_course(std::string_view text, const std::filesystem::path& path, Texts* notes) {
    Words words(as_text(text, path), path);
    if (words.next() != "num_systems") {
        words.fail(
            "expected 'num_systems', which starts a scene in the course format; a TOML scene's name must end in .toml");
    }
    const double count = words.number("num_systems");
    if (count < 1 || count > limits::systems || count != std::floor(count)) {
        words.fail(fmt::format("'num_systems' must be a whole number from 1 to {}", limits::systems));
    }
    Scene scene({{"title", path.stem().string()}, {"dt", 0.1}, {"precision", "float"}});
    scene.view = View({{"look", "plain"}, {"camera", {0, 0, 20}}, {"refresh", 0.1}});
    while (scene.systems.size() < static_cast<std::size_t>(count)) {
        words.one_of("word", {"system"});
        System& system = scene.systems.emplace_back();
        system.generators.push_back(read_generator(words));
        system.integrator = read_integrator(words);
        system.forces.push_back(read_field(words));
    }
    if (const std::string stray = words.next(); !stray.empty() && notes != nullptr) {
        notes->push_back(words.located(
            fmt::format("left unread from '{}' on, because num_systems is {}", stray.substr(0, 60), count)));
    }
    return scene;
}

}  // namespace motes
