#pragma once

#include "viewer/ui_state.hpp"
#include "viewer/window.hpp"

namespace motes {

/// Gives each key and each drag to the panel or to the picture, never to both.
class Input {
public:
    explicit Input(UiState& ui);

    void handle(const Event& event);
    bool asks_to_quit(const Event& event) const;
    bool is_dragging() const { return drag_ != Drag::none; }

private:
    enum class Drag { none, undecided, orbit, zoom, pan, attractor, particle };

    bool is_typed_at_picture(const Event& event) const;
    void type(int character);
    void park_or_free_attractor();
    void press_key(const Event& event);
    void press(const Event& event);
    void move(const glm::dvec2& pointer);
    void release();
    void probe();
    void take_probe(const std::optional<std::pair<Pick, Particle>>& hit);
    bool is_over_picture(const glm::dvec2& pointer) const;
    void choose_pane(const glm::dvec2& pointer);
    bool find_attractor(const glm::dvec2& pointer);
    Vec3 under(const glm::dvec2& pointer, const Vec3& beside) const;

    UiState& ui_;
    Application& application_;
    Drag drag_ = Drag::none;
    int button_ = 0;
    bool pulls_any_ = false;
    bool may_pull_ = false;
    bool awaits_probe_ = false;
    bool clicked_ = false;
    glm::dvec2 pressed_at_{0};
    glm::dvec2 pointer_{0};
    std::size_t pane_ = 0;
    Vec3 anchor_{0};  ///< A dragged thing stays as far from the camera as this.
    std::optional<Pick> hit_;
    std::vector<std::pair<std::size_t, std::size_t>> attractors_;  ///< The system and force of each that is dragged.
};

}  // namespace motes
