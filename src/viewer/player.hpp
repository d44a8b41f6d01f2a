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
    /// Starts `first.restart`, as the first order. Until then its report is of an empty scene. `wake` is called from
    /// the other thread when a report is ready.
    Player(Order first, int threads, std::shared_ptr<GpuBackend> backend, std::function<void()> wake);
    Player(const Player&) = delete;
    Player& operator=(const Player&) = delete;
    ~Player();

    bool is_busy() const { return busy_; }
    bool ran_inline() const { return ran_inline_; }
    /// Only when it is not busy.
    void submit(Order order);
    /// Takes up the answer to the last order, if it is ready. Throws, as Simulation does, if the scene cannot start.
    bool collect();
    const Report& report() const { return shown_; }
    bool has_started() const { return has_started_; }
    /// Frames the scene, once it has started.
    const Camera& first_camera() const { return first_camera_; }
    /// Waits that long at most for the order in hand. Null if it is still being carried out.
    const Theatre* settle(double seconds);
    /// Cuts the order in hand short, without waiting. Only settle() and destruction may follow.
    void abandon() { theatre_.abandon(); }

private:
    void work();
    void perform(const Order& order);

    Theatre theatre_;
    std::function<void()> wake_;
    Report shown_;
    Report spare_;
    bool busy_ = false;
    bool ran_inline_ = false;
    bool has_started_ = false;
    Camera first_camera_;
    std::exception_ptr start_error_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<Order> order_;  ///< Set until it has been carried out.
    bool closing_ = false;
    std::thread thread_;
};

}  // namespace motes
