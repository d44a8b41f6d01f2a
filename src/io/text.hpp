#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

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

}  // namespace motes
