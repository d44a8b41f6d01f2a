#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/csv_layout.hpp"
#include "io/text.hpp"

namespace motes {
namespace {

using Field = Meaning::Field;

bool is_rule(std::string_view line) {
    const std::string_view bare = trimmed(line);
    return bare.find_first_not_of("-=*_`+|: \t") == bare.npos && !bare.empty() &&
           bare.find(std::string(3, bare[0])) != bare.npos;
}

/// Max is also a name, so it counts only `after_another`.
bool names_a_total(std::string_view cell, bool after_another) {
    if (cell.empty() || cell[0] < 'A') return false;
    const std::string name = lower_case(cell.substr(0, cell.size() - (cell.ends_with(':') ? 1 : 0)));
    return name.ends_with(" total") || name.starts_with("total ") ||
           is_among(name,
                    "total totals subtotal sum mean average avg median summe gesamt ergebnis mittelwert somme moyenne "
                    "totale suma") ||
           (after_another && is_among(name, "min max minimum maximum std stdev count"));
}

/// Whether some number has both marks, as 1.234,5 does, which shows that thousands are grouped.
bool shows_groups(std::string_view text, char decimal_mark) {
    const char other = decimal_mark == '.' ? ',' : '.';
    for (std::size_t at = 1; (at = text.find(other, at)) != text.npos && at + 6 <= text.size(); ++at) {
        if (text[at + 4] == decimal_mark && is_digits(text.substr(at + 1, 3)) && is_digits(text.substr(at + 5, 1)))
            return true;
    }
    return false;
}

class CsvReader {
public:
    CsvReader(std::string_view text, const PointRequest& request)
        : request_(request), layout_(text, request), points_(request, layout_.names, layout_.header_line), rest_(text) {
        for (; line_ < layout_.lines_above; ++line_) take_line(rest_);
        for (const std::string& remark : layout_.remarks) points_.remark(remark);
        for (std::size_t i = 0; i < width(); ++i) {
            if (std::ranges::count(points_.columns(), i, &Column::index) == 0) unused_.push_back(i);
        }
        x_index_ = std::ranges::find(points_.columns(), Field::x, &Column::field)->index;
    }

    PointTable read() {
        find_decimal_mark();
        for (std::string_view line; next_row(line);) take_row(line);
        if (empty_rows_ > 0) points_.leave_out("of empty cells at the end", first_empty_line_, empty_rows_, false);
        if (stated_rows_ && *stated_rows_ != rows_)
            points_.remark(
                fmt::format("The file gives its number of points as {}, but has {} rows.", *stated_rows_, rows_));
        PointTable table = points_.finish();
        if (layout_.guesses_colors && !has_bright_byte_) request_.fail(layout_.lines_above + 1, unnamed_columns);
        return table;
    }

private:
    using Column = PointGatherer::Column;

    [[noreturn]] void fail(std::string_view cause) const { request_.fail(line_, cause); }
    std::size_t width() const { return layout_.names.size(); }
    std::string_view cell(std::size_t index) const { return index < cells_.size() ? cells_[index] : ""; }

    /// Splits the next line that is not blank or a comment, and further lines if a quoted cell runs on.
    bool next_row(std::string_view& line) {
        while (!rest_.empty()) {
            ++line_;
            line = take_line(rest_);
            if (line.find_first_not_of(' ') == line.npos) continue;
            if (layout_.is_comment(line)) {
                // Before a label such as #12, the sign may be part of it.
                if (count_numbers(line) >= 2 && cells_of(line, layout_.separator).size() == width() && mark_ != 0)
                    points_.leave_out("behind the sign of a comment", line_, 1, layout_.first_field > Field::color);
                continue;
            }
            for (std::size_t first = line_; !split(line, layout_.separator, cells_); ++line_) {
                if (rest_.empty() || line_ > first + 100) request_.fail(first, "a quote is not closed");
                const std::string_view more = take_line(rest_);
                line = {line.data(), more.data() + more.size()};
            }
            return true;
        }
        return false;
    }

