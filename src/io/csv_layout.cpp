#include "io/csv_layout.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/files.hpp"
#include "io/text.hpp"

namespace motes {
namespace {

constexpr std::size_t most_titles = 1000;
constexpr std::size_t longest_header = 1 << 16;

/// The length of the sign that starts a comment, or 0.
std::size_t comment_sign(std::string_view line) {
    line = trimmed(line);
    return line.starts_with("//") ? 2 : line.starts_with('#') || line.starts_with('%') ? 1 : 0;
}

/// A unit in brackets stays with the name before it.
Texts names_in(std::string_view line, char separator) {
    if (const std::size_t sign = comment_sign(line); sign > 0) {
        line.remove_prefix(line.find_first_of("#%/") + sign);
        // As in "# columns: x y z".
        if (const std::size_t colon = line.find(": "); colon < line.find_first_of("\t;,"))
            line.remove_prefix(colon + 2);
    }
    const std::string plain = replaced_in(std::string(line), "\xC2\xA0", " ");
    Texts names;
    bool in_brackets = false;
    for (const std::string_view cell : cells_of(plain, separator)) {
        if (separator == ' ' && !names.empty() && (in_brackets || cell.find_first_of("([") == 0)) {
            names.back().append(" ").append(cell);
        } else {
            names.emplace_back(cell);
        }
        if (const std::size_t last = cell.find_last_of("([])"); last != cell.npos)
            in_brackets = cell[last] == '(' || cell[last] == '[';
    }
    return names;
}

/// More names of fields, and then fewer other words, make a likelier header.
std::pair<std::ptrdiff_t, std::ptrdiff_t> likelihood(const Texts& names) {
    const auto known =
        std::ranges::count_if(meanings_of(names), [](const Meaning& m) { return m.field < Meaning::label; });
    return {known, known - std::ssize(names)};
}

bool is_mostly_numbers(std::string_view line) {
    const std::size_t numbers = count_numbers(line);
    return numbers >= 2 && 2 * numbers > words_of(line, separators).size();
}

bool is_text(std::string_view cell) { return !is_missing(cell) && !is_number(cell); }

template <class Row>
std::size_t filled_width(const Row& row) {
    return row.rend() - std::find_if(row.rbegin(), row.rend(), [](const auto& cell) { return !cell.empty(); });
}

/// The one that gives a cell for each name, and then no text or else the most numbers.
char separator_of(std::string_view row, const Texts& names) {
    return std::ranges::max(separators, {}, [&](char separator) {
        const Cells cells = cells_of(row, separator);
        const bool fits = filled_width(cells) <= names.size() && cells.size() >= filled_width(names);
        const auto numbers = std::ranges::count_if(cells, is_number);
        const bool has_text = std::ranges::any_of(cells, is_text);
        return std::tuple(cells.size() > 1, fits && (numbers > 0 || separator != ' '), !has_text,
                          has_text ? numbers : 0);
    });
}

class Surveyor {
public:
    Surveyor(std::string_view text, const PointRequest& request, CsvLayout& layout)
        : request_(request), layout_(layout) {
        while (!text.empty() && lines_.size() < most_titles)
            lines_.push_back(take_line(text).substr(0, longest_header));
    }

    void survey() {
        find_header();
        const Texts& given = request_.columns.empty() ? layout_.header : request_.columns;
        if (!given.empty()) layout_.first_field = meanings_of(given)[0].field;
        const std::size_t first = find_first_row(given);
        if (first == lines_.size() && layout_.header.empty())
            request_.fail(1, "there is no header with x and y, and no row of numbers");
        const std::size_t sample = first < lines_.size() ? first : layout_.header_line - 1;
        layout_.separator = separator_of(lines_[sample], given);
        for (std::size_t i = first; i < lines_.size() && rows_.size() < 100; ++i) {
            if (!layout_.is_comment(lines_[i]) && count_numbers(lines_[i]) >= 2) rows_.push_back(cells_at(i));
        }
        layout_.names = layout_.header;
        if (layout_.header.empty()) {
            start_without_header(first);
        } else if (has_unnamed_index(lines_[sample])) {
            layout_.names.emplace(layout_.names.begin());
        }
        if (!request_.columns.empty() && layout_.names.size() != request_.columns.size() &&
            filled_width(layout_.names) != request_.columns.size())
            layout_.names.clear();
        layout_.names.resize(request_.columns.empty() ? layout_.names.size() : request_.columns.size());
        remark_on_titles();
    }

private:
    Cells cells_at(std::size_t index) const { return cells_of(lines_[index], layout_.separator); }

    std::size_t widest_row() const {
        std::size_t width = 0;
        for (const Cells& row : rows_) width = std::max(width, filled_width(row));
        return width;
    }

