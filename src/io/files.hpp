#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace motes {

/// The whole file. Throws InputError if it cannot be read or is longer than `limit`.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Written under another name and renamed by commit(), so a failure never leaves half a file in place of a whole one.
/// "-" is standard output, and a device or pipe is written directly. Errors are RunErrors.
class OutputFile {
public:
    explicit OutputFile(std::filesystem::path path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::string_view bytes);
    void commit();
    /// For another process to write to.
    const std::filesystem::path& working_path() const { return temporary_.empty() ? path_ : temporary_; }

private:
    [[noreturn]] void fail() const;

    std::filesystem::path path_;
    std::filesystem::path temporary_;
    std::FILE* file_ = nullptr;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace motes
