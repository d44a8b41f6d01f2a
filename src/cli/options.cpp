#include "cli/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "io/cadence.hpp"
#include "io/text.hpp"
#include "motes/limits.hpp"

namespace motes::cli {
namespace {

const std::map<std::string, std::string> commands{
    {"run", "Simulate with no window, and write particles."},
    {"render", "Draw a picture or a film, with no display."},
    {"compare", "Measure the order, error and cost of integrators."},
    {"check", "Read, validate and summarise a scene."},
    {"list", "List the built-in scenes, forces, generators and integrators."}};

/// The course's flags, as it spells them.
void respell_course_flags(Texts& arguments) {
    for (std::string& word : arguments) {
        for (const char* flag : {"-input", "-refresh", "-dt", "-integrator_color", "-draw_vectors", "-motion_blur"}) {
            if (word != flag) continue;
            std::ranges::replace(word, '_', '-');
            word.insert(0, "-");
        }
    }
}

double number_from(const std::string& flag, const std::string& text, const Range& range, bool whole) {
    const std::optional<double> number = parse_number(text);
    if (!number) throw InputError(fmt::format("{} needs a number, not '{}'", flag, text));
    Settings(std::make_shared<Schema>(Schema{"", "", {{flag, whole ? Kind::integer : Kind::real, 0, "", "", range}}}))
        .set(flag, *number);
    return *number;
}

class Parser {
public:
    explicit Parser(Options& options)
        : o_(options), app_(description(), o_.command.empty() ? "motes" : "motes " + o_.command) {
        const std::string& command = o_.command;
        app_.set_version_flag("--version", std::string("motes ") + MOTES_VERSION);
        app_.get_formatter()->column_width(36);
        if (command == "list") {
            app_.add_flag("--reference", o_.reference, "Print every scene key, as Markdown.");
            app_.add_flag("--devices", o_.devices, "Print the graphics devices instead.");
            return;
        }
        add_scene_options();
        if (command == "check") app_.add_flag("--toml", o_.toml, "Print the scene as TOML instead.");
        if (command == "compare") add_compare_options();
        if (command == "check" || command == "compare") return;
        add_run_options();
        if (command != "run") add_view_options();
        if (command.empty()) add_window_options();
    }

    bool parse(Texts arguments) {
        std::ranges::reverse(arguments);
        try {
            app_.parse(arguments);
        } catch (const CLI::Success& request) {
            app_.exit(request);
            return false;
        } catch (const CLI::ParseError& error) {
            throw InputError(fmt::format("{}\nSee `{} --help`.", explained(error), app_.get_name()));
        }
        return true;
    }

private:
    std::string description() const {
        return o_.command.empty() ? "Motes: an interactive particle-system viewer. With no scene, it opens a demo."
                                  : commands.at(o_.command);
    }

    std::string explained(const CLI::ParseError& error) const {
        Texts known;
        for (const CLI::Option* option : app_.get_options()) {
            for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
        }
        for (const std::string& word : app_.remaining()) {
            if (word.starts_with('-') && word.size() > 2) return unknown_word("option", word, known).what();
        }
        return error.what();
    }

    CLI::Option* add(const std::string& flag, const char* value, const std::string& help,
                     const std::function<void(const std::string&)>& take) {
        return app_.add_option_function<std::string>(flag, take, help)->type_name(value)->group(group_)->take_last();
    }
    void add_flag(const std::string& flag, bool& value, const std::string& help) {
        app_.add_flag(flag, value, help)->group(group_);
    }

    template <class Number, class Target>
    CLI::Option* add_number(const std::string& flag, const char* value, const std::string& help, Target& target,
                            Range range) {
        return add(flag, value, help, [=, &target](const std::string& text) {
            target = static_cast<Number>(number_from(flag, text, range, std::is_integral_v<Number>));
        });
    }