    void find_header() {
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            if (comment_sign(lines_[i]) == 0 && is_mostly_numbers(lines_[i])) {
                if (!layout_.header.empty()) return;
                if (lines_[i].find_first_of("xX") == std::string_view::npos) continue;
            }
            Texts names = header_in(lines_[i]);
            if (names.empty() || likelihood(names) <= likelihood(layout_.header)) continue;
            layout_.header = std::move(names);
            layout_.lines_above = layout_.header_line = i + 1;
        }
    }

    std::size_t find_first_row(const Texts& given) const {
        const std::vector<Meaning> meanings = meanings_of(given);
        const std::size_t x = std::ranges::find(meanings, Meaning::x, &Meaning::field) - meanings.begin();
        for (std::size_t i = layout_.lines_above; i < lines_.size(); ++i) {
            if (layout_.is_comment(lines_[i]) || count_numbers(lines_[i]) < 2) continue;
            if (!layout_.header.empty() || is_mostly_numbers(lines_[i])) return i;
            const Cells cells = cells_of(lines_[i], separator_of(lines_[i], given));
            if (given.empty() ? 2 * std::ranges::count_if(cells, is_text) < std::ssize(cells)
                              : x < cells.size() && is_number(cells[x]))
                return i;
        }
        return lines_.size();
    }

    /// Whether the other numbers are written as floating point, as pandas would, from this row and column on.
    bool have_fractions(std::size_t first_row, std::size_t first_column) const {
        return rows_.size() > first_row && std::all_of(rows_.begin() + first_row, rows_.end(), [&](const Cells& row) {
                   return std::none_of(
                       row.begin() + std::min(first_column, row.size()), row.end(),
                       [](std::string_view cell) { return is_digits(cell.substr(cell.starts_with('-') ? 1 : 0)); });
               });
    }

    /// Whether the first column counts the rows from 0, or with `may_skip` just rises, as after a filter.
    bool has_index(bool may_skip = false) const {
        double last = -1;
        for (const Cells& row : rows_) {
            const double number = !row.empty() && is_digits(row[0]) ? parse_number(row[0]).value_or(-1) : -1;
            if (may_skip ? number <= last : number != last + 1) return false;
            last = number;
        }
        return rows_.size() > 1 && have_fractions(0, 1);
    }

    /// pandas and R may leave the column of row numbers without a name. R puts those alone in quotes.
    bool has_unnamed_index(std::string_view first_row) const {
        if (widest_row() != layout_.header.size() + 1 || rows_[0].empty() || !is_digits(rows_[0][0])) return false;
        const bool is_indented = lines_[layout_.header_line - 1].starts_with(' ') && layout_.separator == ' ';
        return has_index() || is_indented || (first_row.starts_with('"') && !first_row.ends_with('"'));
    }

    /// pandas names the columns of an array 0, 1, 2. Returns whether the first row is such a header.
    bool take_numbered_header(std::size_t first) {
        const Cells& row = rows_[0];
        const std::size_t blanks = !row.empty() && row[0].empty() ? 1 : 0;
        for (std::size_t i = blanks; i < filled_width(row); ++i) {
            if (row[i] == std::to_string(i - blanks)) continue;
            // A substep of an array keeps its columns' numbers, but 1,2,3 is also everybody's first point.
            if (rows_.size() > 2 && std::ranges::all_of(row, is_digits) && have_fractions(1, 0) &&
                std::ranges::is_sorted(row) && std::ranges::adjacent_find(row) == row.end())
                layout_.remarks.push_back(
                    fmt::format("Read {} as a point; remove it if it numbers the columns.", in_message(lines_[first])));
            return false;
        }
        if (rows_.size() == 1 || row.size() < 2) return false;
        const bool is_indexed = blanks == 1 || widest_row() == row.size() + 1;
        if (!is_indexed && !have_fractions(1, 0)) {
            const std::string doubt =
                in_message(lines_[first]) + " may be a point, or the columns' names as pandas writes them";
            constexpr const char* remedy = "; replace names with x,y,z, or keep a point by setting the key 'columns'";
            if (request_.columns.empty()) request_.fail(first + 1, doubt + remedy);
            layout_.remarks.push_back(doubt + "; it was read as a point.");
            return false;
        }
        if (!is_indexed)
            layout_.remarks.push_back(
                fmt::format("Read {} as the columns' names, not as a point.", in_message(lines_[first])));
        layout_.names.resize(is_indexed ? 1 : 0);
        layout_.lines_above = layout_.header_line = first + 1;
        rows_.erase(rows_.begin());
        return true;
    }

