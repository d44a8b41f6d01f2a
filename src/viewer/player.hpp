#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "viewer/theatre.hpp"

namespace motes {

/// Runs a theatre on a thread of its own, so that a slow step never holds up the window. Orders that need the OpenGL
/// context run at once on the caller's.
class Player {
public:
    /// `wake` is called from the other thread when a report is ready.
    Player(const Scene& scene, int threads, std::shared_ptr<GpuBackend> backend, std::function<void()> wake);
    Player(const Player&) = delete;
    Player& operator=(const Player&) = delete;
    ~Player();

    bool is_busy() const { return busy_; }
    bool ran_inline() const { return ran_inline_; }
    /// Only when it is not busy.
    void submit(Order order);
    /// Takes up the answer to the last order, if it is ready.
    bool collect();
    const Report& report() const { return shown_; }
    /// Waits for the order in hand.
    const Theatre& settle();

private:
    void work();

    Theatre theatre_;
    std::function<void()> wake_;
    Report shown_;
    Report spare_;
    bool busy_ = false;
    bool ran_inline_ = false;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<Order> order_;  ///< Set until it has been carried out.
    bool closing_ = false;
    std::thread thread_;
};

}  // namespace motes
