#include "viewer/application.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/history.hpp"
#include "viewer/carry.hpp"
#include "viewer/finally.hpp"

namespace motes {
namespace {

constexpr double shortest_frame = 1.0 / 120;

bool run_alike(const Scene& one, const Scene& other) {
    return static_cast<const Settings&>(one) == other && one.systems == other.systems;
}

std::pair<std::uint64_t, std::int64_t> revision_of(const Simulation& simulation) {
    return {simulation.history().revision(), simulation.steps()};
}

Resume resume_of(const Simulation& simulation) {
    return [&simulation](const Scene& scene, SimulationOptions options) {
        Simulation resumed(simulation, std::move(options));
        if (!run_alike(scene, resumed.scene())) resumed.apply(command::Edit{std::make_shared<const Scene>(scene)});
        return resumed;
    };
}

}  // namespace

Application::Application(const LoadedScene& loaded, Simulation* callers, const ViewerOptions& options,
                         std::shared_ptr<GpuBackend> backend, std::function<void()> wake)
    : document(loaded, options.adjust),
      paused(options.paused),
      plots(options.plots),
      options_(options),
      callers_(callers),
      backend_(std::move(backend)),
      wake_(std::move(wake)),
      race_(options.race),
      sent_(std::make_shared<const Scene>(race_.applied_to(document.scene()))),
      pause_at_(options.pause_at_step) {
    view = sent_->view;
    host_thread_ = start(*sent_, !race_.integrators.empty() ? nullptr
                                 : callers != nullptr       ? resume_of(*callers)
                                                            : resume_of(loaded));
    tell_all(loaded.notes);
    // Most scenes start at once, and then the window never shows an empty one.
    host_thread_->settle(0.15);
    if (host_thread_->collect()) take_reply();
}

std::unique_ptr<HostThread> Application::start(const Scene& scene, Resume resume) const {
    Request first;
    first.restart = scene;
    first.resume = std::move(resume);
    first.view = scene.view;
    return std::make_unique<HostThread>(std::move(first), options_.threads, backend_, wake_);
}

void Application::retire(std::unique_ptr<HostThread> host_thread) {
    if (!host_thread) return;
    host_thread->abandon();
    retired_.push_back(std::move(host_thread));
}

void Application::abandon() {
    begin_opening(nullptr);
    if (callers_ == nullptr) host_thread_->abandon();
}

void Application::give_back() {
    if (callers_ == nullptr || !has_started()) return;
    const Host* host = nullptr;
    while (host == nullptr) host = settle(1);
    *callers_ = Simulation(host->simulation(), callers_->options());
}

/// Returns whether the callback changed the simulation.
bool Application::call(const std::function<void(Simulation&)>& callback) {
    Host& host = *host_thread_->settle(0);
    if (host.abandoned()) return false;
    const std::shared_ptr<const Scene> before = host.simulation().shared_scene();
    const auto revision = revision_of(host.simulation());
    const auto in_callers_place = [&](Simulation& simulation) {
        std::swap(simulation, *callers_);
        try_finally([&] { callback(*callers_); }, [&] { std::swap(simulation, *callers_); });
    };
    if (!attempt([&] { host.lend(callers_ != nullptr ? in_callers_place : callback); })) {
        paused = true;
        request_.goal.reset();
    }
    const Simulation& simulation = host.simulation();
    if (revision_of(simulation) == revision && simulation.shared_scene() == before) return false;
    if (simulation.steps() < host.end()) return true;  // it only rewound

    const bool is_edited = simulation.shared_scene() != before;
    if (is_edited) attempt([&] { follow_edit(*before, simulation.scene()); });
    // The document may hold more than the run: edits that wait or were rewound, and this one for the other runners.
    if (run_alike(*before, *sent_) && race_.integrators.empty()) {
        sent_ = simulation.shared_scene();
    } else if (is_edited || is_before_edits_) {
        send_scene();
    }
    return true;
}

void Application::follow_edit(Scene before, Scene after) {
    since_edit_ = {};
    for (Scene* scene : {&before, &after}) scene->systems.resize(scene->systems.size() / race_.runners());
    carry_changes(before.view, after.view, view);
    document.follow(before, after);
}

bool Application::is_editing() const { return since_edit_.seconds() < 0.3; }

bool Application::has_work() const {
    return has_news_ || request_.goal || (paused && reply().reference_is_behind) ||
           (reply().estimates_are_stale && !is_editing());
}

bool Application::attempt(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const std::exception& exception) {
        error = exception.what();
        return false;
    }
}

