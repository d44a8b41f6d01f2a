#include "viewer/host_thread.hpp"

#include "platform/abandonment.hpp"

namespace motes {

HostThread::HostThread(Request first, int threads, std::shared_ptr<GpuBackend> backend, std::function<void()> wake)
    : host_(Scene(), threads, std::move(backend)), wake_(std::move(wake)) {
    host_.perform({}, shown_);
    submit(std::move(first));
    thread_ = std::thread([this] { work(); });
}

HostThread::~HostThread() {
    abandon();
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    changed_.notify_all();
    thread_.join();
}

void HostThread::work() {
    for (std::unique_lock lock(mutex_);;) {
        changed_.wait(lock, [&] { return request_ || closing_; });
        if (closing_) return;
        lock.unlock();
        perform(*request_);
        lock.lock();
        request_.reset();
        changed_.notify_all();
        wake_();
    }
}

void HostThread::perform(const Request& request) {
    const Abandonment abandonment(&host_.abandoned());
    host_.perform(request, spare_);
    if (has_started_ || host_.abandoned()) return;
    try {
        if (spare_.restart_error) std::rethrow_exception(spare_.restart_error);
        first_camera_ = motes::first_camera(host_.simulation());
    } catch (...) {
        start_error_ = std::current_exception();
    }
}

void HostThread::submit(Request request) {
    busy_ = true;
    spare_.frame.scale = shown_.frame.scale;
    spare_.frame.strain_top = shown_.frame.strain_top;
    ran_inline_ = host_.needs_context(request);
    if (ran_inline_) return perform(request);
    const std::lock_guard lock(mutex_);
    request_ = std::move(request);
    changed_.notify_all();
}

bool HostThread::collect() {
    const std::lock_guard lock(mutex_);
    if (!busy_ || request_) return false;
    if (start_error_) std::rethrow_exception(start_error_);
    busy_ = false;
    has_started_ = true;
    std::swap(shown_, spare_);
    for (Layer& layer : spare_.frame.layers) layer.device.clear();
    return true;
}

Host* HostThread::settle(double seconds) {
    std::unique_lock lock(mutex_);
    const bool is_idle = changed_.wait_for(lock, std::chrono::duration<double>(seconds), [&] { return !request_; });
    return is_idle ? &host_ : nullptr;
}

}  // namespace motes
