#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

#include "platform/unfinished.hpp"

namespace motes {

/// By which a process opens its own standard output.
inline constexpr std::string_view standard_output_path = "/dev/stdout";

/// The whole file. Throws InputError if it cannot be read or is longer than `limit`.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// `stem` and `extension`, with a number between them if that name is taken.
std::filesystem::path unused_path(const std::filesystem::path& stem, std::string_view extension);

/// Whether it is "-" for standard output, a name of an open descriptor such as /dev/stdout, a device or a pipe.
bool is_stream(const std::filesystem::path& path);

/// If not, errno names the cause.
bool is_writable(const std::filesystem::path& path);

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
