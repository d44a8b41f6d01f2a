#pragma once

#include <zlib.h>

#include <cstring>

#include "io/checkpoint.hpp"

/// For tests that forge checkpoints.
namespace motes {

/// With the state's length and the checksum made to fit, so that a reader gets as far as the contents.
inline std::string resealed(std::string bytes) {
    CheckpointHeader header;
    if (bytes.size() < sizeof header + sizeof(std::uint32_t)) return bytes;
    const std::size_t summed = bytes.size() - sizeof(std::uint32_t);
    std::memcpy(&header, bytes.data(), sizeof header);
    header.state_bytes = summed - sizeof header - header.scene_bytes;
    std::memcpy(bytes.data(), &header, sizeof header);
    const auto checksum = static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<Bytef*>(bytes.data()), summed));
    std::memcpy(&bytes[summed], &checksum, sizeof checksum);
    return bytes;
}

/// A valid scene may ask for any amount of work.
inline bool is_quick_to_step(const Simulation& simulation) {
    for (std::size_t i = 0; const System& system : simulation.scene().systems) {
        if (simulation.substeps(i++) > 100 || system.integrator.method != Integrator::Method::fixed_step) return false;
        for (const Generator& generator : system.generators) {
            if (generator.follows_course() || generator.rate() * simulation.dt() > 1000) return false;
        }
    }
    return true;
}

}  // namespace motes
