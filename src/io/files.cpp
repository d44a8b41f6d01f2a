#include "io/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <memory>
#include <utility>

#include "io/text.hpp"
#include "motes/error.hpp"

namespace motes {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit) {
    const auto refuse = [&](const std::string& cause) {
        return InputError(fmt::format("{}: {}", path.string(), cause));
    };
    const auto too_long = [&] {
        return refuse(fmt::format("the file is larger than the limit of {} MiB", limit >> 20U));
    };
    std::error_code no_size;
    const std::size_t size = fs::file_size(path, no_size);
    if (!no_size && size > limit) throw too_long();
    const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "rbe"));
    if (!file) throw refuse(std::strerror(errno));
    std::string bytes;
    for (std::size_t chunk = no_size ? 65536 : size + 1; std::feof(file.get()) == 0; chunk = 65536) {
        const std::size_t had = bytes.size();
        bytes.resize(had + chunk);
        bytes.resize(had + std::fread(&bytes[had], 1, chunk, file.get()));
        if (std::ferror(file.get()) != 0) throw refuse(std::strerror(errno));
        if (bytes.size() > limit) throw too_long();
    }
    return bytes;
}

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path_, ignored);
    if (path_ == "-") {
        file_ = fdopen(dup(STDOUT_FILENO), "wb");
    } else if (fs::exists(status) && !fs::is_regular_file(status)) {
        file_ = std::fopen(path_.c_str(), "wbe");
    } else {
        if (fs::exists(status) && access(path_.c_str(), W_OK) != 0) fail();
        if (fs::exists(status) && fs::is_symlink(path_, ignored)) path_ = fs::canonical(path_);
        temporary_ = path_.parent_path() / fmt::format(".motes-{}-{}.part", getpid(), fmt::ptr(this));
        file_ = std::fopen(temporary_.c_str(), "wbe");
        if (file_ != nullptr && fs::exists(status)) fs::permissions(temporary_, status.permissions(), ignored);
    }
    if (file_ == nullptr) fail();
}

OutputFile::~OutputFile() {
    if (file_ != nullptr) std::fclose(file_);
    if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::fail() const {
    throw RunError(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
}

void OutputFile::write(std::string_view bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void OutputFile::commit() {
    if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
    if (!temporary_.empty() && std::rename(temporary_.c_str(), path_.c_str()) != 0) fail();
    temporary_.clear();
}

void write_file(const fs::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

}  // namespace motes
