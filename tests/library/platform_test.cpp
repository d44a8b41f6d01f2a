#include <sys/wait.h>

#include <csignal>
#include <sstream>

#include "platform/child_process.hpp"
#include "platform/files.hpp"
#include "platform/stop_signals.hpp"
#include "support.hpp"

namespace motes {
namespace {

/// What the program printed, and what it complained of.
std::pair<std::string, std::string> filter(const std::string& program, const Texts& arguments, std::string_view input) {
    const TemporaryFolder folder;
    OutputFile output(folder.path / "output");
    ChildProcess child(program, arguments, output.descriptor());
    child.send(std::vector<std::uint8_t>(input.begin(), input.end()));
    const std::string complaint = child.wait();
    output.commit();
    return {read_file(folder.path / "output", 1000), complaint};
}

TEST(ChildProcess, FiltersItsInputAndTakesArgumentsAsTheyAre) {
    EXPECT_THAT(filter("tr", {"a-z", "A-Z"}, "motes"), testing::Pair("MOTES", ""));
    EXPECT_EQ(filter("printf", {"%s|", "a b", "\"$HOME\"", "*"}, "").first, "a b|\"$HOME\"|*|");
}

TEST(ChildProcess, SaysWhyItFailed) {
    EXPECT_EQ(filter("sh", {"-c", "echo first >&2; echo second >&2; exit 1"}, "").second, "first");
    EXPECT_EQ(filter("false", {}, std::string(1 << 22, 'x')).second, "it gave no reason");
    EXPECT_THROW(filter("no-such-program", {}, ""), std::system_error);
}

TEST(ChildProcess, LeadsAProcessGroupOfItsOwn) {
    std::istringstream fields(filter("cut", {"-d ", "-f1,5", "/proc/self/stat"}, "").first);
    int process = 0;
    int group = -1;
    fields >> process >> group;
    EXPECT_EQ(group, process);
}

TEST(ChildProcess, LeavesNothingBehindIfNobodyWaits) {
    { const ChildProcess child("sleep", {"1000"}, STDOUT_FILENO); }
    EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

TEST(StopSignals, CtrlCReachesTheHostsHandlerAndTheOutermostFlag) {
    static volatile std::sig_atomic_t heard = 0;
    heard = 0;
    const auto former = std::signal(SIGINT, [](int) { heard = heard + 1; });
    for (int round = 1; round <= 2; ++round) {
        const StopSignals outer(StopSignals::ctrl_c);
        EXPECT_EQ(StopSignals(StopSignals::ctrl_c).flag(), nullptr);
        EXPECT_FALSE(*outer.flag());
        std::raise(SIGINT);
        EXPECT_TRUE(*outer.flag());
        EXPECT_EQ(int{heard}, round);
    }
    std::raise(SIGINT);
    EXPECT_EQ(int{heard}, 3);
    std::signal(SIGINT, former);
}

TEST(StopSignals, AnUnhandledOneEndsTheProcessOnlyAfterTheWorkIsSaved) {
    const auto save_and_end = [] {
        const StopSignals held(StopSignals::unhandled);
        std::raise(SIGTERM);
        std::raise(SIGTERM);
        if (StopSignals::has_arrived()) std::fputs("saved", stderr);
    };
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(save_and_end(), testing::KilledBySignal(SIGTERM), "saved");
}

}  // namespace
}  // namespace motes
