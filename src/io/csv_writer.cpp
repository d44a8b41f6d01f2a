#include <fmt/compile.h>
#include <fmt/ranges.h>

#include "io/formats.hpp"

namespace motes {

void write_csv_header(OutputFile& file, const ShownColumns& columns, bool with_color) {
    file.write(fmt::format("time,system,id,{}{}\n", fmt::join(axis_labels(columns), ","), with_color ? ",r,g,b" : ""));
}

void write_csv_rows(OutputFile& file, const Simulation& simulation, const ShownColumns& columns, bool with_color) {
    constexpr std::size_t longest_cell = 25;
    const std::size_t longest_row = longest_cell * (axis_labels(columns).size() + 6);
    const std::string time = fmt::to_string(simulation.time());
    write_particles(file, ExportedFrame(simulation), columns, longest_row,
                    [&](const auto& p, std::size_t i, char*& cursor) {
                        cursor = fmt::format_to(cursor, FMT_COMPILE("{},{},{}"), time, p.system, p.id[i]);
                        // fmt writes the fewest digits that read back exactly.
                        for (const auto* array : p.numbers)
                            cursor = fmt::format_to(cursor, FMT_COMPILE(",{}"), array[i]);
                        if (with_color) {
                            const glm::vec3 color = p.color(i);
                            cursor = fmt::format_to(cursor, FMT_COMPILE(",{},{},{}"), color.r, color.g, color.b);
                        }
                        *cursor++ = '\n';
                    });
}

}  // namespace motes
