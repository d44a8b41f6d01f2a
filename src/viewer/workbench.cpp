#include "viewer/workbench.hpp"

#include <fmt/format.h>

namespace motes {
namespace {

constexpr double shortest_frame = 1.0 / 120;

}  // namespace

Workbench::Workbench(const LoadedScene& loaded, const ViewerOptions& options, std::shared_ptr<GpuBackend> backend,
                     std::function<void()> wake)
    : document(loaded, options.adjust),
      paused(options.paused),
      plots(options.plots),
      options_(options),
      backend_(std::move(backend)),
      wake_(std::move(wake)),
      pause_at_(options.pause_at_step) {
    start(document, options.race, false);
    for (const std::string& note : loaded.notes) tell(note);
}

/// The old scene keeps running until the new one has started.
void Workbench::start(Document next, const Race& race, bool keep_view) {
    const Scene scene = race.applied_to(next.scene());
    auto player = std::make_unique<Player>(scene, options_.threads, backend_, wake_);
    if (!keep_view) camera = first_camera(player->settle().simulation());
    if (!keep_view || next.scene().view != document.scene().view) view = scene.view;
    player_ = std::move(player);
    document = std::move(next);
    race_ = race;
    order_ = {};
    pick.reset();
    error.clear();
    submit(0);
    player_->collect();
    take_report();
}

bool Workbench::attempt(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const std::exception& exception) {
        error = exception.what();
        return false;
    }
}

void Workbench::tell(std::string text) {
    notice = std::move(text);
    notice_age = {};
}

double Workbench::steps_per_second() const {
    return std::min(view.has("refresh") ? 1 / view.real("refresh") : view.real("speed") / report().frame.dt, 1e12);
}

void Workbench::submit(std::int64_t steps) {
    Order order = std::exchange(order_, {});
    order_.goal = order.goal;
    order.steps = steps;
    order.view = view;
    order.runners = race_.runners();
    order.pick = pick;
    order.plots = plots;
    order.phase_axis = phase_axis;
    order.idle = paused;
    order.wants_hash = paused && !options_.state_file.empty();
    has_news_ = false;
    player_->submit(std::move(order));
}

void Workbench::take_report() {
    const Report& now = report();
    if (order_.goal == now.step && !order_.restart) order_.goal.reset();
    if (pause_at_ && now.step >= *pause_at_) {
        pause_at_.reset();
        paused = has_news_ = true;
    }
    if (!now.error.empty()) {
        error = now.error;
        paused |= !now.edit_refused;
        order_.goal.reset();
        if (now.edit_refused) undo();
    }
    // The editor shows the scene of the moment on the timeline.
    if (now.replayed_scene && race_.integrators.empty() && *now.replayed_scene != document.scene()) {
        document.draft = *now.replayed_scene;
        document.commit();
    }
    if (now.bounds) camera.fit(*now.bounds);
    if (now.picked && follow) camera.look_at(now.picked->position);
    if (now.probed && on_probed) on_probed(*now.probed);
}

bool Workbench::update() {
    bool fresh = player_->collect();
    if (fresh) take_report();
    if (player_->is_busy()) return fresh;

    // Only now is it known how far play had gone.
    if (steps_asked_ != 0) seek((order_.restart && !order_.goal ? 0 : goal()) + std::exchange(steps_asked_, 0));
    std::int64_t steps = 0;
    if (paused || order_.goal) {
        since_play_ = {};
    } else if (since_play_.seconds() >= fixed_frame_seconds.value_or(shortest_frame) || has_news_) {
        const double seconds = std::exchange(since_play_, {}).seconds();
        steps = playback_.take(fixed_frame_seconds.value_or(seconds), steps_per_second());
        if (pause_at_) steps = std::min(steps, *pause_at_ - report().step);
        has_news_ |= fixed_frame_seconds.has_value();
    }
    if (steps > 0 || has_news_ || order_.goal || (paused && report().reference_is_behind)) submit(steps);
    // An order that ran on this thread is done, and has moved the particles that the last frame points to.
    if (player_->is_busy() && player_->ran_inline() && player_->collect()) {
        take_report();
        fresh = true;
    }
    return fresh;
}

