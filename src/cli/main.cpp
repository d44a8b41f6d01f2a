#include <cstdio>
#include <map>

#include "cli/commands.hpp"
#include "cli/signals.hpp"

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

/// Returns the exit status.
int report(int status, const char* prefix, const char* message) {
    motes::cli::yield_to_signal();
    std::fprintf(stderr, "%s%s\n", prefix, message);
    return status;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        motes::cli::catch_signals();
        if (const auto options = motes::cli::parse({argv + 1, argv + argc})) dispatch(*options);
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
            throw motes::RunError("cannot write to standard output");
        return 0;
    } catch (const motes::InputError& error) {
        return report(2, "", error.what());
    } catch (const std::bad_alloc&) {
        return report(1, "motes: ", "out of memory");
    } catch (const std::exception& error) {
        return report(1, "motes: ", error.what());
    }
}
