#include "motes/image.hpp"

#include <fmt/format.h>
#include <png.h>

#include <algorithm>

#include "io/files.hpp"
#include "motes/error.hpp"
#include "motes/limits.hpp"

namespace motes {

Image read_png(const std::filesystem::path& path) {
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    const auto refuse = [&](const std::string& cause) {
        png_image_free(&png);
        return InputError(fmt::format("{}: cannot read it as PNG: {}", path.string(), cause));
    };
    if (png_image_begin_read_from_file(&png, path.c_str()) == 0) throw refuse(png.message);
    if (png.width > limits::image_side || png.height > limits::image_side) {
        throw refuse(fmt::format("a side is past the limit of {} pixels", limits::image_side));
    }
    png.format = PNG_FORMAT_RGBA;
    Image image{static_cast<int>(png.width), static_cast<int>(png.height),
                std::vector<std::uint8_t>(std::size_t{4} * png.width * png.height)};
    if (png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr) == 0) throw refuse(png.message);
    return image;
}

std::string encode_png(const Image& image, bool fast) {
    std::vector<std::uint8_t> rgb(image.pixels.size() / 4 * 3);
    for (std::size_t i = 0; i < rgb.size() / 3; ++i) std::copy_n(&image.pixels[4 * i], 3, &rgb[3 * i]);
    png_image png{};
    png.version = PNG_IMAGE_VERSION;
    png.width = image.width;
    png.height = image.height;
    png.format = PNG_FORMAT_RGB;
    png.flags = fast ? PNG_IMAGE_FLAG_FAST : 0;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&png, bytes.data(), &size, 0, rgb.data(), 0, nullptr) == 0)
        throw RunError(png.message);
    bytes.resize(size);
    // A text chunk after the header, with its length and CRC: libpng's simple interface writes none.
    using namespace std::string_view_literals;
    constexpr std::size_t header_bytes = 33;
    bytes.insert(header_bytes, "\0\0\0\x0etEXtSoftware\0Motes\xe9\x0a\x1e\xc7"sv);
    return bytes;
}

void write_png(const Image& image, const std::filesystem::path& path, bool fast) {
    write_file(path, encode_png(image, fast));
}

}  // namespace motes