double Workbench::seconds_idle() const {
    if (player_->is_busy()) return forever;
    if (has_news_ || order_.goal || (paused && report().reference_is_behind)) return 0;
    if (paused) return forever;
    return fixed_frame_seconds.value_or(std::max(playback_.seconds_until_due(steps_per_second()), shortest_frame)) -
           since_play_.seconds();
}

void Workbench::toggle_pause() {
    paused = !paused;
    has_news_ = true;
}

void Workbench::seek(std::int64_t step) {
    paused = has_news_ = true;
    order_.goal = std::max<std::int64_t>(step, 0);
}

void Workbench::step(std::int64_t count) {
    paused = has_news_ = true;
    steps_asked_ += count;
}

void Workbench::restart() {
    order_ = {};
    steps_asked_ = 0;
    has_news_ = true;
    attempt([&] { order_.restart = race_.applied_to(document.scene()); });
}

void Workbench::send(Command command) {
    // Of several moves or edits between two steps, only the last matters.
    if (!order_.commands.empty() && order_.commands.back().index() == command.index()) order_.commands.pop_back();
    order_.commands.push_back(std::move(command));
    has_news_ = true;
}

void Workbench::probe(const Probe& probe) {
    order_.probe = probe;
    has_news_ = true;
}

void Workbench::frame_everything() { order_.wants_bounds = has_news_ = true; }

void Workbench::set_race(const Race& race) {
    Race same_runners = race;
    same_runners.side_by_side = race_.side_by_side;
    const bool restarts = same_runners != race_;
    if (race.integrators.empty() != race_.integrators.empty()) {
        view.set("color_by", race.integrators.empty() ? document.scene().view.get("color_by") : "integrator");
    }
    race_ = race;
    if (restarts) restart();
}

void Workbench::send_scene() {
    attempt([&] {
        auto scene = std::make_shared<const Scene>(race_.applied_to(document.scene()));
        // Runners are told apart by their order, which adding or removing a system upsets.
        const bool reordered = !race_.integrators.empty() && scene->systems.size() != report().frame.layers.size();
        reordered ? restart() : send(command::Edit{std::move(scene)});
    });
}

void Workbench::commit() {
    error.clear();
    if (attempt([&] { document.commit(); })) send_scene();
}

void Workbench::undo() {
    if (!document.can_undo()) return;
    document.undo();
    send_scene();
}

void Workbench::redo() {
    if (!document.can_redo()) return;
    document.redo();
    send_scene();
}

void Workbench::unless_edits_are_lost(std::string yes, std::function<void()> action) {
    if (!document.has_unsaved_edits()) return action();
    question = {"This scene has edits that are not saved.", std::move(yes), std::move(action)};
}

void Workbench::open(const std::string& path_or_name) {
    unless_edits_are_lost("Discard them", [this, path_or_name] {
        attempt([&] {
            const LoadedScene loaded = load_scene(path_or_name);
            start({loaded, {}}, {}, false);
            has_opened_another = true;
            for (const std::string& note : loaded.notes) tell(note);
        });
    });
}

void Workbench::save(const std::filesystem::path& path) {
    const auto write = [this, path] {
        View with_camera = view;
        camera.store(with_camera);
        if (attempt([&] { document.save(path, with_camera); })) tell("Saved " + path.string());
    };
    attempt([&] {
        const std::string text = document.question_before_saving(path);
        text.empty() ? write() : void(question = Question{text, "Replace", write});
    });
}

void Workbench::watch_file() {
    if (question || !document.file_has_changed()) return;
    attempt([&] {
        const auto reload = [this, next = document.reloaded()] {
            if (attempt([&] { start(next, race_, true); })) tell("Reloaded " + document.path().filename().string());
        };
        unless_edits_are_lost("Discard them and reload the changed file", reload);
    });
}

}  // namespace motes
