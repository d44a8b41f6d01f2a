#pragma once

#include "motes/viewer.hpp"
#include "viewer/opening.hpp"
#include "viewer/step_clock.hpp"

namespace motes {

/// A question that waits for the user before something is lost.
struct Question {
    std::string text;
    std::string yes;
    std::function<void()> action;
};

/// The viewer without its window: a document, the simulation of it, and all that the keys and panels can do to them.
class Application {
public:
    /// This, or a later collect(), throws if the scene cannot start. `callers` is null, or a run of that scene to go on
    /// from.
    Application(const LoadedScene& loaded, Simulation* callers, const ViewerOptions& options,
                std::shared_ptr<GpuBackend> backend, std::function<void()> wake);

    Document document;
    View view;  ///< The document's, but for a race's colours. Call commit_view() after changing it.
    Camera camera;
    bool paused;
    bool plots;
    int phase_axis = 0;
    std::optional<Pick> pick;
    bool follow = false;
    bool has_opened_another = false;  ///< For the window to clear.
    std::optional<Question> question;
    std::string error;   ///< Shown until it is dismissed or mended.
    std::string notice;  ///< Shown for a moment.
    Stopwatch notice_age;
    /// While set, each reply stands for this much real time, so that a recording runs evenly.
    std::optional<double> fixed_frame_seconds;
    std::function<void(const std::optional<std::pair<Pick, Particle>>&)> on_probed;

    /// Takes up the reply to the last request, if it is ready. Returns whether there is a new one.
    bool collect();
    /// Sends the next request, if one is due. Returns whether its reply has been taken up already.
    bool proceed();
    /// Until those have something to do, unless the host's thread wakes the window sooner.
    double seconds_idle() const;
    const Reply& reply() const { return host_thread_->reply(); }
    const Host* settle(double seconds) { return host_thread_->settle(seconds); }
    /// Cuts all stepping short, unless the caller is to get the simulation. Only destruction may follow.
    void abandon();
    /// Waits for the step in hand, and leaves the caller's simulation, if any, as the window has it.
    void give_back();
    bool is_busy() const { return host_thread_->is_busy(); }
    bool is_settled() const { return !is_busy() && !has_news_ && !request_.goal && !opening_; }
    bool has_started() const { return host_thread_->has_started(); }
    /// The file that is being opened, or nothing.
    std::string opening() const { return opening_ ? opening_->name : ""; }
    std::size_t probes() const { return probes_; }

    bool has_callbacks() const { return options_.on_frame || options_.on_controls; }
    bool has_controls() const { return options_.on_controls && has_started(); }
    /// Only when it is not busy.
    void call_on_controls() { has_news_ |= call(options_.on_controls); }

    void toggle_pause();
    /// Pauses, and goes forward or back.
    void step(std::int64_t count);
    void seek(std::int64_t step);
    std::int64_t goal() const { return request_.goal.value_or(reply().step); }
    void restart();
    void send(Command command);
    void probe(const Probe& probe);
    void frame_everything();
    void look_again() { has_news_ = true; }

    const Race& race() const { return race_; }
    void set_race(const Race& race);
    /// After a change to document.draft.
    void commit();
    void commit_view(std::string_view key);
    void undo();
    void redo();
    /// Whether the run has been rewound to before an edit that the document holds.
    bool is_before_edits() const { return is_before_edits_; }
    /// Goes on from this step under the document's scene.
    void send_scene();

    void open(const std::string& path_or_name);
    void save(const std::filesystem::path& path, const SaveExtras& extras);
    /// In the working folder, under a name that starts with `stem` and is not taken.
    void save_checkpoint(std::string stem);
    void watch_file();
    /// Runs `action` now, or after asking if there are unsaved edits.
    void unless_edits_are_lost(std::string yes, std::function<void()> action);
    /// Shows an exception from `work` as the error. Returns whether there was none.
    bool attempt(const std::function<void()>& work);
    void tell(std::string text);
    void tell_all(const Texts& lines);

private:
    std::unique_ptr<HostThread> start(const Scene& scene, Resume resume) const;
    void retire(std::unique_ptr<HostThread> host_thread);
    void begin_opening(std::shared_ptr<Opening> next);
    void continue_opening();
    void adopt(Opening& next);
    void change_document(const std::function<void()>& change);
    void take_reply();
    bool call(const std::function<void(Simulation&)>& callback);
    void follow_edit(Scene before, Scene after);
    bool is_editing() const;
    bool has_work() const;
    void submit(std::int64_t steps);
    double steps_per_second() const;

    const ViewerOptions& options_;
    Simulation* callers_;
    std::shared_ptr<GpuBackend> backend_;
    std::function<void()> wake_;
    Race race_;
    std::unique_ptr<HostThread> host_thread_;
    /// Kept until they have stopped, so that nothing waits for them.
    std::vector<std::unique_ptr<HostThread>> retired_;
    std::shared_ptr<Opening> opening_;
    std::shared_ptr<const Scene> sent_;  ///< The scene at the end of the timeline.
    bool is_before_edits_ = false;
    bool needs_camera_ = true;
    std::size_t probes_ = 0;
    Request request_;  ///< What has gathered for the next one.
    bool has_news_ = true;
    std::int64_t steps_asked_ = 0;
    std::optional<std::int64_t> pause_at_;
    StepClock step_clock_;
    Stopwatch since_play_;
    Stopwatch since_edit_;
};

}  // namespace motes
