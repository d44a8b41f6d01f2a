#include "viewer/player.hpp"

#include "core/abandonment.hpp"

namespace motes {

Player::Player(Order first, int threads, std::shared_ptr<GpuBackend> backend, std::function<void()> wake)
    : theatre_(Scene(), threads, std::move(backend)), wake_(std::move(wake)) {
    theatre_.perform({}, shown_);
    submit(std::move(first));
    thread_ = std::thread([this] { work(); });
}

Player::~Player() {
    abandon();
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    changed_.notify_all();
    thread_.join();
}

void Player::work() {
    for (std::unique_lock lock(mutex_);;) {
        changed_.wait(lock, [&] { return order_ || closing_; });
        if (closing_) return;
        lock.unlock();
        perform(*order_);
        lock.lock();
        order_.reset();
        changed_.notify_all();
        wake_();
    }
}

void Player::perform(const Order& order) {
    const Abandonment abandonment(&theatre_.abandoned());
    theatre_.perform(order, spare_);
    if (has_started_ || theatre_.abandoned()) return;
    try {
        if (spare_.restart_error) std::rethrow_exception(spare_.restart_error);
        first_camera_ = motes::first_camera(theatre_.simulation());
    } catch (...) {
        start_error_ = std::current_exception();
    }
}

void Player::submit(Order order) {
    busy_ = true;
    spare_.frame.scale_top = shown_.frame.scale_top;
    spare_.frame.strain_top = shown_.frame.strain_top;
    ran_inline_ = theatre_.needs_context(order);
    if (ran_inline_) return perform(order);
    const std::lock_guard lock(mutex_);
    order_ = std::move(order);
    changed_.notify_all();
}

bool Player::collect() {
    const std::lock_guard lock(mutex_);
    if (!busy_ || order_) return false;
    if (start_error_) std::rethrow_exception(start_error_);
    busy_ = false;
    has_started_ = true;
    std::swap(shown_, spare_);
    for (Layer& layer : spare_.frame.layers) layer.device.clear();
    return true;
}

const Theatre* Player::settle(double seconds) {
    std::unique_lock lock(mutex_);
    const bool is_idle = changed_.wait_for(lock, std::chrono::duration<double>(seconds), [&] { return !order_; });
    return is_idle ? &theatre_ : nullptr;
}

}  // namespace motes
