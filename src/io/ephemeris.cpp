#include <utility>

#include "io/csv_layout.hpp"
#include "io/text.hpp"

namespace motes {
namespace {

/// "X =-1.5E+00 VY= 2.0" without its labels.
std::string values_in(std::string_view line) {
    std::string values;
    for (const std::string_view word : words_of(line, " =")) {
        if (word[0] < 'A' || word[0] > 'Z') values.append(" ").append(word);
    }
    return values;
}

}  // namespace

// The rows lie between $$SOE and $$EOE, and their names above, between rules of stars. Unless they are CSV, names and
// rows alike are a line for the date and then lines of three values.
std::string table_in_ephemeris(std::string_view text) {
    if (text.substr(0, 1 << 16).find("$$SOE") == text.npos) return {};
    std::string table;
    std::string names;
    std::string row;
    bool in_rows = false;
    bool after_rule = true;
    while (!text.empty()) {
        const std::string_view line = trimmed(take_line(text));
        const bool is_csv = line.find(',') != line.npos;
        const bool is_date = in_rows && (line.find("A.D.") != line.npos || line.find("B.C.") != line.npos);
        if (is_date || line.starts_with("$$EOE")) table += std::exchange(row, {});
        table += table.empty() ? " " : "\n";
        if (line.starts_with("$$")) {
            in_rows = line.starts_with("$$SOE");
            if (in_rows) table += names;
        } else if (in_rows) {
            if (is_csv) table += line;
            if (!is_csv && !is_date) row += values_in(line);
        } else if (line.starts_with("***")) {
            after_rule = true;
        } else if (const bool is_first = std::exchange(after_rule, false);
                   is_first || is_csv || line.starts_with("JD")) {
            names = is_csv ? line : "";
        } else {
            names.append(" ").append(line);
        }
    }
    return table + row;
}

}  // namespace motes
