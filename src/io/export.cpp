#include "motes/export.hpp"

#include <fmt/format.h>

#include "io/formats.hpp"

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
    FrameExporter(fs::path pattern, bool sequence, Write write)
        : pattern_(std::move(pattern)), sequence_(sequence), write_(std::move(write)) {
        const OutputFile fails_now_if_it_cannot_be_written(pattern_);
    }

    void add(const Simulation& simulation) override {
        OutputFile file(next_path());
        write_(file, simulation);
        file.commit();
        ++count_;
    }
    void finish() override {}

protected:
    fs::path next_path() const { return sequence_ ? numbered_path(pattern_, count_) : pattern_; }

private:
    fs::path pattern_;
    bool sequence_;
    Write write_;
    std::size_t count_ = 0;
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
        : FrameExporter(fs::path(path).replace_extension(".vtu"), true, write_vtu), index_(path) {
        index_.write("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n");
    }

    void add(const Simulation& simulation) override {
        index_.write(fmt::format("<DataSet timestep=\"{}\" file=\"{}\"/>\n", simulation.time(),
                                 xml_attribute(next_path().filename().string())));
        FrameExporter::add(simulation);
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
    const bool sequence = options.sequence || is_numbered(path);
    if (extension == ".csv" || path == "-" || path.parent_path() == "/dev")
        return std::make_unique<CsvExporter>(path, options.csv_color);
    if (extension == ".ply") {
        return std::make_unique<FrameExporter>(
            path, sequence, [edges = options.ply_edges](OutputFile& file, const Simulation& simulation) {
                write_ply(file, simulation, edges);
            });
    }
    if (extension == ".vtu") return std::make_unique<FrameExporter>(path, sequence, write_vtu);
    if (extension == ".pvd") return std::make_unique<PvdExporter>(path);
    throw InputError(
        fmt::format("{}: particles go to .csv, .ply, .vtu or .pvd, or to - for standard output", path.string()));
}

}  // namespace motes
