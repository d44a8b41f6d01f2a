#pragma once

#include <atomic>
#include <bitset>

namespace motes {

/// While it lives, a signal that asks the process to stop sets a flag instead, so that work can be saved first. One
/// more, two seconds later, ends the process at once. A signal that another of these has taken is left to that one.
class StopSignals {
public:
    enum Kind {
        /// For a whole program: also a closed pipe and the limit on processor time, but no hang-up under `nohup`. A
        /// file past the size limit becomes a write error, like a full disk.
        all,
        /// For a library: SIGINT, SIGTERM and SIGHUP, if they would end the process. They do so when this is destroyed.
        unhandled,
        /// For a host that has a handler of its own, which is still called and alone decides what follows.
        ctrl_c,
    };

    explicit StopSignals(Kind kind);
    StopSignals(const StopSignals&) = delete;
    StopSignals& operator=(const StopSignals&) = delete;
    ~StopSignals();

    static bool has_arrived(Kind kind = unhandled);
    /// Null if it took no signal.
    const std::atomic<bool>* flag() const;
    /// Until a signal of a whole program has arrived.
    static void wait();
    /// If that signal was of a closed pipe, ends the process by it, which shells take for no error.
    static void end_if_pipe_closed();

private:
    Kind kind_;
    std::bitset<32> taken_;  ///< By the signal's number.
};

}  // namespace motes
