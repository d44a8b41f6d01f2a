#pragma once

#include "io/csv_cells.hpp"
#include "io/point_table.hpp"

namespace motes {

/// How a table of text is laid out, as its first lines show.
struct CsvLayout {
    /// Throws InputError where they leave a doubt that the request does not settle.
    CsvLayout(std::string_view text, const PointRequest& request);

    /// Whether the line is one, given that a row may start with #ff8800 or #N/A.
    bool is_comment(std::string_view line) const;

    Texts names;   ///< One for each column: from the header, from the numbers, or empty.
    Texts header;  ///< As it is written.
    std::size_t header_line = 0;
    std::size_t lines_above = 0;  ///< The titles and the header.
    char separator = ',';
    Meaning::Field first_field = Meaning::unknown;
    bool guesses_colors = false;  ///< The last three columns are colours only if all their values are bytes.
    Texts remarks;
};

/// The names in a line, if they include an x and a y.
Texts header_in(std::string_view line);

/// The table in a report of JPL Horizons, with its rows on their own lines. Empty if the text is no such report.
std::string table_in_ephemeris(std::string_view text);

inline constexpr std::string_view unnamed_columns =
    "add a header row that names these columns, or the key 'columns', such as [\"x\", \"y\", \"z\", \"vx\", \"vy\", "
    "\"vz\"]";

}  // namespace motes
