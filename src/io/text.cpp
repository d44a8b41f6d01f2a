#include "io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "motes/error.hpp"

namespace motes {

std::string_view as_text(std::string_view bytes, const std::filesystem::path& path) {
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

std::optional<double> parse_number(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    double value = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (error != std::errc() || end != word.data() + word.size()) return {};
    return value;
}

std::string_view take_line(std::string_view& text) {
    // A piece at a time, because a file may have none of one ending.
    constexpr std::size_t piece_size = 512;
    std::size_t end = 0;
    for (std::size_t length = piece_size; length == piece_size; end += length) {
        const std::string_view piece = text.substr(end, piece_size);
        const std::string_view before_feed = piece.substr(0, piece.find('\n'));
        length = std::min(before_feed.size(), before_feed.find('\r'));
    }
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

std::string replaced_in(std::string text, std::string_view from, std::string_view to) {
    std::string result;
    std::size_t start = 0;
    for (std::size_t at = 0; (at = text.find(from, start)) != std::string::npos; start = at + from.size())
        result.append(text, start, at - start).append(to);
    return start == 0 ? text : result.append(text, start);
}

std::vector<std::string_view> words_of(std::string_view text, std::string_view gaps) {
    std::vector<std::string_view> words;
    for (std::size_t at = 0; (at = text.find_first_not_of(gaps, at)) != text.npos; at += words.back().size())
        words.push_back(text.substr(at, text.find_first_of(gaps, at) - at));
    return words;
}

bool is_among(std::string_view word, std::string_view words) {
    for (std::size_t at = 0; !word.empty() && (at = words.find(word, at)) != words.npos; ++at) {
        const std::size_t end = at + word.size();
        if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
    }
    return false;
}

std::string in_message(std::string_view text) {
    const std::string escaped = fmt::format("{:?}", text.substr(0, 40));
    return "'" + escaped.substr(1, escaped.size() - 2) + "'";
}

}  // namespace motes