void Application::tell(std::string text) {
    notice = std::move(text);
    notice_age = {};
}

void Application::tell_all(const Texts& lines) { tell(fmt::format("{}", fmt::join(lines, "\n"))); }

double Application::steps_per_second() const {
    const ViewKeys keys = view.keys();
    return std::min(keys.refresh ? 1 / *keys.refresh : keys.speed / reply().frame.dt, 1e12);
}

void Application::submit(std::int64_t steps) {
    Request request = std::exchange(request_, {});
    request_.goal = request.goal;
    request.steps = steps;
    request.view = view;
    request.runners = race_.runners();
    request.pick = pick;
    request.plots = plots;
    request.phase_axis = phase_axis;
    request.idle = paused;
    request.editing = is_editing();
    request.wants_hash = paused && !options_.state_file.empty();
    has_news_ = false;
    host_thread_->submit(std::move(request));
}

void Application::take_reply() {
    const Reply& now = reply();
    if (request_.goal && std::max(*request_.goal, now.earliest) == now.step && !request_.restart) request_.goal.reset();
    if (pause_at_ && now.step >= *pause_at_) {
        pause_at_.reset();
        paused = has_news_ = true;
    }
    if (!now.error.empty()) {
        error = now.error;
        paused |= !now.edit_refused;
        request_.goal.reset();
        if (now.edit_refused && document.can_undo()) {
            undo();
            send_scene();
        }
    }
    is_before_edits_ = now.step < now.end && !run_alike(*now.frame.scene, *sent_);
    if (std::exchange(needs_camera_, false)) camera = host_thread_->first_camera();
    if (now.bounds) camera.fit(*now.bounds);
    if (now.picked && follow) camera.look_at(now.picked->position);
    if (now.probed && on_probed) on_probed(*now.probed);
    if (!now.checkpoint.empty()) tell("Saved " + now.checkpoint.string());
    // In play, the next frame shows what it did.
    if (now.went_further && options_.on_frame && call(options_.on_frame)) has_news_ |= paused;
}

bool Application::collect() {
    if (opening_ && !question) continue_opening();
    std::erase_if(retired_, [](const auto& host_thread) { return host_thread->settle(0) != nullptr; });
    if (!host_thread_->collect()) return false;
    take_reply();
    return true;
}

bool Application::proceed() {
    if (is_busy()) return false;
    // Only now is it known how far play had gone.
    if (steps_asked_ != 0) seek((request_.restart && !request_.goal ? 0 : goal()) + std::exchange(steps_asked_, 0));
    std::int64_t steps = 0;
    if (paused || request_.goal) {
        since_play_ = {};
    } else if (since_play_.seconds() >= fixed_frame_seconds.value_or(shortest_frame) || has_news_) {
        const double seconds = std::exchange(since_play_, {}).seconds();
        steps = step_clock_.take(fixed_frame_seconds.value_or(seconds), steps_per_second());
        if (pause_at_) steps = std::min(steps, *pause_at_ - reply().step);
        has_news_ |= fixed_frame_seconds.has_value();
    }
    if (steps > 0 || has_work()) submit(steps);
    // A request that ran on this thread is done, and has moved the particles that the last frame points to.
    return is_busy() && host_thread_->ran_inline() && collect();
}

double Application::seconds_idle() const {
    if (opening_ && !question) return shortest_frame;
    if (is_busy()) return forever;
    if (has_work()) return 0;
    if (paused) return forever;
    return fixed_frame_seconds.value_or(std::max(step_clock_.seconds_until_due(steps_per_second()), shortest_frame)) -
           since_play_.seconds();
}

void Application::toggle_pause() {
    paused = !paused;
    has_news_ = true;
}

void Application::seek(std::int64_t step) {
    paused = has_news_ = true;
    request_.goal = std::max<std::int64_t>(step, 0);
}

void Application::step(std::int64_t count) {
    paused = has_news_ = true;
    steps_asked_ += count;
}

void Application::restart() {
    request_ = {};
    steps_asked_ = 0;
    has_news_ = true;
    attempt([&] {
        request_.restart = race_.applied_to(document.scene());
        sent_ = std::make_shared<const Scene>(*request_.restart);
    });
}

