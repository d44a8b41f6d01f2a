#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/unfinished.hpp"

namespace motes {

using Paths = std::vector<std::filesystem::path>;

/// The whole file. Throws InputError if it cannot be read or is longer than `limit`.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// `stem` and `extension`, with a number between them if that name is taken.
std::filesystem::path unused_path(const std::filesystem::path& stem, std::string_view extension);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Whether it is "-" for standard output, a name of an open descriptor such as /dev/stdout, a device or a pipe.
bool is_stream(const std::filesystem::path& path);

/// Throws InputError if `output` is one of the `inputs` under any name.
void spare_inputs(const std::filesystem::path& output, const Paths& inputs);
/// The same, and throws RunError if it cannot be written: for use before a run. It changes nothing.
void check_output(const std::filesystem::path& output, const Paths& inputs);

/// Gets its name only from commit(), so a failure never leaves half a file in place of a whole one. A stream is written
/// directly. Errors are RunErrors.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes);
    void flush();
    void commit();
    /// Replaces nothing: if the name is taken, `suffix` and perhaps a number go before its extension. Returns the name.
    std::filesystem::path commit_beside(std::string_view suffix);
    /// For another process to write to.
    int descriptor() const { return fileno(file_); }

private:
    void open_draft();
    void discard();

    std::filesystem::path path_;
    std::filesystem::path draft_;  ///< The hidden name that it has before its own; empty for a stream.
    bool nameless_ = false;        ///< It takes even that name only in commit().
    std::FILE* file_ = nullptr;
    Unfinished unfinished_{[this] {
        discard();
        return "";
    }};
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Throws RunError, with the cause that errno names.
[[noreturn]] void fail_to_write(const std::filesystem::path& path);

}  // namespace motes
