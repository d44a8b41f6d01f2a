#include "platform/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <memory>
#include <optional>
#include <utility>

#include "motes/error.hpp"

namespace motes {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

/// Where a write to `path` lands, whether or not a file is there yet.
struct Destination {
    fs::path path;
    std::optional<int> descriptor;  ///< Opening one of these anew would lose its place, and empty a log.
    fs::file_status status;

    explicit Destination(fs::path given) : path(std::move(given)) {
        constexpr int most_links = 40;
        std::error_code ignored;
        if (path == "-") descriptor = STDOUT_FILENO;
        for (int links = 0; !descriptor && links < most_links && fs::is_symlink(path, ignored); ++links) {
            if (fs::equivalent(path.parent_path(), "/proc/self/fd", ignored)) {
                descriptor = std::stoi(path.filename());
            } else {
                path = path.parent_path() / fs::read_symlink(path);
            }
        }
        status = fs::status(path, ignored);
    }

    bool is_stream() const { return descriptor || fs::is_other(status); }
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

fs::path unused_path(const fs::path& stem, std::string_view extension) {
    std::error_code ignored;
    for (int number = 1;; ++number) {
        fs::path path = fmt::format("{}{}{}", stem.string(), number > 1 ? fmt::format("-{}", number) : "", extension);
        if (!fs::exists(fs::symlink_status(path, ignored))) return path;
    }
}

bool is_stream(const fs::path& path) { return Destination(path).is_stream(); }

bool is_writable(const fs::path& path) { return access(path.c_str(), W_OK) == 0; }

void fail_to_write(const fs::path& path) {
    throw RunError(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
}

OutputFile::OutputFile(fs::path path) : path_(std::move(path)) {
    const Destination destination(path_);
    if (destination.descriptor) {
        file_ = fdopen(fcntl(*destination.descriptor, F_DUPFD_CLOEXEC, 0), "wb");
    } else if (destination.is_stream() || fs::is_directory(destination.status)) {
        file_ = std::fopen(path_.c_str(), "wbe");
    } else if (is_writable(path_) || errno == ENOENT) {
        path_ = destination.path;
        open_draft();
        if (file_ != nullptr && fs::exists(destination.status))
            fchmod(descriptor(), static_cast<mode_t>(destination.status.permissions()));
    }
    if (file_ == nullptr) fail_to_write(path_);
}

/// A file with no name goes with the process, however that ends. NFS and FAT have no such files.
void OutputFile::open_draft() {
    static const bool can_be_named_later = access("/proc/self/fd", F_OK) == 0;
    const auto held = Unfinished::hold();
    const fs::path folder = path_.has_parent_path() ? path_.parent_path() : ".";
    draft_ = folder / fmt::format(".motes-{}-{}.part", getpid(), fmt::ptr(this));
    const int number = can_be_named_later ? open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666) : -1;
    nameless_ = number >= 0;
    file_ = nameless_ ? fdopen(number, "wb") : std::fopen(draft_.c_str(), "wbe");
}

OutputFile::~OutputFile() {
    if (file_ != nullptr) std::fclose(file_);
    discard();
}

void OutputFile::discard() {
    const auto held = Unfinished::hold();
    if (!draft_.empty()) unlink(std::exchange(draft_, {}).c_str());
}

void OutputFile::write(std::string_view bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail_to_write(path_);
}

void OutputFile::flush() {
    if (std::fflush(file_) != 0) fail_to_write(path_);
}

void OutputFile::commit() {
    flush();
    const auto held = Unfinished::hold();
    const std::string opened = fmt::format("/proc/self/fd/{}", descriptor());
    const bool named = !nameless_ || linkat(AT_FDCWD, opened.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) == 0;
    if (!named || std::fclose(std::exchange(file_, nullptr)) != 0) fail_to_write(path_);
    if (!draft_.empty() && std::rename(draft_.c_str(), path_.c_str()) != 0) fail_to_write(path_);
    draft_.clear();
}

fs::path OutputFile::commit_beside(std::string_view suffix) {
    if (!draft_.empty() && fs::exists(fs::symlink_status(path_)))
        path_ = unused_path(fs::path(path_).replace_extension() += suffix, path_.extension().string());
    commit();
    return path_;
}

void write_file(const fs::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

}  // namespace motes
