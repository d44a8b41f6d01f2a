#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <vector>

namespace motes {

/// Marks an output as being written. A program that is told to stop winds all of them up from another thread, and so
/// need not wait for the work in hand. Make it the last member of its owner.
class Unfinished {
public:
    /// `wind_up` removes what is of no use, and says what it kept, if anything.
    explicit Unfinished(std::function<std::string()> wind_up);
    Unfinished(const Unfinished&) = delete;
    Unfinished& operator=(const Unfinished&) = delete;
    ~Unfinished();

    /// Nothing is wound up while this is held.
    [[nodiscard]] static std::unique_lock<std::recursive_mutex> hold();
    /// Says what was kept, or failed. Any other thread that then starts or completes an output waits for ever.
    static std::vector<std::string> wind_up_all();

private:
    std::function<std::string()> wind_up_;
};

}  // namespace motes
