#include "motes/viewer.hpp"

#include "gpu/headless_backend.hpp"
#include "platform/memory.hpp"
#include "platform/stop_signals.hpp"
#include "viewer/finally.hpp"
#include "viewer/input.hpp"
#include "viewer/legend.hpp"
#include "viewer/panels/panels.hpp"
#include "viewer/rescue.hpp"

namespace motes {
namespace {

constexpr double tick_seconds = 0.1;
constexpr int ticks_between_chores = 3;
constexpr double closing_seconds = 0.2;  // that on_close waits for a step to end
constexpr double notice_seconds = 5;
constexpr int settling_frames = 3;  // ImGui needs a few to lay out what an event opened

class Viewer {
public:
    Viewer(const LoadedScene& scene, Simulation* callers, const ViewerOptions& options)
        : options_(options),
          window_(options.width, options.height, options.device),
          renderer_(make_renderer()),
          offscreen_(renderer_),
          application_(scene, callers, options, make_backend(), Window::wake),
          ui_{.application = application_,
              .offscreen = offscreen_,
              .device = window_.capabilities().renderer,
              .panel = options.panel,
              .open_scene_list = options.scene_list,
              .names_widgets = !options.state_file.empty()},
          input_(ui_) {}
    Viewer(const Viewer&) = delete;
    Viewer& operator=(const Viewer&) = delete;
    /// The window goes first, since the other threads may need a moment to stop.
    ~Viewer() {
        window_.hide();
        ui_.cancel_comparison();
        application_.abandon();
    }

    void run() {
        try_finally([&] { play(); },
                    [&] {
                        window_.hide();
                        application_.give_back();
                    });
        if (!ui_.quit || !options_.on_close) return;
        const Host* host = application_.has_started() ? application_.settle(closing_seconds) : nullptr;
        if (host != nullptr && !host->abandoned())
            return options_.on_close(host->simulation(), host->stepping_seconds());
        std::fputs("motes: closed in the middle of a step, so there is no last state to report\n", stderr);
    }

private:
    void play() {
        const Rescue rescue(ui_);
        while (!ui_.quit && !StopSignals::has_arrived()) {
            const std::vector<Event> events =
                window_.wait(std::min(seconds_idle(), tick_seconds - since_tick_.seconds()));
            for (const Event& event : events) input_.handle(event);
            if (!events.empty()) frames_owed_ = settling_frames;
            if (since_tick_.seconds() >= tick_seconds) tick();
            if (!ui_.quit && window_.is_visible()) take_turn();
        }
    }

    double seconds_idle() const {
        if (!window_.is_visible()) return forever;
        if ((frames_owed_ > 0 || is_fresh_) && can_draw()) return 0;
        return ui_.callbacks_must_wait() ? forever : application_.seconds_idle();
    }

    /// The user's controls are part of every frame, and are never called during a step.
    bool can_draw() const {
        return !application_.has_controls() || !application_.is_busy() || ui_.callbacks_must_wait();
    }

    void note_fallback(std::string text) {
        text[0] = static_cast<char>(std::toupper(text[0]));
        untold_fallbacks_.push_back(text + ".");
    }

    /// What it does without stays in the panel, as a system's fallback does under that system.
    Renderer make_renderer() {
        return Renderer(window_.capabilities(), [this](const std::string& text) {
            note_fallback(text);
            ui_.fallbacks.push_back(untold_fallbacks_.back());
        });
    }

    std::shared_ptr<GpuBackend> make_backend() {
        auto backend = std::make_shared<GpuBackend>(window_.capabilities(), options_.backend,
                                                    [this](const std::string& text) { note_fallback(text); });
        backend->during_long_step = [this] { leave_step_if_closing(); };
        return backend;
    }

    /// A step on the GPU has the window's thread, so it must look for the end itself.
    void leave_step_if_closing() {
        try {
            if (options_.on_tick) options_.on_tick();
        } catch (...) {
            interruption_ = std::current_exception();
        }
        ui_.quit = !application_.document.has_unsaved_edits() &&
                   std::ranges::any_of(window_.peek(), [&](const Event& event) { return input_.asks_to_quit(event); });
        if (ui_.quit || interruption_ || StopSignals::has_arrived()) application_.abandon();
    }

    void tick() {
        since_tick_ = {};
        if (options_.on_tick) options_.on_tick();
        if (++ticks_ % ticks_between_chores != 0) return;
        // Resizes and changes of scene leave holes of tens of megabytes in the heap.
        if (ticks_ % (16 * ticks_between_chores) == 0) release_free_memory();
        if (application_.notice_age.seconds() > notice_seconds) application_.notice.clear();
        application_.watch_file();
        std::erase_if(ui_.cancelled, [](const auto& job) { return job->has_stopped(); });
        if (ui_.comparing) frames_owed_ = settling_frames;
        if (ImGui::GetIO().WantTextInput) frames_owed_ = std::max(frames_owed_, 1);
    }

    /// A step runs while the frame before it is drawn; but with the user's controls, the two take turns.
    void take_turn() {
        const Stopwatch stopwatch;
        if (ui_.callbacks_must_wait()) return show_frame(stopwatch);
        is_fresh_ |= application_.collect();
        if (!options_.on_controls) is_fresh_ |= application_.proceed();
        if (can_draw()) show_frame(stopwatch);
        if (options_.on_controls && !window_.has_unseen_clicks() && !ui_.callbacks_must_wait())
            is_fresh_ |= application_.proceed();
    }

