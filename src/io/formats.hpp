#pragma once

#include <map>

#include "engine/engine.hpp"
#include "generators/appearance_table.hpp"
#include "io/files.hpp"
#include "motes/surroundings.hpp"
#include "particles/shown_columns.hpp"
#include "platform/parallel.hpp"

/// The particle formats, and what their writers share.
namespace motes {

void write_csv_header(OutputFile& file, const ShownColumns& columns, bool with_color);
void write_csv_rows(OutputFile& file, const Simulation& simulation, const ShownColumns& columns, bool with_color);
void write_ply(OutputFile& file, const Simulation& simulation, bool with_edges);
void write_vtu(OutputFile& file, const Simulation& simulation);

/// The columns of any of the systems that go to this kind of file.
ShownColumns exported_columns(const Simulation& simulation, ColumnInfo::Files kind);

/// A simulation's particles as files show them. What has to be measured is measured once, however many passes follow.
class ExportedFrame {
public:
    explicit ExportedFrame(const Simulation& simulation);

    /// Like Engine::for_each_piece().
    void for_each_piece(std::size_t system, const std::function<void(const ParticleView&)>& visit) const;

    const Simulation& simulation;

private:
    std::map<std::size_t, Surroundings> measured_;  ///< By system.
};

/// Some particles of one system, with what is worked out from them for export.
template <class T>
struct Exported {
    std::uint32_t system;
    double time;
    const AppearanceTable& appearances;
    std::vector<const T*> numbers;  ///< An array for each axis of the columns that were asked for.
    const std::uint64_t* id;
    const std::uint32_t* style;
    const double* birth;
    const T* lifespan;

    glm::vec3 color(std::size_t i) const {
        return appearances.color_of(style[i], static_cast<T>(std::max(time - birth[i], 0.0)), lifespan[i]);
    }
    std::array<std::uint8_t, 3> color_bytes(std::size_t i) const {
        const glm::vec<3, std::uint8_t> bytes(color(i) * 255.0F + 0.5F);
        return {bytes.r, bytes.g, bytes.b};
    }
};

/// Writes put(exported, index, cursor) for every particle in order; it moves the cursor by at most `most_bytes`.
/// Each thread fills a chunk and writes it when its turn comes, so memory does not grow with the number of particles.
template <class Put>
void write_particles(OutputFile& file, const ExportedFrame& frame, const ShownColumns& columns, std::size_t most_bytes,
                     const Put& put) {
    const Simulation& simulation = frame.simulation;
    const std::size_t chunk = (std::size_t{1} << 19U) / most_bytes;
    for (std::uint32_t system = 0; system < simulation.scene().systems.size(); ++system) {
        const AppearanceTable appearances(simulation.scene().systems[system]);
        const auto write = [&]<class T>(const Particles<T>& particles, double time) {
            thread_local Column<char> buffer;
            const auto fill = [&](std::size_t index) {
                const std::size_t first = index * chunk;
                const std::size_t count = std::min(chunk, particles.count - first);
                thread_local Column<T> scratch;
                const Exported<T> exported{system,
                                           time,
                                           appearances,
                                           arrays_of(columns, particles, time, first, count, scratch),
                                           &particles.id[first],
                                           &particles.style[first],
                                           &particles.birth[first],
                                           &particles.lifespan[first]};
                buffer.resize(chunk * most_bytes);
                char* cursor = buffer.data();
                for (std::size_t i = 0; i < count; ++i) put(exported, i, cursor);
                buffer.resize(cursor - buffer.data());
            };
            parallel_then_in_order((particles.count + chunk - 1) / chunk, simulation.options().threads, fill, [&] {
                file.write({buffer.data(), buffer.size()});
            });
        };
        frame.for_each_piece(system, [&](const ParticleView& piece) {
            piece.visit([&](const auto& particles) { write(particles, piece.time()); });
        });
    }
}

/// The bytes of each value, as this little-endian machine holds them.
template <class... Values>
void put_binary(char*& cursor, const Values&... values) {
    ((cursor = std::copy_n(reinterpret_cast<const char*>(&values), sizeof values, cursor)), ...);
}

/// Both ends of every spring, as indices among the particles of all systems.
std::vector<std::array<std::uint32_t, 2>> all_springs(const Simulation& simulation);

}  // namespace motes
