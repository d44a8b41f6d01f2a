#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace motes {

/// Without a byte-order mark. Throws InputError if the bytes cannot be UTF-8 text.
std::string_view as_text(std::string_view bytes, const std::filesystem::path& path);
std::string lower_case(std::string_view text);
/// The whole word as a number, whatever the locale.
std::optional<double> parse_number(std::string_view word);
/// Takes one line from the front of `text`, whichever way it ends.
std::string_view take_line(std::string_view& text);
/// Without the blanks and quotes around it.
std::string_view trimmed(std::string_view text);
std::string replaced_in(std::string text, std::string_view from, std::string_view to);
/// What lies between runs of the characters in `gaps`.
std::vector<std::string_view> words_of(std::string_view text, std::string_view gaps = " \t");
/// Whether it is one of `words`, which have a space between them.
bool is_among(std::string_view word, std::string_view words);
/// Its start in single quotes, with escapes for whatever is not printable UTF-8.
std::string in_message(std::string_view text);

}  // namespace motes
