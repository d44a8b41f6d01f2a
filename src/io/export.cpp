#include "motes/export.hpp"

#include <fmt/format.h>

#include <fstream>
#include <set>

#include "io/checkpoint.hpp"
#include "io/formats.hpp"
#include "io/frame_files.hpp"

namespace motes {
namespace {

namespace fs = std::filesystem;

/// The first frame decides the columns.
class CsvExporter final : public Exporter {
public:
    CsvExporter(const fs::path& path, bool with_color) : file_(path), with_color_(with_color) {}

    void add(const Simulation& simulation) override {
        if (columns_.empty()) start(exported_columns(simulation, ColumnInfo::Files::all));
        write_csv_rows(file_, simulation, columns_, with_color_);
    }
    void finish() override {
        if (columns_.empty()) start(columns_in_files(ColumnInfo::Files::all, {}));
        file_.commit();
    }

private:
    void start(ShownColumns columns) {
        columns_ = std::move(columns);
        write_csv_header(file_, columns_, with_color_);
    }

    OutputFile file_;
    bool with_color_;
    ShownColumns columns_;
};

/// A file for each frame.
class FrameExporter final : public Exporter {
public:
    using Write = std::function<void(OutputFile&, const Simulation&)>;
    FrameExporter(const fs::path& path, const ExportOptions& options, Write write)
        : files_(path, options.sequence, options.inputs), write_(std::move(write)) {}

    void add(const Simulation& simulation) override {
        files_.add([&](OutputFile& file) { write_(file, simulation); });
    }
    void finish() override {}

private:
    FrameFiles files_;
    Write write_;
};

/// Numbers its files by their step, so that a run which goes on adds to them.
class CheckpointExporter final : public Exporter {
public:
    CheckpointExporter(const fs::path& path, const ExportOptions& options)
        : files_(path, options.sequence, options.inputs, FrameFiles::Numbers::given) {}

    void check(const Scene& scene) const override { require_checkpointable(scene); }
    void add(const Simulation& simulation) override {
        files_.add([&](OutputFile& file) { write_checkpoint(file, simulation); }, simulation.steps());
    }
    void finish() override {}

private:
    FrameFiles files_;
};

std::string xml_attribute(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        escaped += std::string_view("&<>\"\t\n\r").find(c) == std::string_view::npos ? std::string(1, c)
                                                                                     : fmt::format("&#{};", +c);
    }
    return escaped;
}

/// The index is whole after every frame, so it lists just the frames that are there however the run ends.
class PvdExporter final : public Exporter {
public:
    PvdExporter(const fs::path& path, const Paths& inputs)
        : path_(path), files_(fs::path(path).replace_extension(".vtu"), true, inputs) {
        if (is_stream(path)) throw InputError(fmt::format("{}: an index of frames must be a file", path.string()));
        check_output(path, inputs);
    }

    void add(const Simulation& simulation) override {
        std::unique_lock<std::recursive_mutex> held;
        const fs::path frame = files_.add([&](OutputFile& file) {
            write_vtu(file, simulation);
            file.flush();
            held = Unfinished::hold();
            if (!index_.is_open()) start_index();
        });
        index_.seekp(-std::ssize(footer), std::ios::end);
        index_ << fmt::format("<DataSet timestep=\"{}\" file=\"{}\"/>\n{}", simulation.time(),
                              xml_attribute(frame.filename().string()), footer);
        if (!index_.flush()) fail_to_write(path_);
    }
    void finish() override {
        if (!index_.is_open()) start_index();
    }

private:
    static constexpr std::string_view footer = "</Collection>\n</VTKFile>\n";

    void start_index() {
        write_file(path_, fmt::format("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n"
                                      "<Collection>\n{}",
                                      footer));
        index_.open(path_, std::ios::in | std::ios::binary);
    }

    fs::path path_;
    FrameFiles files_;
    std::ofstream index_;
};

}  // namespace

ShownColumns exported_columns(const Simulation& simulation, ColumnInfo::Files kind) {
    OptionalColumns in_any;
    for (std::size_t system = 0; system < simulation.scene().systems.size(); ++system) {
        list_columns([](const ColumnInfo& /*info*/, bool& any, bool here) { any |= here; }, in_any,
                     simulation.engine(system).plan().optional);
        if (has_surroundings(simulation, system)) in_any.density = in_any.pressure = in_any.neighbours = true;
    }
    return columns_in_files(kind, in_any);
}

ExportedFrame::ExportedFrame(const Simulation& simulation) : simulation(simulation) {
    for (std::size_t system = 0; system < simulation.scene().systems.size(); ++system) {
        if (has_surroundings(simulation, system)) measured_.try_emplace(system, simulation, system);
    }
}

void ExportedFrame::for_each_piece(std::size_t system, const std::function<void(const ParticleView&)>& visit) const {
    const auto measured = measured_.find(system);
    measured != measured_.end() ? visit(measured->second.particles()) : simulation.engine(system).for_each_piece(visit);
}

std::vector<std::array<std::uint32_t, 2>> all_springs(const Simulation& simulation) {
    std::vector<std::array<std::uint32_t, 2>> springs;
    std::uint32_t first = 0;
    for (std::size_t system = 0; system < simulation.scene().systems.size(); ++system) {
        for (const Link& link : simulation.topology(system)->springs)
            springs.push_back({first + link.first, first + link.second});
        first += static_cast<std::uint32_t>(simulation.engine(system).count());
    }
    return springs;
}

Paths files_named_by(const Scene& scene) {
    std::set<fs::path> files;
    const auto add = [&](const Settings& table) {
        for (const Parameter& key : table.schema().parameters) {
            if (key.kind == Kind::path && !table.text(key.name).empty()) files.emplace(table.text(key.name));
        }
    };
    for (const System& system : scene.systems) {
        add(system);
        std::ranges::for_each(system.generators, add);
    }
    return {files.begin(), files.end()};
}

std::unique_ptr<Exporter> open_exporter(const fs::path& path, const ExportOptions& options) {
    const std::string extension = extension_of(path);
    if (extension == ".ply") {
        return std::make_unique<FrameExporter>(
            path, options, [edges = options.ply_edges](OutputFile& file, const Simulation& simulation) {
                write_ply(file, simulation, edges);
            });
    }
    if (extension == ".vtu") {
        const fs::path index = fs::path(path).replace_extension(".pvd");
        if ((options.sequence || is_numbered(path)) && fs::exists(index)) {
            throw InputError(fmt::format("{}: {} lists frames of these names; write to that, or choose another name",
                                         path.string(), index.string()));
        }
        return std::make_unique<FrameExporter>(path, options, write_vtu);
    }
    if (extension == ".pvd") return std::make_unique<PvdExporter>(path, options.inputs);
    if (extension == checkpoint_extension) {
        // A run may take the place of the checkpoint that it went on from.
        ExportOptions own = options;
        std::erase_if(own.inputs, is_checkpoint);
        return std::make_unique<CheckpointExporter>(path, own);
    }
    spare_inputs(path, options.inputs);
    if (extension == ".csv" || is_stream(path)) return std::make_unique<CsvExporter>(path, options.csv_color);
    throw InputError(fmt::format("{}: particles go to .csv, .ply, .vtu, .pvd or .motes, or to - for standard output",
                                 path.string()));
}

}  // namespace motes
