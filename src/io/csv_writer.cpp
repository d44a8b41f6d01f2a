#include <fmt/compile.h>

#include "io/formats.hpp"

namespace motes {

void write_csv_header(OutputFile& file, bool with_color) {
    file.write("time,system,id,x,y,z,vx,vy,vz,mass,age");
    file.write(with_color ? ",r,g,b\n" : "\n");
}

void write_csv_rows(OutputFile& file, const Simulation& simulation, bool with_color) {
    constexpr std::size_t longest_row = 340;
    const std::string time = fmt::to_string(simulation.time());
    write_particles(file, simulation, longest_row, [&](const auto& p, std::size_t i, char*& cursor) {
        // fmt writes the fewest digits that read back exactly.
        cursor = fmt::format_to(cursor, FMT_COMPILE("{},{},{},{},{},{},{},{},{},{},{}"), time, p.system, p.id[i],
                                p.position.x[i], p.position.y[i], p.position.z[i], p.velocity.x[i], p.velocity.y[i],
                                p.velocity.z[i], p.mass[i], p.age(i));
        if (with_color) {
            const glm::vec3 color = p.color(i);
            cursor = fmt::format_to(cursor, FMT_COMPILE(",{},{},{}"), color.r, color.g, color.b);
        }
        *cursor++ = '\n';
    });
}

}  // namespace motes
