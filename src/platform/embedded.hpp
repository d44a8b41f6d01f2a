#pragma once

#include <map>
#include <string_view>

/// Files built into the program by cmake/embed.cmake, so that it runs from any folder.
namespace motes {

using EmbeddedFiles = std::map<std::string_view, std::string_view>;

const EmbeddedFiles& embedded_scenes();
const EmbeddedFiles& embedded_shaders();
const EmbeddedFiles& embedded_fonts();

}  // namespace motes
