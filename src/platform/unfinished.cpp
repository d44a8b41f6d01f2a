#include "platform/unfinished.hpp"

namespace motes {
namespace {

struct Register {
    std::recursive_mutex mutex;
    std::vector<const Unfinished*> newest_first;
};

/// Never destroyed, since a signal may come while the program exits.
Register& outputs() {
    static auto* const all = new Register;
    return *all;
}

}  // namespace

Unfinished::Unfinished(std::function<std::string()> wind_up) : wind_up_(std::move(wind_up)) {
    const auto held = hold();
    outputs().newest_first.insert(outputs().newest_first.begin(), this);
}

Unfinished::~Unfinished() {
    const auto held = hold();
    std::erase(outputs().newest_first, this);
}

std::unique_lock<std::recursive_mutex> Unfinished::hold() { return std::unique_lock(outputs().mutex); }

std::vector<std::string> Unfinished::wind_up_all() {
    outputs().mutex.lock();
    std::vector<std::string> remarks;
    for (const Unfinished* output : outputs().newest_first) {
        try {
            if (const std::string what = output->wind_up_(); !what.empty()) remarks.push_back("kept " + what);
        } catch (const std::exception& error) {
            remarks.emplace_back(error.what());
        }
    }
    return remarks;
}

}  // namespace motes
