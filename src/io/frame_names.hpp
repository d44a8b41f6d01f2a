#pragma once

#include <filesystem>

namespace motes {

/// Whether the file's name holds `%d`, `%04d` or `####`.
bool is_numbered(const std::filesystem::path& pattern);

/// The names of the files of an output that has one for each frame.
class FrameNames {
public:
    /// A `sequence` is numbered, with `_0000` added if the name has no place for that. Throws RunError now if nothing
    /// can be written there, instead of after the run.
    FrameNames(std::filesystem::path pattern, bool sequence);

    bool is_sequence() const { return sequence_; }
    std::filesystem::path next();

private:
    std::filesystem::path pattern_;
    bool sequence_;
    std::size_t count_ = 0;
};

}  // namespace motes
