#pragma once

#include <filesystem>

#include "motes/simulation.hpp"

namespace motes {

/// Writes frames of particles as they come. A file appears under its name only when it is complete.
class Exporter {
public:
    virtual ~Exporter() = default;
    /// Throws InputError if add() would refuse a run of this scene: for use before the run.
    virtual void check(const Scene& /*scene*/) const {}
    virtual void add(const Simulation& simulation) = 0;
    virtual void finish() = 0;
};

struct ExportOptions {
    bool sequence = false;   ///< More than one frame will come, so .ply, .vtu and .motes files are numbered.
    bool csv_color = false;  ///< Add the columns r, g and b. The other formats always hold colour.
    bool ply_edges = false;  ///< Springs as `edge` elements, for Blender, instead of faces of two vertices.
    std::vector<std::filesystem::path> inputs = {};  ///< Files that must not be replaced, under any name.
};

/// The files of points and sprites that a scene reads.
std::vector<std::filesystem::path> files_named_by(const Scene& scene);

/// By the extension: .csv (or "-" for standard output), .ply, .vtu, .pvd with numbered .vtu files beside it, or .motes
/// for a checkpoint. The first of a sequence of numbered files removes those of an earlier run.
std::unique_ptr<Exporter> open_exporter(const std::filesystem::path& path, const ExportOptions& options = {});

}  // namespace motes