    /// The first number that can be read in only one way settles it.
    void find_decimal_mark() {
        const char separator = layout_.separator;
        const auto start = std::pair(rest_, line_);
        const auto has = [&](char c) { return rest_.find(c) != rest_.npos; };
        const bool may_be_comma = separator == ',' ? has('"') : has(',') || (separator == ';' && has('.'));
        std::pair<std::string_view, std::size_t> doubt;
        bool has_whole_number = false;
        char mark = may_be_comma ? 0 : '.';
        for (std::string_view line; mark == 0 && next_row(line);) {
            for (const Column& column : points_.columns()) {
                const char shown = column.field == Field::color ? '\0' : decimal_mark_of(cell(column.index));
                if (shown == '?' && doubt.first.empty()) doubt = {cell(column.index), line_};
                if (shown != '?' && mark == 0) mark = shown;
                has_whole_number |= column.field <= Field::z && is_digits(cell(column.index));
            }
        }
        if (mark == 0) {
            // Semicolons go with decimal commas, so there it is a point that may part thousands.
            mark = doubt.first.find(',') != doubt.first.npos ? ',' : '.';
            if (mark == ',' ? separator != ';' : separator == ';' && has_whole_number && !doubt.first.empty())
                refuse_doubt(doubt.first, doubt.second);
        }
        mark_ = mark;
        std::tie(rest_, line_) = start;
        // Elsewhere, a number with the other mark may be a slip of the hand.
        takes_groups_ =
            (mark == '.' && separator != ';') || (separator != ',' && shows_groups(rest_.substr(0, 1 << 20), mark));
    }

    [[noreturn]] void refuse_doubt(std::string_view text, std::size_t line) const {
        request_.fail(
            line,
            fmt::format("{} is ambiguous, since its mark may be decimal or part thousands: save the file with one "
                        "decimal mark throughout, and no thousands separator",
                        in_message(text)));
    }

    std::optional<double> number(std::string_view text) const {
        if (mark_ == '.') {
            if (const auto plain = parse_number(text)) return plain;
        }
        const bool has_other_mark = text.find(mark_ == '.' ? ',' : '.') != text.npos;
        const char shown = has_other_mark ? decimal_mark_of(text) : '\0';
        if (shown == '?' && !takes_groups_) refuse_doubt(text, line_);
        if (shown != '?' && shown != 0 && shown != mark_)
            fail(fmt::format("{} has another decimal mark than the numbers before it", in_message(text)));
        return number_in(text, mark_);
    }

    /// Whether the row is something other than a point, and has been dealt with.
    bool take_other_row(std::string_view line) {
        if (std::ranges::all_of(cells_, &std::string_view::empty)) {
            if (empty_rows_++ == 0) first_empty_line_ = line_;
            return true;
        }
        const auto is_readable = [&](const Column& column) {
            return column.index < cells_.size() &&
                   (column.field == Field::color || number_in(cells_[column.index], mark_));
        };
        if (std::ranges::all_of(points_.columns(), is_readable)) return false;
        if (is_rule(line)) return true;
        if (const Texts names = header_in(line); !names.empty() && count_numbers(line) < 2) {
            if (names != layout_.header) fail("another header starts here; give each table its own file");
            return true;
        }
        if (std::ranges::any_of(cells_, is_number)) return false;
        if (rows_ == 0 && !has_units_ && count_numbers(cell(x_index_)) == 0) {
            has_units_ = true;
            points_.remark(fmt::format("Read {} as units, and converted nothing.", in_message(line)),
                           has_mixed_units());
        } else if (count_numbers(cell(x_index_)) > 0 && cells_.size() == width()) {
            return false;
        } else {
            if (text_line_ == 0) text_line_ = line_;
            points_.leave_out("of text below the table", line_);
        }
        return true;
    }

    bool has_mixed_units() const {
        Texts names;
        for (const Column& column : points_.columns()) names.push_back(fmt::format("x ({})", cell(column.index)));
        std::vector<Meaning> units = meanings_of(names);
        std::erase_if(units, [](const Meaning& meaning) { return meaning.length_unit.empty(); });
        return std::ranges::adjacent_find(units, std::not_equal_to{}, &Meaning::length_unit) != units.end();
    }

    /// A word that the first row has too is only a category.
    bool is_total() {
        const auto has_word = [&](std::size_t index) { return names_a_total(cell(index), follows_total_); };
        if (!looks_for_totals_ || !(has_word(x_index_) || std::ranges::any_of(unused_, has_word))) return false;
        looks_for_totals_ = rows_ > 0;
        if (!looks_for_totals_)
            points_.remark("The first row is named as a total or a mean, and such rows were read as points.");
        return looks_for_totals_;
    }

