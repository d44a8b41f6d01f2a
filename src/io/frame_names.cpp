#include "io/frame_names.hpp"

#include <fmt/format.h>

#include <regex>

#include "io/files.hpp"

namespace motes {
namespace {

namespace fs = std::filesystem;

std::smatch find_number_field(const std::string& name) {
    static const std::regex field("%(0[1-9])?d|#{2,9}");
    std::smatch match;
    std::regex_search(name, match, field);
    return match;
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

}  // namespace

bool is_numbered(const fs::path& pattern) {
    const std::string name = pattern.filename();
    return !find_number_field(name).empty();
}

FrameNames::FrameNames(fs::path pattern, bool sequence)
    : pattern_(std::move(pattern)), sequence_(sequence || is_numbered(pattern_)) {
    const OutputFile trial(pattern_);
}

fs::path FrameNames::next() { return sequence_ ? numbered_path(pattern_, count_++) : pattern_; }

}  // namespace motes
