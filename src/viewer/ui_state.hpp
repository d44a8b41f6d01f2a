#pragma once

#include "viewer/comparison_job.hpp"
#include "viewer/recorder.hpp"

namespace motes {

/// In the window's units, from its top left.
struct Rectangle {
    glm::dvec2 corner{0};
    glm::dvec2 size{0};

    bool holds(const glm::dvec2& point) const {
        return point.x >= corner.x && point.y >= corner.y && point.x < corner.x + size.x && point.y < corner.y + size.y;
    }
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
    float controls_height = 1;  ///< That the user's own took in the last frame.

    /// Own integrators that a race has brought, so that they can be ticked again.
    std::vector<Integrator> entrants = {};
    std::unique_ptr<ComparisonJob> comparing = {};
    std::vector<std::unique_ptr<ComparisonJob>> cancelled = {};  ///< Kept until they have stopped.
    std::vector<Comparison> comparison = {};
    Recorder recorder{application, offscreen};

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
    /// A comparison runs the user's forces on a thread of its own, and they may share variables with the callbacks.
    bool callbacks_must_wait() const { return application.has_callbacks() && (comparing || !cancelled.empty()); }
    void cancel_comparison();
    void request_quit();
    void request_save();
    void save_checkpoint();
    void screenshot();
    void toggle_recording();
};

void write_state_file(const UiState& ui, const std::filesystem::path& path);

}  // namespace motes
