#pragma once

#include "motes/viewer.hpp"
#include "viewer/document.hpp"
#include "viewer/playback.hpp"
#include "viewer/player.hpp"

namespace motes {

/// A question that waits for the user before something is lost.
struct Question {
    std::string text;
    std::string yes;
    std::function<void()> action;
};

/// The viewer without its window: a document, the simulation of it, and all that the keys and panels can do to them.
class Workbench {
public:
    /// Throws if the scene cannot start.
    Workbench(const LoadedScene& loaded, const ViewerOptions& options, std::shared_ptr<GpuBackend> backend,
              std::function<void()> wake);

    Document document;
    View view;  ///< Call look_again() after changing it.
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
    /// While set, each report stands for this much real time, so that a recording runs evenly.
    std::optional<double> fixed_frame_seconds;
    std::function<void(const std::optional<std::pair<Pick, Particle>>&)> on_probed;

    /// Collects a report and sends the next order. Returns whether there is a new report.
    bool update();
    /// Until update() has something to do, unless the player wakes it sooner.
    double seconds_idle() const;
    const Report& report() const { return player_->report(); }
    const Theatre& settle() { return player_->settle(); }
    bool is_settled() const { return !player_->is_busy() && !has_news_ && !order_.goal; }

    void toggle_pause();
    /// Pauses, and goes forward or back.
    void step(std::int64_t count);
    void seek(std::int64_t step);
    std::int64_t goal() const { return order_.goal.value_or(report().step); }
    void restart();
    void send(Command command);
    void probe(const Probe& probe);
    void frame_everything();
    void look_again() { has_news_ = true; }

    const Race& race() const { return race_; }
    void set_race(const Race& race);
    /// After a change to document.draft.
    void commit();
    void undo();
    void redo();

    void open(const std::string& path_or_name);
    void save(const std::filesystem::path& path);
    void watch_file();
    /// Runs `action` now, or after asking if there are unsaved edits.
    void unless_edits_are_lost(std::string yes, std::function<void()> action);
    /// Shows an exception from `work` as the error. Returns whether there was none.
    bool attempt(const std::function<void()>& work);
    void tell(std::string text);

private:
    void start(Document next, const Race& race, bool keep_view);
    void send_scene();
    void take_report();
    void submit(std::int64_t steps);
    double steps_per_second() const;

    const ViewerOptions& options_;
    std::shared_ptr<GpuBackend> backend_;
    std::function<void()> wake_;
    Race race_;
    std::unique_ptr<Player> player_;
    Order order_;  ///< What has gathered for the next one.
    bool has_news_ = true;
    std::int64_t steps_asked_ = 0;
    std::optional<std::int64_t> pause_at_;
    Playback playback_;
    Stopwatch since_play_;
};

}  // namespace motes