    /// If there is anything new to show. `stopwatch` has timed the frame so far.
    void show_frame(const Stopwatch& stopwatch) {
        if (interruption_) std::rethrow_exception(interruption_);
        if (ui_.quit || StopSignals::has_arrived()) return;
        if (!untold_fallbacks_.empty()) application_.tell_all(std::exchange(untold_fallbacks_, {}));
        const bool fresh = std::exchange(is_fresh_, false);
        if (fresh && !application_.paused) ui_.recorder.add_frame();
        if (fresh) frames_owed_ = std::max(frames_owed_, application_.paused ? 2 : 1);
        const Messages messages{application_.error, application_.notice, application_.opening(),
                                application_.question.has_value()};
        if (std::exchange(messages_, messages) != messages) frames_owed_ = settling_frames;
        if (frames_owed_ == 0) return;
        --frames_owed_;
        draw();
        if (window_.lacks_letters() || window_.has_unseen_clicks()) frames_owed_ = settling_frames;
        if (!application_.has_started()) return;
        ui_.frame_seconds +=
            (stopwatch.seconds() - ui_.frame_seconds) / static_cast<double>(std::min<std::size_t>(++ui_.frames, 20));
        if (ui_.names_widgets) write_state_file(ui_, options_.state_file);
    }

    void draw_panels() {
        const ImVec2 screen = ImGui::GetIO().DisplaySize;
        ui_.picture = {{0, 0}, {screen.x, screen.y}};
        ui_.covers.clear();
        ui_.widgets.clear();
        // A window as small as the course's is all picture.
        if (ui_.panel && screen.x >= em(30) && screen.y >= em(12)) {
            draw_side_panel(ui_);
            draw_timeline_bar(ui_);
            draw_plot_strip(ui_);
        }
        draw_comparison(ui_);
        draw_overlays(ui_);
        ui_.popup_is_open = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId | ImGuiPopupFlags_AnyPopupLevel);
        if (!ImGui::IsAnyItemActive() && !input_.is_dragging()) application_.document.end_gesture();
    }

    void draw() {
        window_.begin_frame();
        draw_panels();
        // A renderer keeps buffers as large as it has ever needed, and the shaders of every look.
        if (std::exchange(application_.has_opened_another, false)) {
            renderer_ = make_renderer();
            ui_.fallbacks.clear();
        }
        const Frame& frame = application_.reply().frame;
        // A new race has more systems than the frame that is still showing.
        const std::size_t panes =
            frame.layers.size() % application_.race().panes() == 0 ? application_.race().panes() : 1;
        const glm::vec2 top_left = ui_.picture.corner;
        const glm::vec2 bottom_right = ui_.picture.corner + ui_.picture.size;
        draw_legend(frame, panes, {top_left.x, top_left.y}, {bottom_right.x, bottom_right.y});

        const float pixels =
            static_cast<float>(window_.framebuffer_size().x) / std::max(ImGui::GetIO().DisplaySize.x, 1.0F);
        const glm::ivec2 corner(top_left.x * pixels,
                                static_cast<float>(window_.framebuffer_size().y) - std::ceil(bottom_right.y * pixels));
        ui_.picture_pixels = glm::max(window_.framebuffer_size() - corner, 1);
        if (panes > 1) {
            const ImVec4 rule = ImGui::ColorConvertU32ToFloat4(theme::rule);
            glBindFramebuffer(GL_FRAMEBUFFER, 0);
            glClearColor(rule.x, rule.y, rule.z, 1);
            glClear(GL_COLOR_BUFFER_BIT);
        }
        application_.attempt([&] {
            renderer_.draw(frame, application_.camera, {0, corner, ui_.picture_pixels}, window_.scaling().total(),
                           panes);
        });
        window_.end_frame();
        const std::string title = application_.document.scene().keys().title;
        window_.set_title((application_.document.has_unsaved_edits() ? "*" : "") +
                          (title.empty() ? "Motes" : title + " - Motes"));
    }

    using Messages = std::tuple<std::string, std::string, std::string, bool>;

    const ViewerOptions& options_;
    Texts untold_fallbacks_;
    std::exception_ptr interruption_;  ///< What on_tick threw in the middle of a step.
    Window window_;
    Renderer renderer_;
    OffscreenRenderer offscreen_;
    Application application_;
    UiState ui_;
    Input input_;
    int frames_owed_ = settling_frames;
    bool is_fresh_ = false;  ///< A reply has come that has not been drawn.
    Messages messages_;
    Stopwatch since_tick_;
    std::size_t ticks_ = 0;
};

}  // namespace

void show(const LoadedScene& scene, const ViewerOptions& options) {
    const StopSignals signals(StopSignals::unhandled);
    Viewer(scene, nullptr, options).run();
}

void show(Simulation& simulation, const ViewerOptions& options) {
    ViewerOptions filled = options;
    filled.backend = choice_for(simulation, options.backend);
    if (filled.threads == 0) filled.threads = simulation.options().threads;
    const StopSignals signals(StopSignals::unhandled);
    Viewer({simulation.scene(), {}, {}}, &simulation, filled).run();
}

}  // namespace motes
