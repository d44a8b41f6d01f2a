#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace motes {

/// Rows from the top, four bytes a pixel: red, green, blue, alpha.
struct Image {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> pixels;
};

/// Throws InputError.
Image read_png(const std::filesystem::path& path);
/// Leaves alpha out. `fast` gives a larger file several times sooner.
void write_png(const Image& image, const std::filesystem::path& path, bool fast = false);
/// The bytes that write_png() writes.
std::string encode_png(const Image& image, bool fast = false);

}  // namespace motes