    /// An option that sets a key of the scene or its view, checked by that key's own rules.
    void add_override(const std::string& flag, const char* value, Settings model, const std::string& key,
                      Assignments& overrides) {
        const Parameter& parameter = *model.schema().find(key);
        add(flag, value, parameter.help, [=, &overrides, kind = parameter.kind](const std::string& text) mutable {
            std::vector<double> numbers;
            for (const std::string& word : kind == Kind::choice ? Texts{} : CLI::detail::split(text, ','))
                numbers.push_back(number_from(flag, word, {}, false));
            const Value given = kind == Kind::choice  ? Value(lower_case(text))
                                : numbers.size() == 1 ? Value(numbers[0])
                                                      : Value(List(numbers));
            try {
                model.set(key, given);
            } catch (const InputError& error) {
                throw InputError(fmt::format("{}: {}", flag, error.what()));
            }
            overrides.emplace_back(key, given);
        });
    }

    void add_scene_options() {
        app_.add_option("scene,--input", o_.scene,
                        "A .toml file, a file in the course format, a .motes checkpoint, or a built-in scene's name.")
            ->type_name("")
            ->required(!o_.command.empty());
        group_ = "Overriding the scene";
        add_override("--dt", "S", Scene(), "dt", o_.scene_overrides);
        add_override("--seed", "N", Scene(), "seed", o_.scene_overrides);
        add_override("--precision", "float|double", Scene(), "precision", o_.scene_overrides);
        add("--integrator", "NAME", "For every system: a built-in one, or the scene's own.",
            [this](const std::string& name) { o_.integrator = name; });
        add_number<double>("--scale", "K", "Multiply the number of particles.", o_.scale, positive);
        group_ = "Running";
    }

    CLI::Option* add_until() {
        add_number<int>("--threads", "N", "The result is the same for any number.", o_.threads, {1, limits::threads});
        CLI::Option* until = add_number<double>(
            "--until", "T", "Stop at this time. The default is the scene's duration.", o_.until, not_negative);
        return add_number<std::int64_t>("--steps", "N", "Stop after this many steps.", o_.steps, {0, 1e15})
            ->excludes(until);
    }

    void add_integrators(const std::string& help) {
        add("--integrators", "A,B,C", help, [this](const std::string& list) {
            for (std::string name : CLI::detail::split(list, ','))
                o_.race.integrators.push_back(CLI::detail::trim(name));
        });
    }

    void add_compare_options() {
        add_until();
        add_integrators("The rows. The default is all, with the scene's own.");
        group_ = "Output";
        add_override("--palette", "classic|safe", View(), "palette", o_.view_overrides);
        add_flag("--json", o_.json, "Print JSON instead of a table.");
        add("--csv", "FILE", "Also write the table here.", [this](const std::string& path) { o_.csv = path; });
        add("--plot", "FILE.png", "Also draw convergence and work-precision plots.",
            [this](const std::string& path) { o_.plot = path; });
    }

    void add_run_options() {
        add_until();
        add("--backend", "auto|cpu|gpu", "auto takes a hardware GPU where it is faster.",
            [this](const std::string& name) {
                const Texts names{"auto", "cpu", "gpu"};
                const auto found = std::ranges::find(names, lower_case(name));
                if (found == names.end()) throw unknown_word("backend", name, names);
                o_.backend = static_cast<BackendChoice>(found - names.begin());
            });
        add("--device", "N|NAME", "A graphics device from `motes list --devices`, by number or part of its name.",
            [this](const std::string& wish) { o_.device = wish; });
        add_flag("--stats", o_.stats, "End with a JSON line of counts, time and hash on standard error.");
        if (o_.command.empty()) return;
        group_ = "Output";
        add("-o,--out", "FILE",
            o_.command == "run" ? ".csv, .ply, .vtu, .pvd, .motes for a checkpoint, or - for CSV on standard output."
                                : ".png, a pattern such as f%04d.png, .gif or .mp4.",
            [this](const std::string& path) { o_.out = path; });
        add_number<std::int64_t>("--every", "N", "Write every Nth step, from step 0.", o_.every, {1, 1e15});
        if (o_.command == "render") {
            add_number<double>("--fps", "F", "Frames a second of a film, or of numbered pictures.", o_.frame_rate,
                               Cadence::frame_rates);
            return;
        }
        add_flag("--with-color", o_.exporting.csv_color, "Add r, g and b to the CSV.");
        add_flag("--ply-edges", o_.exporting.ply_edges, "Write springs as PLY edges, for Blender.");
    }

