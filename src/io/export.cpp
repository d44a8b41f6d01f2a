#include "motes/export.hpp"

#include <fmt/format.h>

#include "io/formats.hpp"
#include "io/frame_names.hpp"

namespace motes {
namespace {

namespace fs = std::filesystem;

class CsvExporter final : public Exporter {
public:
    CsvExporter(const fs::path& path, bool with_color) : file_(path), with_color_(with_color) {
        write_csv_header(file_, with_color);
    }
    void add(const Simulation& simulation) override { write_csv_rows(file_, simulation, with_color_); }
    void finish() override { file_.commit(); }

private:
    OutputFile file_;
    bool with_color_;
};

/// A file for each frame.
class FrameExporter : public Exporter {
public:
    using Write = std::function<void(OutputFile&, const Simulation&)>;
    FrameExporter(FrameNames names, Write write) : names_(std::move(names)), write_(std::move(write)) {}

    void add(const Simulation& simulation) override { write_frame(simulation); }
    void finish() override {}

protected:
    fs::path write_frame(const Simulation& simulation) {
        fs::path path = names_.next();
        OutputFile file(path);
        write_(file, simulation);
        file.commit();
        return path;
    }

private:
    FrameNames names_;
    Write write_;
};

std::string xml_attribute(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        escaped += std::string_view("&<>\"\t\n\r").find(c) == std::string_view::npos ? std::string(1, c)
                                                                                     : fmt::format("&#{};", +c);
    }
    return escaped;
}

class PvdExporter final : public FrameExporter {
public:
    explicit PvdExporter(const fs::path& path)
        : FrameExporter({fs::path(path).replace_extension(".vtu"), true}, write_vtu), index_(path) {
        index_.write("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n");
    }

    void add(const Simulation& simulation) override {
        index_.write(fmt::format("<DataSet timestep=\"{}\" file=\"{}\"/>\n", simulation.time(),
                                 xml_attribute(write_frame(simulation).filename().string())));
    }
    void finish() override {
        index_.write("</Collection>\n</VTKFile>\n");
        index_.commit();
    }

private:
    OutputFile index_;
};

}  // namespace

std::vector<std::array<std::uint32_t, 2>> all_springs(const Simulation& simulation) {
    std::vector<std::array<std::uint32_t, 2>> springs;
    std::uint32_t first = 0;
    for (std::size_t system = 0; system < simulation.scene().systems.size(); ++system) {
        for (const Link& link : simulation.topology(system)->springs)
            springs.push_back({first + link.first, first + link.second});
        first += static_cast<std::uint32_t>(simulation.particles(system).size());
    }
    return springs;
}

std::unique_ptr<Exporter> open_exporter(const fs::path& path, const ExportOptions& options) {
    const std::string extension = extension_of(path);
    if (extension == ".csv" || path == "-" || path.parent_path() == "/dev")
        return std::make_unique<CsvExporter>(path, options.csv_color);
    if (extension == ".ply") {
        return std::make_unique<FrameExporter>(
            FrameNames(path, options.sequence),
            [edges = options.ply_edges](OutputFile& file, const Simulation& simulation) {
                write_ply(file, simulation, edges);
            });
    }
    if (extension == ".vtu") return std::make_unique<FrameExporter>(FrameNames(path, options.sequence), write_vtu);
    if (extension == ".pvd") return std::make_unique<PvdExporter>(path);
    throw InputError(
        fmt::format("{}: particles go to .csv, .ply, .vtu or .pvd, or to - for standard output", path.string()));
}

}  // namespace motes
