#include "motes/viewer.hpp"

#include "core/memory.hpp"
#include "viewer/input.hpp"
#include "viewer/legend.hpp"
#include "viewer/rescue.hpp"
#include "viewer/signals.hpp"

namespace motes {
namespace {

constexpr double tick_seconds = 0.1;
constexpr int ticks_between_chores = 3;
constexpr double closing_seconds = 0.2;  // that on_close waits for a step to end
constexpr double notice_seconds = 5;
constexpr int settling_frames = 3;  // ImGui needs a few to lay out what an event opened

class Viewer {
public:
    Viewer(const LoadedScene& scene, const ViewerOptions& options)
        : options_(options),
          window_(options.width, options.height, options.device),
          renderer_(make_renderer()),
          studio_(renderer_),
          bench_(scene, options, make_backend(), Window::wake),
          desk_{.bench = bench_,
                .studio = studio_,
                .device = window_.capabilities().renderer,
                .panel = options.panel,
                .open_scene_list = options.scene_list,
                .names_widgets = !options.state_file.empty()},
          input_(desk_) {}
    Viewer(const Viewer&) = delete;
    Viewer& operator=(const Viewer&) = delete;
    /// The window goes first, since the other threads may need a moment to stop.
    ~Viewer() {
        window_.hide();
        desk_.cancel_comparison();
        bench_.abandon();
    }

    void run() {
        const Rescue rescue(desk_);
        while (!desk_.quit && !HeldSignals::has_arrived()) {
            const double idle = !window_.is_visible() ? tick_seconds : frames_owed_ > 0 ? 0 : bench_.seconds_idle();
            const std::vector<Event> events = window_.wait(std::min(idle, tick_seconds - since_tick_.seconds()));
            for (const Event& event : events) input_.handle(event);
            if (!events.empty()) frames_owed_ = settling_frames;
            if (since_tick_.seconds() >= tick_seconds) tick();
            if (!desk_.quit && window_.is_visible()) show_next_frame();
        }
        window_.hide();
        if (!desk_.quit || !options_.on_close) return;
        const Theatre* theatre = bench_.has_started() ? bench_.settle(closing_seconds) : nullptr;
        if (theatre != nullptr && !theatre->abandoned())
            return options_.on_close(theatre->simulation(), theatre->stepping_seconds());
        std::fputs("motes: closed in the middle of a step, so there is no last state to report\n", stderr);
    }

private:
    void note_fallback(std::string text) {
        text[0] = static_cast<char>(std::toupper(text[0]));
        untold_fallbacks_.push_back(text + ".");
    }

