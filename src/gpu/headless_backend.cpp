#include "gpu/headless_backend.hpp"

#include "gl/devices.hpp"
#include "gl/headless.hpp"
#include "platform/machine.hpp"

namespace motes {
namespace {

/// Starts OpenGL only once some system could use it, since that takes longer than many a whole run.
class LazyBackend final : public Backend {
public:
    explicit LazyBackend(OnFallback on_fallback) : on_fallback_(std::move(on_fallback)) {}

    const std::string& device() const override { return device_; }
    bool takes(const Plan& plan) override {
        if (!wants_gpu(*plan.scene, BackendChoice::automatic)) return false;
        std::call_once(started_, [this] { start(); });
        return gpu_ && gpu_->takes(plan);
    }
    std::unique_ptr<Engine> make_engine(int threads) override { return gpu_->make_engine(threads); }
    bool gives_up(const Failure& failure) override { return gpu_->gives_up(failure); }

private:
    void start() {
        if (!has_graphics_card() && gl::device_wish({}).empty()) return;
        try {
            gpu_ = make_headless_backend(BackendChoice::automatic, {}, on_fallback_);
            device_ = gpu_->device();
        } catch (const RunError& error) {
            if (on_fallback_) on_fallback_(std::string("all systems run on the CPU: ") + error.what());
        }
    }

    OnFallback on_fallback_;
    std::once_flag started_;
    std::shared_ptr<GpuBackend> gpu_;
    std::string device_;
};

}  // namespace

std::shared_ptr<GpuBackend> make_headless_backend(BackendChoice choice, const std::string& device,
                                                  OnFallback on_fallback) {
    const auto context = std::make_shared<gl::DeviceContext>(gl::choose_device(device).handle);
    const auto destroy = [context](const GpuBackend* backend) {
        const gl::Current current(context.get());
        delete backend;
    };
    const gl::Current current(context.get());
    std::shared_ptr<GpuBackend> backend(new GpuBackend(context->capabilities(), choice, std::move(on_fallback)),
                                        destroy);
    backend->context = context.get();
    return backend;
}

std::shared_ptr<Backend> gpu_backend(BackendChoice choice, const std::string& device, OnFallback on_fallback) {
    if (choice == BackendChoice::gpu || !device.empty())
        return make_headless_backend(choice, device, std::move(on_fallback));
    return choice == BackendChoice::cpu ? nullptr : std::make_shared<LazyBackend>(std::move(on_fallback));
}

BackendChoice choice_for(const Simulation& simulation, BackendChoice wish) {
    if (wish != BackendChoice::automatic) return wish;
    const Backend* own = simulation.options().backend.get();
    if (const auto* gpu = dynamic_cast<const GpuBackend*>(own)) return gpu->choice();
    return own != nullptr ? BackendChoice::automatic : BackendChoice::cpu;
}

}  // namespace motes
