#include "engine/float_fit.hpp"
#include "engine/outlook.hpp"
#include "engine/run_state.hpp"
#include "engine/stability.hpp"
#include "engine/stiffness.hpp"
#include "model/lineage.hpp"
#include "platform/abandonment.hpp"
#include "platform/parallel.hpp"

/// The part of RunState that changes a run between steps.
namespace motes {
namespace {

/// Working them out can take a trial run, so they are kept through an edit that leaves the stiffness as it was.
std::size_t substeps_for(const Plan& plan, const Plan* before) {
    const auto unchanged = [&](const char* key) { return before->scene->get(key) == plan.scene->get(key); };
    if (before != nullptr && std::ranges::all_of(std::array{"dt", "duration", "precision"}, unchanged) &&
        needs_same_substeps(before->system(), plan.system())) {
        return before->least_substeps;
    }
    return least_substeps(*plan.scene, plan.system());
}

/// An edit can only add to an outlook, since the particles still have the speeds that it allowed for.
void settle_substeps(Plan& plan, const Plan* before) {
    plan.substeps = plan.least_substeps = substeps_for(plan, before);
    if (!plan.traits.meets) return;
    const bool is_same = before != nullptr && before->dt == plan.dt && before->system() == plan.system();
    Outlook outlook = is_same ? before->outlook : outlook_at_start(plan.system(), plan.dt);
    if (before != nullptr) outlook.include(before->outlook);
    plan.allow_for(outlook);
}

void check_finite(const Vec3& place) {
    if (place * 0.0 != Vec3(0)) throw InputError("the pointer's place must be finite");
}

}  // namespace

void RunState::apply(const Command& command) {
    std::visit([&](const auto& one) { carry_out(one); }, command);
}

void RunState::carry_out(const command::Edit& edit) {
    const Abandonment abandonment(options_.abandoned);
    edit.scene->validate();
    check_float_fit(*edit.scene, scene_.get());
    configure(edit.scene);
}

void RunState::carry_out(const command::MovePointer& move) {
    check_finite(move.position);
    pointer_ = move.position;
    for (const auto& engine : engines_) steer(*engine);
}

void RunState::carry_out(const command::Grab& grab) {
    check_finite(grab.target);
    const bool drags_on = grab_ && grab_->system == grab.system && grab_->id == grab.id;
    grab_ = grab;
    if (!drags_on) return configure(scene_);
    for (const auto& engine : engines_) steer(*engine);
}

void RunState::carry_out(const command::Release& /*release*/) {
    grab_.reset();
    configure(scene_);
}

void RunState::steer(Engine& engine) const {
    engine.steer(pointer_, grab_ ? std::optional(grab_->target) : std::nullopt);
}

void RunState::use(SimulationOptions options) {
    options.threads = thread_count(options.threads);
    options_ = std::move(options);
    for (auto& engine : engines_) {
        std::unique_ptr<Engine> on_cpu = make_cpu_engine(engine->plan().in_float, options_.threads);
        on_cpu->take_over(*engine);
        engine = std::move(on_cpu);
    }
    configure(scene_);
}

/// Gives each system of the scene a plan, and an engine: the one that it had, if that is still of the right kind.
void RunState::configure(std::shared_ptr<const Scene> scene) {
    const Abandonment abandonment(options_.abandoned);
    // Whatever can refuse the scene comes before anything changes.
    struct Change {
        std::shared_ptr<Plan> plan;
        std::unique_ptr<Engine>* engine;
        bool on_gpu;
    };
    std::vector<Change> changes;
    const bool reread = scene_ && !scene->same_identity(*scene_) && scene->keys().title == scene_->keys().title;
    const auto forebears =
        forebears_of<System>(scene->systems, scene_ ? scene_->systems : std::span<const System>(), reread);
    for (std::size_t i = 0; i < scene->systems.size(); ++i) {
        const std::optional<std::size_t> forebear = forebears[i];
        std::unique_ptr<Engine>* engine = forebear ? &engines_[*forebear] : nullptr;
        auto plan = std::make_shared<Plan>(scene, i, options_);
        settle_substeps(*plan, engine != nullptr ? &(*engine)->plan() : nullptr);
        if (grab_ && grab_->system == i) plan->hold(grab_->id);
        const bool has_fallen_back = engine != nullptr && !(*engine)->fallback().empty();
        changes.push_back({plan, engine, options_.backend && !has_fallen_back && options_.backend->takes(*plan)});
    }

    std::vector<std::unique_ptr<Engine>> engines;
    for (const auto& [plan, old, on_gpu] : changes) {
        if (old != nullptr && (*old)->on_gpu() == on_gpu && (*old)->plan().in_float == plan->in_float) {
            engines.push_back(std::move(*old));
            continue;
        }
        engines.push_back(on_gpu ? options_.backend->make_engine(options_.threads)
                                 : make_cpu_engine(plan->in_float, options_.threads));
        if (old != nullptr) engines.back()->take_over(**old);
        rescue(engines.back());
    }
    engines_ = std::move(engines);
    scene_ = std::move(scene);
    if (scene_->keys().dt != clock_.dt) clock_ = {time(), scene_->keys().dt};
    for (std::size_t i = 0; i < engines_.size(); ++i) {
        do {
            engines_[i]->configure(changes[i].plan, time());
        } while (rescue(engines_[i]));
        steer(*engines_[i]);
    }
    for (const auto& engine : engines_) {
        if (engine->edit_failed()) throw RunError(engine->failure()->cause);
    }
}

}  // namespace motes
