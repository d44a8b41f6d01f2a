#include "platform/stop_signals.hpp"

#include <semaphore.h>

#include <array>
#include <csignal>
#include <ctime>

namespace motes {
namespace {

constexpr std::array stopping{SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU};

/// All that a handler touches is static, since it may still be running on another thread when its owner is gone.
struct Arrival {
    std::atomic<bool> flag;
    std::atomic<int> signal;
    std::atomic<std::time_t> time;
};
struct Takeover {
    StopSignals::Kind kind;
    struct sigaction former;
};
std::array<Arrival, 3> arrivals;     ///< The first of each kind.
std::array<Takeover, 32> takeovers;  ///< By the signal's number.
sem_t wake_up;

void die_of(int signal) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

void handle(int signal) {
    const Takeover& takeover = takeovers[signal];
    Arrival& first = arrivals[takeover.kind];
    const std::time_t now = std::time(nullptr);
    if (takeover.kind == StopSignals::ctrl_c) {
        takeover.former.sa_handler(signal);
    } else if (std::time_t never = 0; first.time.compare_exchange_strong(never, now)) {
        first.signal = signal;
    } else if (signal != SIGPIPE && now > first.time + 1) {  // `timeout` and a closing terminal send two at once.
        die_of(signal);
    }
    first.flag = true;
    if (takeover.kind == StopSignals::all) sem_post(&wake_up);
}

/// Notes what the signal does now, and says whether this kind takes it over.
bool takes(StopSignals::Kind kind, int signal, struct sigaction& now) {
    if (kind == StopSignals::ctrl_c && signal != SIGINT) return false;
    sigaction(signal, nullptr, &now);
    if (now.sa_handler == handle) return false;
    if (kind == StopSignals::all) return signal != SIGHUP || now.sa_handler != SIG_IGN;
    if (kind == StopSignals::unhandled)
        return now.sa_handler == SIG_DFL && (signal == SIGINT || signal == SIGTERM || signal == SIGHUP);
    return now.sa_handler != SIG_DFL && now.sa_handler != SIG_IGN && (now.sa_flags & SA_SIGINFO) == 0;
}

}  // namespace

StopSignals::StopSignals(Kind kind) : kind_(kind) {
    if (kind == all) {
        sem_init(&wake_up, 0, 0);
        std::signal(SIGXFSZ, SIG_IGN);
    }
    for (const int signal : stopping) {
        struct sigaction action {};
        if (!takes(kind, signal, action)) continue;
        takeovers[signal] = {kind, action};
        if (taken_.none()) arrivals[kind].flag = false;
        taken_.set(signal);
        action.sa_handler = handle;
        if (kind != ctrl_c) action.sa_flags = SA_RESTART;
        sigaction(signal, &action, nullptr);
    }
}

StopSignals::~StopSignals() {
    if (taken_.none()) return;
    for (const int signal : stopping) {
        if (!taken_[signal]) continue;
        // The host may have set another handler meanwhile, which stays.
        struct sigaction found {};
        sigaction(signal, &takeovers[signal].former, &found);
        if (found.sa_handler != handle) sigaction(signal, &found, nullptr);
    }
    Arrival& first = arrivals[kind_];
    first.time = 0;
    if (const int signal = first.signal.exchange(0); signal != 0) std::raise(signal);
}

bool StopSignals::has_arrived(Kind kind) { return arrivals[kind].flag; }

const std::atomic<bool>* StopSignals::flag() const { return taken_.any() ? &arrivals[kind_].flag : nullptr; }

void StopSignals::wait() {
    while (arrivals[all].signal == 0) sem_wait(&wake_up);
}

void StopSignals::end_if_pipe_closed() {
    if (arrivals[all].signal == SIGPIPE) die_of(SIGPIPE);
}

}  // namespace motes
