#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/point_table.hpp"
#include "io/text.hpp"
#include "motes/error.hpp"

namespace motes {
namespace {

using Cells = std::vector<std::string_view>;
constexpr std::string_view separators = "\t;, ";

/// Runs of spaces count as one separator; runs of the others leave empty cells.
void split(std::string_view line, char separator, Cells& cells) {
    cells.clear();
    bool quoted = false;
    std::size_t start = 0;
    for (std::size_t i = 0; i <= line.size(); ++i) {
        if (i < line.size() && line[i] == '"') quoted = !quoted;
        if (i < line.size() && (quoted || line[i] != separator)) continue;
        if (separator != ' ' || i > start) cells.push_back(trimmed(line.substr(start, i - start)));
        start = i + 1;
    }
}

/// A spreadsheet's #N/A or #DIV/0! is a bad value, not a comment.
bool is_comment(std::string_view line) {
    line = trimmed(line);
    return line.starts_with('#') &&
           !(line.size() > 1 && line[1] >= 'A' && line[1] <= 'Z' && line.find_first_of("/!?") < 8);
}

class CsvReader {
public:
    explicit CsvReader(const std::filesystem::path& path) : path_(path) {}

    PointTable read(std::string_view text) {
        const bool has_header = skip_past_header(text);
        while (!text.empty()) {
            ++line_number_;
            const std::string_view line = take_line(text);
            if (line.find_first_not_of(" \t;,\"") == std::string_view::npos || is_comment(line)) continue;
            if (!has_header && fields_.empty()) start_without_header(line);
            if (table_.positions.empty()) expect_rows(text.size() / (line.size() + 1));
            take_row(line);
        }
        finish_colors();
        return std::move(table_);
    }

private:
    [[noreturn]] void fail(const std::string& cause) const {
        throw InputError(fmt::format("{}:{}: {}", path_.string(), std::max<std::size_t>(line_number_, 1), cause));
    }

    bool take_header(std::string_view line) {
        for (const char separator : separators) {
            split(line, separator, cells_);
            std::vector<std::optional<PointTable::Field>> fields(cells_.size());
            std::ranges::transform(cells_, fields.begin(), PointTable::field_named);
            const auto count = [&](PointTable::Field field) { return std::ranges::count(fields, field); };
            if (count(PointTable::x) == 0 || count(PointTable::y) == 0) continue;
            if (separator == ' ' && !std::ranges::all_of(fields, [](auto field) { return field.has_value(); }) &&
                line.find_first_of(",;") != line.npos)
                continue;
            // A lone `r` is more likely a radius than a colour.
            const bool has_color =
                count(PointTable::red) > 0 && count(PointTable::green) > 0 && count(PointTable::blue) > 0;
            for (std::size_t i = 0; i < fields.size(); ++i) {
                if (fields[i] >= PointTable::red && fields[i] <= PointTable::blue && !has_color) fields[i].reset();
                if (fields[i] && count(*fields[i]) > 1) fail(fmt::format("the column '{}' stands twice", cells_[i]));
            }
            // Only an export of ours has steps to choose from; any other time is just a label.
            if (cells_.size() < 3 || lower_case(cells_[1]) != "system")
                std::ranges::replace(fields, PointTable::time, std::nullopt);
            fields_ = fields;
            separator_ = separator;
            return true;
        }
        return false;
    }

    /// Lines above the header are titles. With no header, nothing is skipped.
    bool skip_past_header(std::string_view& text) {
        constexpr std::size_t most_titles = 50;
        std::string_view rest = text;
        for (line_number_ = 1; line_number_ <= most_titles && !rest.empty(); ++line_number_) {
            const std::string_view line = take_line(rest);
            if (!take_header(is_comment(line) ? line.substr(line.find('#') + 1) : line)) continue;
            text = rest;
            return true;
        }
        line_number_ = 0;
        return false;
    }

    /// Rows of two or three numbers can only be positions.
    void start_without_header(std::string_view line) {
        separator_ =
            *std::find_if(separators.begin(), separators.end() - 1, [&](char c) { return line.find(c) != line.npos; });
        split(line, separator_, cells_);
        while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
        if (cells_.size() < 2 || cells_.size() > 3 || !parse_number(with_decimal_point(cells_[0]))) {
            fail("add a header row that names these columns, such as x,y,z,vx,vy,vz,mass");
        }
        fields_ = {PointTable::x, PointTable::y, PointTable::z};
        fields_.resize(cells_.size());
    }

    static std::string with_decimal_point(std::string_view cell) {
        std::string text(cell);
        std::ranges::replace(text, ',', '.');
        return text;
    }

    double number(std::string_view cell) {
        std::optional<double> value = parse_number(cell);
        const bool comma = !value;
        if (comma) value = parse_number(with_decimal_point(cell));
        if (!value || !std::isfinite(*value))
            fail(cell.empty() ? "a value is missing" : fmt::format("'{}' is not a finite number", cell.substr(0, 40)));
        has_commas_ |= comma;
        has_points_ = has_points_ || cell.find('.') != std::string_view::npos;
        const bool may_be_thousands = comma && separator_ == ',' && cell.size() - cell.find(',') == 4;
        if ((has_commas_ && has_points_) || may_be_thousands) {
            fail(fmt::format("'{}' is ambiguous: use one decimal mark throughout, and no thousands separator", cell));
        }
        return *value;
    }

    /// From the length of the first row, which may be far shorter than the rest.
    void expect_rows(std::size_t rows) {
        for (const auto& field : fields_) {
            if (field) table_.expect(*field, std::min<std::size_t>(rows + rows / 8, 20'000'000));
        }
    }

    void take_row(std::string_view line) {
        split(line, separator_, cells_);
        while (cells_.size() > fields_.size() && cells_.back().empty()) cells_.pop_back();
        if (cells_.size() > fields_.size())
            fail(fmt::format("this row has {} values, but there are {} columns", cells_.size(), fields_.size()));
        cells_.resize(fields_.size());
        PointTable::Row row{};
        for (std::size_t i = 0; i < fields_.size(); ++i) {
            if (fields_[i]) row[*fields_[i]] = number(cells_[i]);
        }
        table_.add(row);
    }

    /// Colours above 1 can only be bytes.
    void finish_colors() {
        if (std::ranges::none_of(table_.colors, [](double value) { return value > 1; })) return;
        for (double& value : table_.colors) value /= 255;
    }

    const std::filesystem::path& path_;
    PointTable table_;
    std::vector<std::optional<PointTable::Field>> fields_;
    Cells cells_;
    char separator_ = ',';
    std::size_t line_number_ = 0;
    bool has_commas_ = false;
    bool has_points_ = false;
};

}  // namespace

PointTable parse_csv_points(std::string_view bytes, const std::filesystem::path& path) {
    return CsvReader(path).read(as_text(bytes, path));
}

}  // namespace motes