void Application::send(Command command) {
    // A command makes the timeline forget what came after, so the edits that lay there take effect here.
    if (is_before_edits_ && request_.commands.empty() && !std::holds_alternative<command::Edit>(command)) send_scene();
    // Of several moves or edits between two steps, only the last matters.
    if (!request_.commands.empty() && request_.commands.back().index() == command.index()) request_.commands.pop_back();
    request_.commands.push_back(std::move(command));
    has_news_ = true;
}

void Application::probe(const Probe& probe) {
    request_.probe = probe;
    ++probes_;
    has_news_ = true;
}

void Application::frame_everything() { request_.wants_bounds = has_news_ = true; }

void Application::set_race(const Race& race) {
    Race same_runners = race;
    same_runners.side_by_side = race_.side_by_side;
    const bool restarts = same_runners != race_;
    if (race.integrators.empty() != race_.integrators.empty()) {
        ViewKeys keys = view.keys();
        keys.color_by = race.integrators.empty() ? document.scene().view.keys().color_by : "integrator";
        view.set_keys(keys);
    }
    race_ = race;
    if (restarts) restart();
}

void Application::send_scene() {
    since_edit_ = {};
    attempt([&] {
        sent_ = std::make_shared<const Scene>(race_.applied_to(document.scene()));
        // Runners are told apart by their order, which adding or removing a system upsets.
        const bool reordered = !race_.integrators.empty() && sent_->systems.size() != reply().frame.layers.size();
        reordered ? restart() : send(command::Edit{sent_});
    });
}

/// A change of the view alone leaves the run and its timeline as they are.
void Application::change_document(const std::function<void()>& change) {
    const Scene before = document.scene();
    if (!attempt(change)) return;
    carry_changes(before.view, document.scene().view, view);
    has_news_ = true;
    if (!run_alike(before, document.scene())) send_scene();
}

void Application::commit() {
    error.clear();
    change_document([&] { document.commit(); });
}

void Application::commit_view(std::string_view key) {
    document.draft.view.set(key, view.get(key));
    change_document([&] { document.commit(); });
}

void Application::undo() {
    change_document([&] { document.undo(); });
}

void Application::redo() {
    change_document([&] { document.redo(); });
}

void Application::unless_edits_are_lost(std::string yes, std::function<void()> action) {
    if (!document.has_unsaved_edits()) return action();
    question = {"This scene has edits that are not saved.", std::move(yes), std::move(action)};
}

void Application::open(const std::string& path_or_name) {
    attempt([&] { begin_opening(std::make_shared<Opening>(path_or_name, false, nullptr, Race())); });
}

void Application::watch_file() {
    if (question || opening_ || !document.file_has_changed()) return;
    attempt([&] { begin_opening(std::make_shared<Opening>(document.path(), true, document.options(), race_)); });
}

void Application::begin_opening(std::shared_ptr<Opening> next) {
    if (opening_) retire(std::move(opening_->host_thread));
    opening_ = std::move(next);
}

/// The question comes last, so that it covers edits made meanwhile, and is never asked for a scene that cannot start.
void Application::continue_opening() {
    bool has_started = false;
    if (!attempt([&] { has_started = opening_->advance(std::bind_front(&Application::start, this)); }))
        opening_.reset();
    if (!has_started) return;
    const std::shared_ptr<Opening> next = std::move(opening_);
    unless_edits_are_lost(next->is_reload ? "Discard them and reload the changed file" : "Discard them",
                          [this, next] { adopt(*next); });
}

void Application::adopt(Opening& next) {
    retire(std::exchange(host_thread_, std::move(next.host_thread)));
    document = std::move(*next.document);
    race_ = next.race;
    sent_ = reply().frame.scene;
    view = sent_->view;
    needs_camera_ |= !next.is_reload;
    has_opened_another = !next.is_reload;
    request_ = {};
    steps_asked_ = 0;
    has_news_ = true;
    pick.reset();
    error.clear();
    take_reply();
    if (next.is_reload) next.notes.insert(next.notes.begin(), "Reloaded " + next.name);
    tell_all(next.notes);
}

void Application::save_checkpoint(std::string stem) {
    request_.checkpoint = std::move(stem);
    has_news_ = true;
}

void Application::save(const std::filesystem::path& path, const SaveExtras& extras) {
    const auto write = [this, path, extras] {
        change_document([&] {
            document.save(path, extras);
            tell("Saved " + path.string());
        });
    };
    attempt([&] {
        const std::string text = document.question_before_saving(path);
        text.empty() ? write() : void(question = Question{text, "Replace", write});
    });
}

}  // namespace motes
