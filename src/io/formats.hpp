#pragma once

#include "core/packing.hpp"
#include "core/parallel.hpp"
#include "io/files.hpp"
#include "motes/simulation.hpp"

/// The particle formats, and what their writers share.
namespace motes {

void write_csv_header(OutputFile& file, bool with_color);
void write_csv_rows(OutputFile& file, const Simulation& simulation, bool with_color);
void write_ply(OutputFile& file, const Simulation& simulation, bool with_edges);
void write_vtu(OutputFile& file, const Simulation& simulation);

/// The particles of one system, with what is worked out from them for export.
template <class T>
struct Exported {
    const Particles<T>& particles;
    std::uint32_t system;
    double time;
    std::vector<Appearance> appearances;

    T age(std::size_t i) const { return static_cast<T>(std::max(time - particles.birth[i], 0.0)); }
    glm::vec3 color(std::size_t i) const {
        return appearances[generator_of(particles.style[i])].color_of(particles.style[i], age(i),
                                                                      particles.lifespan[i]);
    }
    std::array<std::uint8_t, 3> color_bytes(std::size_t i) const {
        const glm::vec<3, std::uint8_t> bytes(color(i) * 255.0F + 0.5F);
        return {bytes.r, bytes.g, bytes.b};
    }
};

/// Writes put(exported, index, cursor) for every particle in order; it moves the cursor by at most `most_bytes`.
/// Threads fill a few chunks at a time, so memory does not grow with the number of particles.
template <class Put>
void write_particles(OutputFile& file, const Simulation& simulation, std::size_t most_bytes, const Put& put) {
    const std::size_t chunk = (std::size_t{1} << 18U) / most_bytes;
    const int threads = simulation.options().threads;
    std::vector<Column<char>> buffers(threads);
    for (std::uint32_t system = 0; system < simulation.scene().systems.size(); ++system) {
        const ParticleView view = simulation.particles(system);
        const auto& generators = simulation.scene().systems[system].generators;
        view.visit([&]<class T>(const Particles<T>& particles) {
            const Exported<T> exported{particles, system, view.time(), {generators.begin(), generators.end()}};
            for (std::size_t start = 0; start < particles.count; start += chunk * threads) {
                const std::size_t length = std::min(chunk * threads, particles.count - start);
                parallel_chunks(length, chunk, threads, [&](std::size_t first, std::size_t count) {
                    Column<char>& buffer = buffers[first / chunk];
                    buffer.resize(count * most_bytes);
                    char* cursor = buffer.data();
                    for (std::size_t i = start + first; i < start + first + count; ++i) put(exported, i, cursor);
                    buffer.resize(cursor - buffer.data());
                });
                for (std::size_t i = 0; i * chunk < length; ++i) file.write({buffers[i].data(), buffers[i].size()});
            }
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
