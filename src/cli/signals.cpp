#include "cli/signals.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <ctime>
#include <thread>

#include "io/unfinished.hpp"
#include "motes/error.hpp"

namespace motes::cli {
namespace {

std::atomic<int> first_signal = 0;
std::atomic<std::time_t> first_time = 0;
std::atomic<bool> polled = false;  ///< Through throw_if_signalled().
std::atomic<bool> ending = false;
sem_t wake_up;

void die_of(int signal) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void note_signal(int signal) {
    const std::time_t now = std::time(nullptr);
    if (std::time_t never = 0; !first_time.compare_exchange_strong(never, now)) {
        // `timeout` and a closing terminal each send theirs twice at once.
        if (signal != SIGPIPE && now > first_time + 1) die_of(signal);
        return;
    }
    first_signal = signal;
    ending = !polled;
    if (ending) sem_post(&wake_up);
}

/// On a thread of its own, since a handler can do little, and the main thread may be in a long step or a blocked write.
void end_at_signal() {
    while (sem_wait(&wake_up) != 0) {
    }
    std::string remarks;
    for (const std::string& remark : Unfinished::wind_up_all()) remarks += "; " + remark;
    // A reader that has had enough, such as `head`, is no error to report.
    if (first_signal == SIGPIPE) die_of(SIGPIPE);
    const std::string clear_line = isatty(STDERR_FILENO) != 0 ? "\r\x1b[K" : "";
    const std::string message =
        clear_line + "motes: interrupted" + (remarks.empty() ? "; no unfinished file was kept" : remarks) + "\n";
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
    _exit(1);
}

}  // namespace

void catch_signals() {
    sem_init(&wake_up, 0, 0);
    std::thread(end_at_signal).detach();
    struct sigaction action {};
    action.sa_handler = note_signal;
    action.sa_flags = SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM, SIGQUIT, SIGPIPE, SIGXCPU}) sigaction(signal, &action, nullptr);
    const bool under_nohup = std::signal(SIGHUP, SIG_IGN) == SIG_IGN;
    if (!under_nohup) sigaction(SIGHUP, &action, nullptr);
    // A file past the size limit should be a write error, like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
}

void throw_if_signalled() {
    polled = true;
    if (first_signal != 0) throw RunError("interrupted");
}

void yield_to_signal() {
    while (ending) pause();
}

}  // namespace motes::cli
