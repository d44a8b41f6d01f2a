#include "io/frame_files.hpp"

#include <fmt/format.h>

#include <charconv>
#include <fstream>
#include <regex>
#include <set>

#include "motes/error.hpp"

namespace motes {
namespace {

namespace fs = std::filesystem;

std::smatch find_number_field(const std::string& name) {
    static const std::regex field("%(0[1-9])d|%d(?=[-._ ])|#{2,9}");
    std::smatch match;
    std::regex_search(name, match, field);
    return match;
}

/// Each of our formats names Motes in its first lines.
bool is_ours(const fs::path& path) {
    std::string start(64, '\0');
    if (fs::is_regular_file(path)) std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start.find("Motes") != std::string::npos;
}

}  // namespace

bool is_numbered(const fs::path& pattern) {
    const std::string name = pattern.filename();
    return !find_number_field(name).empty();
}

FrameFiles::FrameFiles(fs::path pattern, bool sequence, const Paths& inputs, Numbers numbers)
    : pattern_(std::move(pattern)),
      sequence_(sequence || is_numbered(pattern_)),
      prefix_(pattern_.stem().string() + "_"),
      suffix_(pattern_.extension()) {
    const std::string name = pattern_.filename();
    if (const std::smatch field = find_number_field(name); !field.empty()) {
        prefix_ = field.prefix();
        suffix_ = field.suffix();
        digits_ = field.str()[0] == '#' ? field.length() : field[1].matched ? std::stoi(field[1]) : 1;
    }
    check_output(name_of(0), inputs);
    if (sequence_ && numbers == Numbers::from_zero) earlier_ = count_earlier_frames(inputs);
}

fs::path FrameFiles::name_of(std::size_t frame) const {
    return sequence_ ? pattern_.parent_path() / fmt::format("{}{:0{}}{}", prefix_, frame, digits_, suffix_) : pattern_;
}

/// A run numbers its frames from 0 with no gap, and marks them. Any other file that fits the pattern could be the
/// user's own, such as 2024.png under %d.png, so it can be neither removed nor left among the new frames.
std::size_t FrameFiles::count_earlier_frames(const Paths& inputs) const {
    std::set<std::size_t> frames;
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(fs::absolute(pattern_).parent_path(), unreadable)) {
        const std::string name = entry.path().filename();
        if (!name.starts_with(prefix_) || name.size() <= prefix_.size() + suffix_.size()) continue;
        std::size_t frame = 0;
        std::from_chars(&name[prefix_.size()], &name[name.size() - suffix_.size()], frame);
        if (name_of(frame).filename() == name && !is_stream(entry)) frames.insert(frame);
    }
    for (const std::size_t frame : frames) spare_inputs(name_of(frame), inputs);
    for (std::size_t expected = 0; const std::size_t frame : frames) {
        if (frame != expected++ || !is_ours(name_of(frame))) {
            throw InputError(
                fmt::format("{} would be taken for a frame of {}, but is not of a sequence that Motes wrote; move it, "
                            "or choose another name",
                            name_of(frame).string(), pattern_.string()));
        }
        if (!is_writable(name_of(frame))) fail_to_write(name_of(frame));
    }
    return frames.size();
}

fs::path FrameFiles::add(const std::function<void(OutputFile&)>& write, std::optional<std::size_t> number) {
    fs::path path = name_of(number.value_or(count_));
    OutputFile file(path);
    write(file);
    file.flush();
    const auto held = Unfinished::hold();
    // From the last, so that what a crash leaves is still a sequence from 0.
    for (; earlier_ > 1; --earlier_) fs::remove(name_of(earlier_ - 1));
    file.commit();
    if (count_++ == 0) first_ = path;
    last_ = path;
    return path;
}

std::string FrameFiles::what_is_kept() const {
    return first_.string() + (count_ > 1 ? " to " + last_.filename().string() : "");
}

}  // namespace motes
