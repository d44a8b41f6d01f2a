#include "io/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <memory>
#include <regex>

#include "motes/error.hpp"

namespace motes {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
};

std::smatch find_number_field(const std::string& name) {
    static const std::regex field("%(0[1-9])?d|#{2,9}");
    std::smatch match;
    std::regex_search(name, match, field);
    return match;
}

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

std::string_view as_text(std::string_view bytes, const fs::path& path) {
    if (bytes.find('\0') != std::string_view::npos) {
        throw InputError(fmt::format("{}:1: this is not UTF-8 text; if it is UTF-16, save it as UTF-8", path.string()));
    }
    return bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return lower;
}

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

std::optional<double> parse_number(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc() || end != word.data() + word.size()) return {};
    return value;
}

bool is_numbered(const fs::path& pattern) {
    const std::string name = pattern.filename();
    return !find_number_field(name).empty();
}

fs::path numbered_path(const fs::path& pattern, std::size_t index) {
    const std::string name = pattern.filename();
    const std::smatch field = find_number_field(name);
    if (field.empty())
        return pattern.parent_path() /
               fmt::format("{}_{:04}{}", pattern.stem().string(), index, pattern.extension().string());
    const auto width = field.str()[0] == '#' ? field.length() : field[1].matched ? std::stoi(field[1]) : 1;
    return pattern.parent_path() / fmt::format("{}{:0{}}{}", field.prefix().str(), index, width, field.suffix().str());
}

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
