#include "io/csv_cells.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "io/text.hpp"

namespace motes {
namespace {

constexpr std::size_t longest_number = 400;

/// Of the quote that closes the one at `open`. A doubled quote is part of the text.
std::size_t closing_quote(std::string_view line, std::size_t open) {
    std::size_t at = line.find('"', open + 1);
    while (at != line.npos && line.substr(at, 2) == "\"\"") at = line.find('"', at + 2);
    return at;
}

/// With the typographer's minus and spaces as ASCII.
std::string plain(std::string_view cell) {
    std::string text = replaced_in(lower_case(cell), "\xE2\x88\x92", "-");
    for (const char* space : {"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x89"})
        text = replaced_in(std::move(text), space, " ");
    return std::string(trimmed(text));
}

/// Takes the marks out of 1,234,567.8 and its like, if they stand where thousands do.
void ungroup(std::string& text, char decimal_mark) {
    const std::size_t first = text.find_first_not_of("+-");
    const std::size_t mark = text.find_first_of(decimal_mark == '.' ? ", '" : ". '");
    const std::size_t end = std::min(text.find(decimal_mark), text.size());
    if (mark >= end || mark == first || mark - first > 3 || text[first] == '0' || (end - mark) % 4 != 0) return;
    for (std::size_t at = mark; at < end; at += 4) {
        if (text[at] != text[mark] || !is_digits(std::string_view(text).substr(at + 1, 3))) return;
    }
    for (std::size_t at = end; at > mark; at -= 4) text.erase(at - 4, 1);
}

std::optional<double> ungrouped_number(std::string_view cell, char decimal_mark) {
    if (decimal_mark == '.') return parse_number(cell);
    std::array<char, longest_number> text;
    if (cell.size() > text.size() || cell.find('.') != cell.npos) return {};
    std::ranges::replace_copy(cell, text.begin(), ',', '.');
    return parse_number({text.data(), cell.size()});
}

}  // namespace

bool split(std::string_view line, char separator, Cells& cells) {
    cells.clear();
    const bool by_blanks = separator == ' ';
    const char gap = separator == single_space ? ' ' : separator;
    const bool has_quotes = line.find('"') != line.npos;
    const bool has_tabs = by_blanks && line.find('\t') != line.npos;
    for (std::size_t start = 0, end = 0; start <= line.size(); start = end + 1) {
        end = start;
        const std::size_t open = !has_quotes ? line.npos : gap == ' ' ? start : line.find_first_not_of(' ', start);
        if (open < line.size() && line[open] == '"') {
            end = closing_quote(line, open);
            if (end == line.npos) return false;
            // A stray quote must not swallow the rows down to the next.
            const bool ends_cell = end + 1 == line.size() || line[end + 1] == gap;
            if (!ends_cell && line.find_first_of("\r\n", open) < end) return false;
        }
        end = std::min(has_tabs ? line.find_first_of(" \t", end) : line.find(gap, end), line.size());
        if (!by_blanks || end > start) cells.push_back(trimmed(line.substr(start, end - start)));
    }
    return true;
}

Cells cells_of(std::string_view line, char separator) {
    Cells cells;
    split(line, separator, cells);
    return cells;
}

bool is_missing(std::string_view cell) {
    const bool is_error = cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?') || cell.ends_with('#'));
    return cell.empty() || is_error || is_among(lower_case(cell), "nan na n/a n.a. #n/a #nv <na> null none - -- ?");
}

std::optional<double> number_in(std::string_view cell, char decimal_mark) {
    if (const auto number = ungrouped_number(cell, decimal_mark)) return number;
    if (cell.size() > longest_number) return {};
    std::string text = plain(cell);
    if (is_missing(text)) return std::nan("");
    ungroup(text, decimal_mark);
    std::ranges::replace(text, 'd', 'e');  // Fortran's exponent
    return ungrouped_number(text, decimal_mark);
}

char decimal_mark_of(std::string_view cell) {
    if (cell.find_first_of(".,") == cell.npos || is_missing(cell)) return 0;
    const bool point = number_in(cell, '.').has_value();
    const bool comma = number_in(cell, ',').has_value();
    return point && comma ? '?' : point ? '.' : comma ? ',' : '\0';
}

bool is_number(std::string_view cell) { return !is_missing(cell) && (number_in(cell, '.') || number_in(cell, ',')); }

bool is_digits(std::string_view cell) { return !cell.empty() && cell.find_first_not_of("0123456789") == cell.npos; }

std::size_t count_numbers(std::string_view line) {
    return std::ranges::count_if(words_of(line, separators), [](auto word) { return is_number(trimmed(word)); });
}

std::optional<std::array<double, 3>> color_in(std::string_view cell) {
    static const std::map<std::string, std::string_view> named{
        {"black", "#000000"},  {"white", "#ffffff"},  {"gray", "#808080"},   {"grey", "#808080"},
        {"silver", "#c0c0c0"}, {"red", "#ff0000"},    {"green", "#008000"},  {"lime", "#00ff00"},
        {"blue", "#0000ff"},   {"yellow", "#ffff00"}, {"cyan", "#00ffff"},   {"magenta", "#ff00ff"},
        {"orange", "#ffa500"}, {"gold", "#ffd700"},   {"purple", "#800080"}, {"violet", "#ee82ee"},
        {"pink", "#ffc0cb"},   {"brown", "#a52a2a"},  {"navy", "#000080"},   {"teal", "#008080"}};
    if (!cell.starts_with('#')) {
        if (const auto found = named.find(lower_case(cell)); found != named.end()) cell = found->second;
    }
    const std::size_t prefix = cell.starts_with('#') ? 1 : cell.starts_with("0x") ? 2 : 0;
    cell.remove_prefix(prefix);
    const bool is_short = prefix == 1 && cell.size() == 3;
    const bool has_alpha = prefix == 1 && cell.size() == 8;
    unsigned bits = 0;
    if ((cell.size() != 6 && !is_short && !has_alpha) ||
        std::from_chars(cell.data(), cell.data() + cell.size(), bits, 16).ptr != cell.data() + cell.size())
        return {};
    if (has_alpha) bits >>= 8U;
    const unsigned width = is_short ? 4 : 8;
    const unsigned full = (1U << width) - 1;
    const auto channel = [&](unsigned place) { return static_cast<double>(bits >> (place * width) & full) / full; };
    return std::array{channel(2), channel(1), channel(0)};
}

}  // namespace motes