    void add_view_options() {
        group_ = "View";
        add("--size", "WxH", "In pixels.", [this](const std::string& text) {
            const Texts sides = CLI::detail::split(lower_case(text), 'x');
            if (sides.size() != 2)
                throw InputError(fmt::format("--size needs a width and a height, such as 1280x720, not '{}'", text));
            const auto side = [](const std::string& word) {
                return static_cast<int>(number_from("--size", word, {1, limits::image_side}, true));
            };
            o_.size = {side(sides[0]), side(sides[1])};
        });
        const auto add_switch = [&](const char* flag, const char* help, const char* key, const Value& value) {
            app_.add_flag_callback(
                    flag, [=, this] { o_.view_overrides.emplace_back(key, value); }, help)
                ->group(group_);
        };
        add_switch("--integrator-color", "Colour by integrator.", "color_by", "integrator");
        add_switch("--motion-blur", "Draw each particle as a line from its last position.", "motion_blur", true);
        add_override("--draw-vectors", "K", View(), "vectors", o_.view_overrides);
        add_override("--color-by", "WHAT", View(), "color_by", o_.view_overrides);
        add_override("--palette", "classic|safe", View(), "palette", o_.view_overrides);
        add_override("--look", "rich|plain", View(), "look", o_.view_overrides);
        add_override("--camera", "X,Y,Z", View(), "camera", o_.view_overrides);
        add_override("--speed", "K", View(), "speed", o_.view_overrides);
        add_override("--refresh", "S", View(), "refresh", o_.view_overrides);
        group_ = "Race";
        add_integrators("Run the same particles under each.");
        add_flag("--equal-work", o_.race.equal_work, "Equal force evaluations instead of equal steps.");
        add_flag("--side-by-side", o_.race.side_by_side, "A pane for each.");
    }

    void add_window_options() {
        group_ = "Window";
        add_flag("--paused", o_.paused, "Start paused.");
        add_flag("--no-panel", o_.no_panel, "Start with the panel hidden.");
        add_flag("--plots", o_.plots, "Start with the live plots showing.");
        add("--state-file", "FILE", "Keep the window's state here as JSON, for scripts.",
            [this](const std::string& path) { o_.state_file = path; });
        std::string footer = "Commands, each with its own --help:\n";
        for (const auto& [name, help] : commands) footer += fmt::format("  motes {:28}{}\n", name, help);
        app_.footer(footer +
                    "\nThe MIT 6.837 flags work as it spells them:\n"
                    "  motes -input FILE -refresh S -dt S -integrator_color -draw_vectors K -motion_blur\n\n"
                    "Keys: p pause, s step, b back, r restart, f frame, h hide the panel, q quit, ? help.");
    }

    Options& o_;
    CLI::App app_;
    std::string group_;
};

}  // namespace

void Options::adjust(Scene& target) const {
    for (const auto& [key, value] : scene_overrides) target.set(key, value);
    for (const auto& [key, value] : view_overrides) {
        target.view.set(key, value);
        if (key == "speed") target.view.set("refresh", {});
    }
    if (integrator) {
        const Integrator chosen = integrator_named(target, *integrator);
        for (System& system : target.systems) system.integrator = chosen;
    }
    race.integrators.in(target);  // refuses an unknown name before a window opens
    if (scale != 1) target.scale_particles(scale);
    target.validate();
}

std::optional<Options> parse(Texts arguments) {
    Options options;
    if (!arguments.empty() && commands.contains(arguments[0])) {
        options.command = arguments[0];
        arguments.erase(arguments.begin());
    }
    respell_course_flags(arguments);
    return Parser(options).parse(std::move(arguments)) ? std::optional(options) : std::nullopt;
}

}  // namespace motes::cli
