#pragma once

#include <optional>

#include "io/files.hpp"

namespace motes {

/// Whether the file's name holds `%04d`, `####`, or `%d` that does not start a word.
bool is_numbered(const std::filesystem::path& pattern);

/// An output that has a file for each frame. The first frame of a sequence replaces all those of an earlier run.
class FrameFiles {
public:
    /// Files that the caller numbers are no sequence of one run: they join those that are there.
    enum class Numbers { from_zero, given };

    /// A `sequence` is numbered, with `_0000` added if the name has no place for that. Throws now, instead of after the
    /// run, if it cannot be written or would replace one of the `inputs`.
    FrameFiles(std::filesystem::path pattern, bool sequence, const Paths& inputs, Numbers numbers = Numbers::from_zero);

    bool is_sequence() const { return sequence_; }
    /// Returns the name of the file that `write` filled.
    std::filesystem::path add(const std::function<void(OutputFile&)>& write, std::optional<std::size_t> number = {});
    /// The names so far, in words.
    std::string what_is_kept() const;

private:
    std::filesystem::path name_of(std::size_t frame) const;
    std::size_t count_earlier_frames(const Paths& inputs) const;

    std::filesystem::path pattern_;
    bool sequence_;
    std::string prefix_;  ///< What comes before the number, in a file's name.
    std::string suffix_;
    std::size_t digits_ = 4;
    std::size_t earlier_ = 0;  ///< Frames of an earlier run that are still there.
    std::size_t count_ = 0;
    std::filesystem::path first_;
    std::filesystem::path last_;
    Unfinished unfinished_{[this] { return what_is_kept(); }};
};

}  // namespace motes
