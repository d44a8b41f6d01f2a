#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "analysis/plot.hpp"
#include "cli/commands.hpp"
#include "io/files.hpp"

#ifdef MOTES_VIEWER
#include "motes/viewer.hpp"
#endif

namespace motes::cli {
namespace {

void print_json(const std::vector<Comparison>& rows) {
    using Json = nlohmann::ordered_json;
    const auto or_null = [](const std::optional<double>& value) { return value ? Json(*value) : Json(); };
    Json all = Json::array();
    for (const Comparison& row : rows) {
        all.push_back({{"name", row.name},
                       {"order", row.exact ? Json("exact") : or_null(row.order)},
                       {"error", row.error},
                       {"energy_drift", or_null(row.energy_drift)},
                       {"force_evaluations", static_cast<std::uint64_t>(row.force_evaluations)},
                       {"seconds", row.seconds},
                       {"note", row.note}});
    }
    fmt::print("{}\n", Json{{"integrators", all}}.dump(2));
}

void print_table(const std::vector<Comparison>& rows) {
    std::size_t width = 17;
    for (const Comparison& row : rows) width = std::max(width, row.name.size() + 1);
    for (const Texts& cells : table_of(rows, true)) {
        fmt::print("{:{}}{:>6}{:>12}{:>14}{:>19}{:>10}\n", cells[0], width, cells[1], cells[2], cells[3], cells[4],
                   cells[5]);
    }
    if (std::ranges::any_of(rows, [](const Comparison& row) { return !row.exact && !row.order; })) {
        fmt::print("An order of - means that no range of steps above rounding showed a steady one.\n");
    }
    for (const std::string& note : notes_of(rows)) fmt::print("note: {}\n", note);
}

void draw([[maybe_unused]] const std::vector<Comparison>& rows, [[maybe_unused]] const View& view,
          [[maybe_unused]] const std::string& path) {
#ifdef MOTES_VIEWER
    write_png(plot(rows, view), path);
#else
    throw InputError("this build has no graphics for --plot");
#endif
}

}  // namespace

void compare(const Options& options) {
    const LoadedScene loaded = open_scene(options);
    const Scene& scene = loaded.scene;
    if (!options.plot.empty() && extension_of(options.plot) != ".png")
        throw InputError("--plot needs a name that ends in .png");
    for (const std::string& output : {options.csv, options.plot}) {
        if (!output.empty()) check_output(output, inputs_of(options, scene));
    }
    if (!options.csv.empty() && options.csv == options.plot) throw InputError("--csv and --plot need different names");
    Progress progress;
    CompareOptions how{.integrators = options.race.integrators,
                       .until = options.until,
                       .threads = options.threads,
                       .on_progress = [&](double share) { progress.show(share); }};
    if (options.steps)
        how.until = (loaded.run ? loaded.run->time : 0) + static_cast<double>(*options.steps) * scene.keys().dt;
    if (loaded.run) how.start = loaded.run->resume;
    const auto rows = motes::compare(scene, how);
    progress.clear();
    if (options.csv != "-") options.json ? print_json(rows) : print_table(rows);
    std::fflush(stdout);  // which --csv may name too
    if (!options.csv.empty()) write_file(options.csv, to_csv(table_of(rows, false)));
    if (!options.plot.empty()) draw(rows, scene.view, options.plot);
}

}  // namespace motes::cli