    /// Names that are not ours may stand over the rows, and then the columns may be anything.
    bool take_foreign_header(std::size_t index) {
        const std::string_view line = lines_[index];
        const bool is_comment = layout_.is_comment(line);
        const bool is_next_to_rows = !is_comment && index + 1 == layout_.lines_above;
        for (const char separator : {layout_.separator, ',', ' '}) {
            const Texts names = names_in(line, separator);
            const std::size_t count = filled_width(names);
            if (count != widest_row() && !(is_next_to_rows && separator == layout_.separator && count > 1)) continue;
            layout_.header_line = index + 1;
            if (!request_.columns.empty()) {
                layout_.names = names;
            } else if (likelihood(names).first == 0 && (is_comment || separator != layout_.separator)) {
                layout_.remarks.push_back(
                    fmt::format("Read {} as a title, not as the columns' names.", in_message(line)));
            } else {
                request_.fail(index + 1,
                              fmt::format("there is no x and y in {}; name the columns with the key 'columns'",
                                          in_message(line)));
            }
            return true;
        }
        return false;
    }

    void refuse_transposed(std::size_t first) const {
        Texts labels;
        for (const Cells& row : rows_) labels.emplace_back(row.empty() ? "" : row[0]);
        const std::vector<Meaning> meanings = meanings_of(labels);
        const auto has_one = [&](Meaning::Field field) {
            return std::ranges::count(meanings, field, &Meaning::field) == 1;
        };
        if (has_one(Meaning::x) && has_one(Meaning::y))
            request_.fail(first + 1, "x and y name rows here; transpose the table, so that each point has a row");
    }

    void start_without_header(std::size_t first) {
        if (request_.columns.empty()) refuse_transposed(first);
        // Rows with gaps may come before the first whole one.
        const auto is_row = [&](std::size_t i) {
            return !layout_.is_comment(lines_[i]) && std::ranges::none_of(cells_at(i), is_text);
        };
        layout_.lines_above = first;
        while (layout_.lines_above > 0 && is_row(layout_.lines_above - 1)) --layout_.lines_above;
        bool has_header = take_numbered_header(first);
        for (std::size_t i = layout_.lines_above; i > 0 && !has_header; --i) has_header = take_foreign_header(i - 1);
        if (!request_.columns.empty()) return;
        std::size_t width = widest_row();
        if (layout_.names.empty() && width == 3 && rows_.size() > 2 && has_index(true))
            request_.fail(first + 1,
                          fmt::format("the first column may be x, or the rows' numbers; {}", unnamed_columns));
        if (layout_.names.empty() && width == 4 && has_index()) layout_.names.emplace_back();
        width -= layout_.names.size();
        layout_.guesses_colors = width == 6 && is_among(extension_of(request_.path), ".xyz .xyzrgb .asc .pts");
        if (width > 3 && !layout_.guesses_colors) request_.fail(first + 1, unnamed_columns);
        constexpr std::array usual{"x", "y", "z", "red", "green", "blue"};
        layout_.names.insert(layout_.names.end(), usual.begin(), usual.begin() + width);
    }

    void remark_on_titles() {
        std::size_t rows = 0;
        for (std::size_t i = 0; i < layout_.lines_above; ++i) {
            const bool is_title = i + 1 == layout_.header_line || layout_.is_comment(lines_[i]) || rows_.empty();
            if (!is_title && cells_at(i).size() == rows_[0].size() &&
                std::ranges::count_if(cells_at(i), is_number) >= 2)
                ++rows;
        }
        if (rows > 0) {
            layout_.remarks.push_back(
                fmt::format("Left out {} line{} of numbers above the table, which starts at line {}.", rows,
                            rows == 1 ? "" : "s", layout_.lines_above + 1));
        }
    }

    const PointRequest& request_;
    CsvLayout& layout_;
    std::vector<std::string_view> lines_;
    std::vector<Cells> rows_;  ///< The first few that have numbers.
};

}  // namespace

CsvLayout::CsvLayout(std::string_view text, const PointRequest& request) { Surveyor(text, request, *this).survey(); }

bool CsvLayout::is_comment(std::string_view line) const {
    if (comment_sign(line) == 0) return false;
    line = trimmed(line);
    const std::string_view first = line.substr(0, line.find_first_of("\t;|, \""));
    const bool is_color =
        color_in(first) && (first_field == Meaning::color || (first_field > Meaning::color && first.size() > 4));
    const bool is_error = first.size() > 2 && first[1] >= 'A' && first[1] <= 'Z' && is_missing(first);
    return !is_error && !(is_color && count_numbers(line) > 0);
}

Texts header_in(std::string_view line) {
    if (line.size() > longest_header) return {};
    for (const char separator : separators) {
        Texts names = names_in(line, separator);
        const std::vector<Meaning> meanings = meanings_of(names);
        const auto has = [&](Meaning::Field field) { return std::ranges::count(meanings, field, &Meaning::field) > 0; };
        const bool is_prose = separator == ' ' && line.find_first_of(",;=") != line.npos && has(Meaning::unknown);
        if (has(Meaning::x) && has(Meaning::y) && !is_prose) return names;
    }
    return {};
}

}  // namespace motes
