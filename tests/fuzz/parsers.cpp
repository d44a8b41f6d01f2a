// The libFuzzer entry point. The first byte picks the parser: c(ourse), t(oml), f(ormula), p(ly), m(otes checkpoint)
// or any other for CSV. Any outcome but success or an InputError is a fault.
#include <cstdlib>

#include "../checkpoint_bytes.hpp"
#include "io/point_table.hpp"
#include "motes/scene_file.hpp"

namespace {

void round_trip(const motes::Scene& scene) {
    const std::string text = motes::to_toml(scene);
    try {
        if (motes::parse_toml(text) == scene) return;
    } catch (const motes::InputError&) {
        std::abort();
    }
    std::abort();
}

/// Whatever opens must save and open again. If it is small it must step too, though a forged run may well blow up.
void resume(const std::string& bytes) {
    using namespace motes;
    try {
        Simulation simulation = parse_checkpoint(bytes, {.threads = 1});
        try {
            if (parse_checkpoint(to_checkpoint(simulation), {.threads = 1}).hash() != simulation.hash()) std::abort();
        } catch (const InputError&) {
            std::abort();
        }
        if (is_quick_to_step(simulation)) simulation.step(2);
    } catch (const RunError&) {
        return;
    }
}

void parse(char kind, const std::string& text) {
    using namespace motes;
    if (kind == 'c') return round_trip(parse_course(text));
    if (kind == 'm') return resume(resealed(text));
    if (kind == 't') {
        // These keys name other files, which are not the fuzzer's to open.
        if (text.find("file") == std::string::npos && text.find("sprite") == std::string::npos)
            round_trip(parse_toml(text));
    } else if (kind == 'f') {
        Force("formula", {{"acceleration", Texts{text, "k", text}}, {"parameters", NamedNumbers{{"k", 2}}}})->prepare();
    } else {
        kind == 'p' ? parse_ply_points(text, {"a.ply"}) : parse_csv_points(text, {"a.xyz"});
        if (kind != 'p') parse_csv_points(text, {"a.csv", {"color", "x", "y"}});
    }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const char* only = std::getenv("MOTES_FUZZ_PARSER");
    try {
        if (size > 0) parse(only != nullptr ? *only : static_cast<char>(data[0]), {data + 1, data + size});
    } catch (const motes::InputError&) {
        return 0;
    }
    return 0;
}