    void check_width(std::string_view line) {
        if (cells_.size() > width() && cells_[width()].starts_with('#') && !color_in(cells_[width()]))
            cells_.resize(width());
        while (cells_.size() > width() && cells_.back().empty()) cells_.pop_back();
        const bool by_blanks = layout_.separator == ' ';
        if (by_blanks && cells_.size() < width() && cells_of(line, single_space).size() == width())
            split(line, single_space, cells_);
        // Between blanks, a short row does not show which cell it lacks.
        const std::size_t last_used = points_.columns().back().index;
        const bool may_be_shifted =
            by_blanks && (cells_.size() < first_width_ || (!unused_.empty() && unused_[0] < last_used));
        if (cells_.size() == width() || (cells_.size() < width() && cells_.size() > last_used && !may_be_shifted))
            return;
        fail(fmt::format("this row has {} value{}, but {} {}{}", cells_.size(), cells_.size() == 1 ? "" : "s",
                         request_.columns.empty() ? "the table's width is" : "'columns' names", width(),
                         rows_ == 0 && request_.columns.empty() ? "; the key 'columns' can name them" : ""));
    }

    void take_row(std::string_view line) {
        const std::string_view x = cell(x_index_);
        const bool looks_plain = !x.empty() && x.back() >= '0' && x.back() <= '9' && x[0] <= '9';
        if (rows_ == 0 && is_digits(cell(0)) && cells_of(line, layout_.separator).size() == 1 && !stated_rows_) {
            stated_rows_ = parse_number(cell(0));
            return;
        }
        follows_total_ = is_total();
        if (follows_total_) return points_.leave_out("named as a total or a mean", line_);
        if (!looks_plain && take_other_row(line)) return;
        if (text_line_ != 0)
            request_.fail(text_line_, "this line of text stands between rows; remove it, or start it with #");
        if (empty_rows_ > 0) points_.leave_out("of empty cells", first_empty_line_, std::exchange(empty_rows_, 0));
        if (cells_.size() != width()) check_width(line);
        if (rows_++ == 0) {
            first_width_ = cells_.size();
            // From the length of the first row, which may be far shorter than the rest.
            points_.expect_rows(std::min<std::size_t>(rest_.size() / (line.size() + 1) * 9 / 8, 20'000'000));
        }
        for (std::size_t i = 0; i < points_.columns().size();) i += take_cell(points_.columns()[i]) ? 1 : 0;
        if (layout_.guesses_colors) check_bytes();
        points_.add(row_, line_);
    }

    /// Returns false if the column turns out to hold something else, as one named `size` or `color` well may.
    bool take_cell(Column column) {
        const std::string_view text = cells_[column.index];
        if (column.field == Field::color) {
            if (const auto color = color_in(text)) {
                std::ranges::copy(*color, &row_[Field::red]);
                return true;
            }
        } else if (const auto value = number(text)) {
            row_[column.field] = *value;
            return true;
        } else if (column.field != Field::radius || rows_ > 1 || count_numbers(text) > 0) {
            fail(fmt::format("{} is not a number, under {}", in_message(text), points_.name_of(column)));
        }
        points_.give_up(column.field, fmt::format("{} at line {} is not a {}", in_message(text), line_,
                                                  column.field == Field::color ? "colour" : "number"));
        return false;
    }

    void check_bytes() {
        for (std::size_t i = width() - 3; i < width(); ++i) {
            const double value = row_[Field::blue + 1 + i - width()];
            if (std::isfinite(value) && (!is_digits(cells_[i]) || value > 255)) fail(unnamed_columns);
            has_bright_byte_ |= value > 1;
        }
    }

    const PointRequest& request_;
    const CsvLayout layout_;
    PointGatherer points_;
    std::string_view rest_;
    std::size_t line_ = 0;
    Cells cells_;
    PointGatherer::Row row_{};
    std::vector<std::size_t> unused_;
    std::size_t x_index_ = 0;
    char mark_ = 0;              ///< The decimal one, once it is known.
    bool takes_groups_ = false;  ///< Whether a lone other mark parts thousands.
    std::size_t first_width_ = 0;
    std::size_t rows_ = 0;
    std::optional<double> stated_rows_;
    std::size_t empty_rows_ = 0;  ///< Since the last point.
    std::size_t first_empty_line_ = 0;
    std::size_t text_line_ = 0;
    bool has_units_ = false;
    bool looks_for_totals_ = true;
    bool follows_total_ = false;
    bool has_bright_byte_ = false;
};

}  // namespace

PointTable parse_csv_points(std::string_view bytes, const PointRequest& request) {
    if (bytes.starts_with("PK\3\4") || bytes.starts_with("\x93NUMPY"))
        request.fail(1, "this is a workbook or an array, not text; save it as CSV");
    const std::string_view text = as_text(bytes, request.path);
    const std::string ephemeris = table_in_ephemeris(text);
    return CsvReader(ephemeris.empty() ? text : ephemeris, request).read();
}

}  // namespace motes
