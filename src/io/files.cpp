#include "io/files.hpp"

#include <fmt/format.h>

#include "io/text.hpp"
#include "motes/error.hpp"

namespace motes {

namespace fs = std::filesystem;

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

void spare_inputs(const fs::path& output, const Paths& inputs) {
    const fs::path file = output == "-" ? standard_output_path : output;
    std::error_code absent;
    for (const fs::path& input : inputs) {
        if (!fs::equivalent(file, input, absent) || !fs::is_regular_file(input, absent)) continue;
        throw InputError(
            fmt::format("{}: this output is the run's input {}; choose another name", output.string(), input.string()));
    }
}

void check_output(const fs::path& output, const Paths& inputs) {
    spare_inputs(output, inputs);
    // The reader of a pipe would take a trial for the whole of the data.
    if (!is_stream(output)) const OutputFile trial(output);
}

}  // namespace motes
