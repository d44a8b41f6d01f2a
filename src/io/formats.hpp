#pragma once

#include "contact/packing.hpp"
#include "engine/engine.hpp"
#include "io/files.hpp"
#include "motes/simulation.hpp"
#include "platform/parallel.hpp"

/// The particle formats, and what their writers share.
namespace motes {

void write_csv_header(OutputFile& file, bool with_color);
void write_csv_rows(OutputFile& file, const Simulation& simulation, bool with_color);
void write_ply(OutputFile& file, const Simulation& simulation, bool with_edges);
void write_vtu(OutputFile& file, const Simulation& simulation);

/// The particles of one system, with what is worked out from them for export.
template <class T>
struct Exported {
    Exported(const Particles<T>& p, std::uint32_t index, double now, std::span<const Appearance> looks)
        : position(p.position.data()),
          velocity(p.velocity.data()),
          mass(p.mass.data()),
          size(p.size.data()),
          lifespan(p.lifespan.data()),
          birth(p.birth.data()),
          id(p.id.data()),
          style(p.style.data()),
          system(index),
          time(now),
          appearances(looks) {}

    Vectors<const T> position, velocity;
    const T *mass, *size, *lifespan;
    const double* birth;
    const std::uint64_t* id;
    const std::uint32_t* style;
    std::uint32_t system;
    double time;
    std::span<const Appearance> appearances;

    T age(std::size_t i) const { return static_cast<T>(std::max(time - birth[i], 0.0)); }
    glm::vec3 color(std::size_t i) const {
        return appearances[generator_of(style[i])].color_of(style[i], age(i), lifespan[i]);
    }
    std::array<std::uint8_t, 3> color_bytes(std::size_t i) const {
        const glm::vec<3, std::uint8_t> bytes(color(i) * 255.0F + 0.5F);
        return {bytes.r, bytes.g, bytes.b};
    }
};

/// Writes put(exported, index, cursor) for every particle in order; it moves the cursor by at most `most_bytes`.
/// Each thread fills a chunk and writes it when its turn comes, so memory does not grow with the number of particles.
template <class Put>
void write_particles(OutputFile& file, const Simulation& simulation, std::size_t most_bytes, const Put& put) {
    const std::size_t chunk = (std::size_t{1} << 19U) / most_bytes;
    for (std::uint32_t system = 0; system < simulation.scene().systems.size(); ++system) {
        const auto& generators = simulation.scene().systems[system].generators;
        const auto write = [&]<class T>(const Particles<T>& particles, double time) {
            const std::vector<Appearance> appearances(generators.begin(), generators.end());
            thread_local Column<char> buffer;
            const auto fill = [&](std::size_t index) {
                const Exported<T> exported(particles, system, time, appearances);
                const std::size_t end = std::min((index + 1) * chunk, particles.count);
                buffer.resize(chunk * most_bytes);
                char* cursor = buffer.data();
                for (std::size_t i = index * chunk; i < end; ++i) put(exported, i, cursor);
                buffer.resize(cursor - buffer.data());
            };
            parallel_then_in_order((particles.count + chunk - 1) / chunk, simulation.options().threads, fill, [&] {
                file.write({buffer.data(), buffer.size()});
            });
        };
        simulation.engine(system).for_each_piece([&](const ParticleView& piece) {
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
