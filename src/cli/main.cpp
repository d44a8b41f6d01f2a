#include <cstdio>
#include <map>

#include "cli/commands.hpp"

namespace {

void dispatch(const motes::cli::Options& options) {
    using namespace motes::cli;
    const std::map<std::string, void (*)(const Options&)> commands{
        {"run", run}, {"compare", compare}, {"check", check}, {"list", list},
#ifdef MOTES_VIEWER
        {"", view},   {"render", render},
#endif
    };
    if (!commands.contains(options.command))
        throw motes::InputError("this build has no graphics; it offers run, compare, check and list");
    commands.at(options.command)(options);
}

}  // namespace

int main(int argc, char** argv) {
    try {
        if (const auto options = motes::cli::parse({argv + 1, argv + argc})) dispatch(*options);
        if (std::fflush(stdout) != 0) throw motes::RunError("cannot write to standard output");
        return 0;
    } catch (const motes::InputError& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    } catch (const std::bad_alloc&) {
        std::fputs("motes: out of memory\n", stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "motes: %s\n", error.what());
    }
    return 1;
}
