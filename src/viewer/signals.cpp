#include "viewer/signals.hpp"

#include <atomic>
#include <csignal>

namespace motes {
namespace {

std::atomic<int> arrived = 0;

}  // namespace

HeldSignals::HeldSignals() {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action {};
        sigaction(signal, nullptr, &action);
        if (action.sa_handler != SIG_DFL) continue;
        action.sa_handler = [](int number) { arrived = number; };
        action.sa_flags = SA_RESETHAND | SA_RESTART;
        sigaction(signal, &action, nullptr);
        held_.push_back(signal);
    }
}

HeldSignals::~HeldSignals() {
    for (const int signal : held_) std::signal(signal, SIG_DFL);
    if (has_arrived()) std::raise(arrived.exchange(0));
}

bool HeldSignals::has_arrived() { return arrived != 0; }

}  // namespace motes
