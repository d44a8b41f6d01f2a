#pragma once

#include <vector>

#include "platform/files.hpp"

namespace motes {

using Paths = std::vector<std::filesystem::path>;

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Throws InputError if `output` is one of the `inputs` under any name.
void spare_inputs(const std::filesystem::path& output, const Paths& inputs);
/// The same, and throws RunError if it cannot be written: for use before a run. It changes nothing.
void check_output(const std::filesystem::path& output, const Paths& inputs);

}  // namespace motes
