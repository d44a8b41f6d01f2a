#include "io/point_table.hpp"

#include <algorithm>
#include <map>

#include "io/files.hpp"

namespace motes {

std::optional<PointTable::Field> PointTable::field_named(std::string_view name) {
    static const std::map<std::string, Field> fields{
        {"x", x},       {"y", y},   {"z", z},     {"vx", vx},  {"vy", vy},   {"vz", vz},       {"mass", mass},
        {"time", time}, {"r", red}, {"g", green}, {"b", blue}, {"red", red}, {"green", green}, {"blue", blue}};
    const auto found = fields.find(lower_case(trimmed(name.substr(0, name.find_first_of("([")))));
    return found == fields.end() ? std::nullopt : std::optional(found->second);
}

std::string_view take_line(std::string_view& text) {
    const std::size_t end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
    return line;
}

std::string_view trimmed(std::string_view text) {
    const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '"'; };
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

}  // namespace motes
