#pragma once

#include <array>
#include <filesystem>
#include <limits>

#include "io/column_names.hpp"
#include "motes/parameters.hpp"

namespace motes {

struct PointRequest {
    std::filesystem::path path;  ///< Names the bytes in messages.
    Texts columns = {};          ///< In place of the file's own names.

    /// Throws InputError.
    [[noreturn]] void fail(std::size_t line, std::string_view cause) const;
};

/// What Motes can use of a file of points. Each list is empty or has a row for every point.
struct PointTable {
    std::vector<double> positions, velocities, masses, sizes, colors;  ///< Sizes are radii, and colours from 0 to 1.
    Texts summary;  ///< All that was used, ignored and left out, as sentences. The first is on the columns used.
    Texts notes;    ///< The part of it that may surprise, after the file's name.
};

/// Chooses among the columns of any format, gathers their rows, and keeps account of what it passes over.
class PointGatherer {
public:
    using Field = Meaning::Field;
    using Row = std::array<double, Meaning::color>;

    struct Column {
        std::size_t index;
        Field field;
    };

    /// `names` are the file's, at `line`. Throws InputError unless they, or those of the request, give an x and a y.
    PointGatherer(const PointRequest& request, Texts names, std::size_t line);

    /// Those in use, in the file's order.
    const std::vector<Column>& columns() const { return columns_; }
    std::string name_of(const Column& column) const;
    bool is_empty() const { return table_.positions.empty(); }

    void expect_rows(std::size_t rows);
    /// Leaves out a row that is not finite. Keeps only the latest time, so that an export of many steps gives its last.
    void add(const Row& row, std::size_t line);
    /// `kind` follows "3 rows".
    void leave_out(std::string_view kind, std::size_t line, std::size_t count = 1, bool may_surprise = true);
    void give_up(Field field, const std::string& reason);
    void remark(const std::string& sentence, bool may_surprise = true);
    /// `white` is a colour channel's full value, or 0 to tell from the values. Throws InputError if there is no point.
    PointTable finish(double white = 0);

private:
    struct Omission {
        std::string kind;
        std::size_t first_line;
        std::size_t count;
        bool may_surprise;
    };

    void choose_columns(std::size_t line);
    void check_request(std::size_t line) const;
    void note_lists();
    void scale_colors(double white);
    void report_columns();

    const PointRequest& request_;
    Texts names_;
    std::vector<Meaning> meanings_;
    std::vector<Column> columns_;
    bool has_velocities_ = false, has_masses_ = false, has_sizes_ = false, has_colors_ = false;
    double radius_factor_ = 1;
    double time_ = std::numeric_limits<double>::lowest();
    std::size_t finite_rows_ = 0;
    std::vector<Omission> omissions_;
    PointTable table_;
};

/// These throw InputError.
PointTable parse_csv_points(std::string_view bytes, const PointRequest& request);
PointTable parse_ply_points(std::string_view bytes, const PointRequest& request);

}  // namespace motes
