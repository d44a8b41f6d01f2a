#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

/// The cells of a table of text, and what they hold.
namespace motes {

using Cells = std::vector<std::string_view>;

inline constexpr std::string_view separators = "\t;|, ";
/// As a separator: each space parts two cells. ' ' itself stands for any run of spaces and tabs.
inline constexpr char single_space = '\0';

/// Returns false if a cell's quotes are still open at the end.
bool split(std::string_view line, char separator, Cells& cells);
Cells cells_of(std::string_view line, char separator);

/// With '.' or ',' as the decimal mark, and any thousands in groups. NaN for an empty cell, NA, #DIV/0! and the like.
std::optional<double> number_in(std::string_view cell, char decimal_mark);
/// The mark with which it is a number: '.', ',', '?' if either gives one (1,200), or 0 if it shows none.
char decimal_mark_of(std::string_view cell);
bool is_number(std::string_view cell);
bool is_missing(std::string_view cell);
bool is_digits(std::string_view cell);
/// Whatever separates them.
std::size_t count_numbers(std::string_view line);

/// From hexadecimal digits or a basic name of CSS, with channels from 0 to 1.
std::optional<std::array<double, 3>> color_in(std::string_view cell);

}  // namespace motes
