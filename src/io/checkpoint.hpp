#pragma once

#include "io/files.hpp"
#include "motes/checkpoint.hpp"
#include "motes/scene_file.hpp"

namespace motes {

inline constexpr std::string_view checkpoint_extension = ".motes";

/// The start of a checkpoint. The scene follows, then the run state, then the CRC-32 of all that came before it.
struct CheckpointHeader {
    /// As in PNG, a transfer that drops the eighth bit or changes line ends spoils it.
    static constexpr std::string_view our_magic = "\x89Motes\r\n";
    /// Raise it when the bytes of the scene or of the run state change, and keep reading the earlier ones.
    static constexpr std::uint64_t latest_version = 1;

    std::array<char, our_magic.size()> magic = {};
    std::uint64_t version = latest_version;
    std::uint64_t scene_bytes = 0;  ///< 0 for a run state alone.
    std::uint64_t state_bytes = 0;
    double time = 0;
    std::int64_t steps = 0;
};

void write_checkpoint(OutputFile& file, const Simulation& simulation);

/// By its extension, or by its first bytes if it is a regular file.
bool is_checkpoint(const std::filesystem::path& path);
/// These check the whole of it and read its scene. The particles are left for SavedRun::resume.
LoadedScene open_checkpoint(const std::filesystem::path& path);
LoadedScene open_checkpoint(std::string bytes, const std::filesystem::path& name);

}  // namespace motes