    /// What it does without stays in the panel, as a system's fallback does under that system.
    Renderer make_renderer() {
        return Renderer(window_.capabilities(), [this](const std::string& text) {
            note_fallback(text);
            desk_.fallbacks.push_back(untold_fallbacks_.back());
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
        desk_.quit =
            !bench_.document.has_unsaved_edits() &&
            std::ranges::any_of(window_.peek(), [&](const Event& event) { return input_.asks_to_quit(event); });
        if (desk_.quit || interruption_ || HeldSignals::has_arrived()) bench_.abandon();
    }

    void tick() {
        since_tick_ = {};
        if (options_.on_tick) options_.on_tick();
        if (++ticks_ % ticks_between_chores != 0) return;
        // Resizes and changes of scene leave holes of tens of megabytes in the heap.
        if (ticks_ % (16 * ticks_between_chores) == 0) release_free_memory();
        if (bench_.notice_age.seconds() > notice_seconds) bench_.notice.clear();
        bench_.watch_file();
        std::erase_if(desk_.cancelled, [](const auto& job) { return job->has_stopped(); });
        if (desk_.comparing) frames_owed_ = settling_frames;
        if (ImGui::GetIO().WantTextInput) frames_owed_ = std::max(frames_owed_, 1);
    }

    void show_next_frame() {
        const Stopwatch stopwatch;
        const bool fresh = bench_.update();
        if (interruption_) std::rethrow_exception(interruption_);
        if (desk_.quit || HeldSignals::has_arrived()) return;
        if (!untold_fallbacks_.empty()) bench_.tell_all(std::exchange(untold_fallbacks_, {}));
        if (fresh && !bench_.paused) desk_.record_frame();
        if (fresh) frames_owed_ = std::max(frames_owed_, bench_.paused ? 2 : 1);
        const Messages messages{bench_.error, bench_.notice, bench_.opening(), bench_.question.has_value()};
        if (std::exchange(messages_, messages) != messages) frames_owed_ = settling_frames;
        if (frames_owed_ == 0) return;
        --frames_owed_;
        draw();
        if (window_.lacks_letters()) frames_owed_ = settling_frames;
        if (!bench_.has_started()) return;
        desk_.frame_seconds += (stopwatch.seconds() - desk_.frame_seconds) /
                               static_cast<double>(std::min<std::size_t>(++desk_.frames, 20));
        if (desk_.names_widgets) write_state_file(desk_, options_.state_file);
    }

    void draw_panels() {
        const ImVec2 screen = ImGui::GetIO().DisplaySize;
        desk_.picture = {{0, 0}, {screen.x, screen.y}};
        desk_.covers.clear();
        desk_.widgets.clear();
        // A window as small as the course's is all picture.
        if (desk_.panel && screen.x >= em(30) && screen.y >= em(12)) {
            draw_side_panel(desk_);
            draw_timeline_bar(desk_);
            draw_plot_strip(desk_);
        }
        draw_comparison(desk_);
        draw_overlays(desk_);
        desk_.popup_is_open = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopupId | ImGuiPopupFlags_AnyPopupLevel);
        if (!ImGui::IsAnyItemActive() && !input_.is_dragging()) bench_.document.end_gesture();
    }

    void draw() {
        window_.begin_frame();
        draw_panels();
        // A renderer keeps buffers as large as it has ever needed, and the shaders of every look.
        if (std::exchange(bench_.has_opened_another, false)) {
            renderer_ = make_renderer();
            desk_.fallbacks.clear();
        }
        const Frame& frame = bench_.report().frame;
        // A new race has more systems than the frame that is still showing.
        const std::size_t panes = frame.layers.size() % bench_.race().panes() == 0 ? bench_.race().panes() : 1;
        const glm::vec2 top_left = desk_.picture.corner;
        const glm::vec2 bottom_right = desk_.picture.corner + desk_.picture.size;
        draw_legend(frame, panes, {top_left.x, top_left.y}, {bottom_right.x, bottom_right.y});

        const float pixels =
            static_cast<float>(window_.framebuffer_size().x) / std::max(ImGui::GetIO().DisplaySize.x, 1.0F);
        const glm::ivec2 corner(top_left.x * pixels,
                                static_cast<float>(window_.framebuffer_size().y) - std::ceil(bottom_right.y * pixels));
        desk_.picture_pixels = glm::max(window_.framebuffer_size() - corner, 1);
        if (panes > 1) {
            const ImVec4 rule = ImGui::ColorConvertU32ToFloat4(theme::rule);
            glBindFramebuffer(GL_FRAMEBUFFER, 0);
            glClearColor(rule.x, rule.y, rule.z, 1);
            glClear(GL_COLOR_BUFFER_BIT);
        }
        bench_.attempt([&] {
            renderer_.draw(frame, bench_.camera, {0, corner, desk_.picture_pixels}, window_.scaling().total(), panes);
        });
        window_.end_frame();
        const std::string& title = bench_.document.scene().text("title");
        window_.set_title((bench_.document.has_unsaved_edits() ? "*" : "") +
                          (title.empty() ? "Motes" : title + " - Motes"));
    }

    using Messages = std::tuple<std::string, std::string, std::string, bool>;

    const ViewerOptions& options_;
    Texts untold_fallbacks_;
    std::exception_ptr interruption_;  ///< What on_tick threw in the middle of a step.
    Window window_;
    Renderer renderer_;
    Studio studio_;
    Workbench bench_;
    Desk desk_;
    Input input_;
    int frames_owed_ = settling_frames;
    Messages messages_;
    Stopwatch since_tick_;
    std::size_t ticks_ = 0;
};

}  // namespace

void show(const LoadedScene& scene, const ViewerOptions& options) {
    const HeldSignals signals;
    Viewer(scene, options).run();
}

}  // namespace motes
