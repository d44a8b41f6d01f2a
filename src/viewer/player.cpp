#include "viewer/player.hpp"

namespace motes {

Player::Player(const Scene& scene, int threads, std::shared_ptr<GpuBackend> backend, std::function<void()> wake)
    : theatre_(scene, threads, std::move(backend)), wake_(std::move(wake)), thread_([this] { work(); }) {}

Player::~Player() {
    theatre_.abandon();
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
        theatre_.perform(*order_, spare_);
        lock.lock();
        order_.reset();
        changed_.notify_all();
        wake_();
    }
}

void Player::submit(Order order) {
    busy_ = true;
    spare_.frame.scale_top = shown_.frame.scale_top;
    spare_.frame.strain_top = shown_.frame.strain_top;
    ran_inline_ = theatre_.needs_context(order);
    if (ran_inline_) return theatre_.perform(order, spare_);
    const std::lock_guard lock(mutex_);
    order_ = std::move(order);
    changed_.notify_all();
}

bool Player::collect() {
    const std::lock_guard lock(mutex_);
    if (!busy_ || order_) return false;
    busy_ = false;
    std::swap(shown_, spare_);
    for (Layer& layer : spare_.frame.layers) layer.device.clear();
    return true;
}

const Theatre& Player::settle() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !order_; });
    return theatre_;
}

}  // namespace motes
