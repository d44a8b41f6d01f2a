#include "platform/abandonment.hpp"

#include <chrono>

namespace motes {
namespace {

thread_local const Abandonment* innermost = nullptr;

}  // namespace

Abandonment::Abandonment(const std::atomic<bool>* flag, double grace) : flag_(flag), grace_(grace), outer_(innermost) {
    if (flag != nullptr) innermost = this;
}

Abandonment::Abandonment(const Abandonment* other) : outer_(innermost) { innermost = other; }

Abandonment::~Abandonment() { innermost = outer_; }

const Abandonment* Abandonment::current() { return innermost; }

void Abandonment::throw_after_grace() const {
    const double now = std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
    double unseen = 0;
    first_seen_.compare_exchange_strong(unseen, now);
    if (now - first_seen_ >= grace_) throw Abandoned();
}

void stop_if_abandoned() {
    if (innermost != nullptr) innermost->check();
}

}  // namespace motes
