#pragma once

#include <string>

#include "motes/image.hpp"

namespace motes {

/// The bytes that write_png() writes.
std::string encode_png(const Image& image, bool fast);

}  // namespace motes
