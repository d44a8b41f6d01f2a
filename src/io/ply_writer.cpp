#include <fmt/format.h>

#include "io/formats.hpp"

namespace motes {

void write_ply(OutputFile& file, const Simulation& simulation, bool with_edges) {
    const auto springs = all_springs(simulation);
    std::string header =
        fmt::format("ply\nformat binary_little_endian 1.0\ncomment Motes, time {}\nelement vertex {}\n",
                    simulation.time(), simulation.particle_count());
    const ShownColumns columns = exported_columns(simulation, ColumnInfo::Files::binary);
    const std::vector<std::string> labels = axis_labels(columns);
    for (const std::string& name : labels) {
        header += fmt::format("property {} {}\n", simulation.scene().keys().precision, name);
    }
    header += "property uint id\nproperty uint system\nproperty uint8 red\nproperty uint8 green\nproperty uint8 blue\n";
    // Some readers refuse a file with an edge element; others skip faces of two vertices.
    if (!springs.empty()) {
        header += with_edges
                      ? fmt::format("element edge {}\nproperty int vertex1\nproperty int vertex2\n", springs.size())
                      : fmt::format("element face {}\nproperty list uint8 int vertex_indices\n", springs.size());
    }
    file.write(header + "end_header\n");
    const std::size_t longest_row = labels.size() * sizeof(double) + 11;
    write_particles(file, ExportedFrame(simulation), columns, longest_row,
                    [](const auto& p, std::size_t i, char*& cursor) {
                        for (const auto* array : p.numbers) put_binary(cursor, array[i]);
                        put_binary(cursor, static_cast<std::uint32_t>(p.id[i]), p.system, p.color_bytes(i));
                    });
    std::string records(springs.size() * (with_edges ? 8 : 9), '\0');
    for (char* cursor = records.data(); const auto& ends : springs) {
        with_edges ? put_binary(cursor, ends) : put_binary(cursor, std::uint8_t{2}, ends);
    }
    file.write(records);
}

}  // namespace motes
