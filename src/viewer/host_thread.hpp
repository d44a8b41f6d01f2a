#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "viewer/host.hpp"

namespace motes {

/// Runs a host on a thread of its own, so that a slow step never holds up the window. Requests that need the OpenGL
/// context run at once on the caller's.
class HostThread {
public:
    /// Starts `first.restart`, as the first request. Until then its reply is of an empty scene. `wake` is called from
    /// the other thread when a reply is ready.
    HostThread(Request first, int threads, std::shared_ptr<GpuBackend> backend, std::function<void()> wake);
    HostThread(const HostThread&) = delete;
    HostThread& operator=(const HostThread&) = delete;
    ~HostThread();

    bool is_busy() const { return busy_; }
    bool ran_inline() const { return ran_inline_; }
    /// Only when it is not busy.
    void submit(Request request);
    /// Takes up the reply to the last request, if it is ready. Throws, as Simulation does, if the scene cannot start.
    bool collect();
    const Reply& reply() const { return shown_; }
    bool has_started() const { return has_started_; }
    /// Frames the scene, once it has started.
    const Camera& first_camera() const { return first_camera_; }
    /// Waits that long at most for the request in hand. Null if it is still being carried out.
    Host* settle(double seconds);
    /// Cuts the request in hand short, without waiting. Only settle() and destruction may follow.
    void abandon() { host_.abandon(); }

private:
    void work();
    void perform(const Request& request);

    Host host_;
    std::function<void()> wake_;
    Reply shown_;
    Reply spare_;
    bool busy_ = false;
    bool ran_inline_ = false;
    bool has_started_ = false;
    Camera first_camera_;
    std::exception_ptr start_error_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<Request> request_;  ///< Set until it has been carried out.
    bool closing_ = false;
    std::thread thread_;
};

}  // namespace motes
