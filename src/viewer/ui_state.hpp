#pragma once

#include <atomic>
#include <future>

#include "io/film.hpp"
#include "viewer/application.hpp"
#include "viewer/offscreen_renderer.hpp"

namespace motes {

/// In the window's units, from its top left.
struct Rectangle {
    glm::dvec2 corner{0};
    glm::dvec2 size{0};

    bool holds(const glm::dvec2& point) const {
        return point.x >= corner.x && point.y >= corner.y && point.x < corner.x + size.x && point.y < corner.y + size.y;
    }
};

/// A comparison that runs in the background. Destroying it cancels it, and waits until it has stopped.
class ComparisonJob {
public:
    ComparisonJob(Scene scene, Texts integrators);
    ComparisonJob(const ComparisonJob&) = delete;
    ComparisonJob& operator=(const ComparisonJob&) = delete;
    ~ComparisonJob() { cancel(); }

    void cancel() { cancelled_ = true; }
    bool has_stopped() const;
    double progress() const { return progress_; }
    /// The rows, once they are ready. Throws what the comparison threw.
    std::optional<std::vector<Comparison>> take();

private:
    std::atomic<double> progress_ = 0;
    std::atomic<bool> cancelled_ = false;
    std::future<std::vector<Comparison>> result_;
};

/// What the panels share.
struct UiState {
    Application& application;
    OffscreenRenderer& offscreen;
    std::string device;
    Texts fallbacks = {};  ///< What the device has failed to draw, and what is done instead.
    bool panel = true;
    bool open_scene_list = false;
    bool help = false;
    bool saving = false;
    bool quit = false;
    std::string save_path = {};
    bool save_camera = false;
    bool save_options = false;
    std::map<std::string, bool> log_scales = {};  ///< By a plot's title, where the user has chosen.
    std::map<ImGuiID, std::string> typing = {};   ///< Text in fields that has not been entered yet.
    double frame_seconds = 0;
    std::size_t frames = 0;
    glm::ivec2 picture_pixels{1};

    std::unique_ptr<ComparisonJob> comparing = {};
    std::vector<std::unique_ptr<ComparisonJob>> cancelled = {};  ///< Kept until they have stopped.
    std::vector<Comparison> comparison = {};
    std::unique_ptr<Film> film = {};
    std::filesystem::path film_path = {};
    glm::ivec2 film_size{0};

    // Laid out anew in each frame.
    Rectangle picture = {};
    std::vector<Rectangle> covers = {};             ///< Windows over the picture.
    std::map<std::string, Rectangle> widgets = {};  ///< By name, for the state file.
    std::string scope = {};                         ///< Goes before those names.
    bool names_widgets = false;
    bool popup_is_open = false;

    /// The part of the picture that one runner of a side-by-side race has.
    Rectangle pane(std::size_t index) const;
    /// Notes where the last ImGui item is.
    void name_last_item(std::string_view name);
    /// Notes that the current ImGui window hides part of the picture.
    void cover();
    /// The scene's title and `suffix`, fit for a file's name.
    std::string file_stem(std::string_view suffix) const;
    /// Such a name in the working folder that is not taken.
    std::filesystem::path fresh_path(std::string_view suffix, std::string_view extension) const;
    void cancel_comparison();
    void request_quit();
    void request_save();
    void screenshot();
    void toggle_recording();
    void record_frame();
    /// Returns whether the film was saved.
    bool finish_recording();
};

void draw_side_panel(UiState& ui);
void draw_view_tab(UiState& ui);
void draw_lab_tab(UiState& ui);
void draw_edit_tab(UiState& ui);
void draw_scenes_tab(UiState& ui);
void draw_timeline_bar(UiState& ui);
void draw_plot_strip(UiState& ui);
void draw_comparison(UiState& ui);
void draw_overlays(UiState& ui);
void write_state_file(const UiState& ui, const std::filesystem::path& path);

}  // namespace motes
