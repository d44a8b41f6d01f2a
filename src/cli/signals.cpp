#include "cli/signals.hpp"

#include <cstdio>
#include <cstdlib>
#include <thread>

#include "motes/error.hpp"
#include "platform/machine.hpp"
#include "platform/stop_signals.hpp"
#include "platform/unfinished.hpp"

namespace motes::cli {
namespace {

std::atomic<bool> polled = false;  ///< Through throw_if_signalled(), before any signal came.

/// On a thread of its own, since the main thread may be in a long step or a blocked write.
void end_at_signal() {
    StopSignals::wait();
    if (polled) return;
    std::string remarks;
    for (const std::string& remark : Unfinished::wind_up_all()) remarks += "; " + remark;
    // A reader that has had enough, such as `head`, is no error to report.
    StopSignals::end_if_pipe_closed();
    std::fprintf(stderr, "%smotes: interrupted%s\n", stderr_is_terminal() ? "\r\x1b[K" : "",
                 remarks.empty() ? "; no unfinished file was kept" : remarks.c_str());
    std::_Exit(1);
}

}  // namespace

void catch_signals() {
    // Never destroyed, since a signal may come while the program exits.
    [[maybe_unused]] static const auto* const signals = new StopSignals(StopSignals::all);
    std::thread(end_at_signal).detach();
}

void throw_if_signalled() {
    if (StopSignals::has_arrived(StopSignals::all)) throw RunError("interrupted");
    polled = true;
}

void yield_to_signal() {
    while (StopSignals::has_arrived(StopSignals::all) && !polled) std::this_thread::sleep_for(std::chrono::seconds(1));
}

}  // namespace motes::cli
