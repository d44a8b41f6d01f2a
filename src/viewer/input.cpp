#include "viewer/input.hpp"

#include <GLFW/glfw3.h>

#include <glm/geometric.hpp>

#include "forces/force_types.hpp"
#include "render/guides.hpp"

namespace motes {
namespace {

constexpr double radians_per_pixel = 0.01;  // as in the course
constexpr double click_slop = 3;            // pixels

bool is_linked(const System& system) { return combined_traits(forces_of(system)).reads_rest; }

/// A rewound run may have the attractor elsewhere than the document does, or not at all.
std::optional<Vec3> position_in(const Force& attractor, const Scene& drawn) {
    for (const System& system : drawn.systems) {
        for (const Force& force : system.forces) {
            if (force->same_identity(*attractor)) return handle_of(*force)->position;
        }
    }
    return {};
}

}  // namespace

Input::Input(UiState& ui) : ui_(ui), application_(ui.application) {
    application_.on_probed = [this](const auto& hit) { take_probe(hit); };
}

bool Input::is_typed_at_picture(const Event& event) const {
    return event.kind == Event::character && !ImGui::GetIO().WantTextInput && !application_.question && !ui_.saving;
}

bool Input::asks_to_quit(const Event& event) const {
    return event.kind == Event::close || (is_typed_at_picture(event) && (event.code == 'q' || event.code == 'Q'));
}

void Input::handle(const Event& event) {
    if (asks_to_quit(event)) return ui_.request_quit();
    if (is_typed_at_picture(event)) type(event.code);
    if (event.kind == Event::key && !ImGui::GetIO().WantTextInput) press_key(event);
    if (event.kind == Event::press && drag_ == Drag::none && is_over_picture(event.pointer)) press(event);
    if (event.kind == Event::move) move(event.pointer);
    if (event.kind == Event::release && event.code == button_) release();
    if (event.kind == Event::scroll && is_over_picture(event.pointer))
        application_.camera.zoom(std::pow(0.9, event.amount));
    if (event.kind == Event::drop) application_.open(event.path);
}

void Input::type(int character) {
    // clang-format off
    switch (character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character) {
        case 'p': case ' ': return application_.toggle_pause();
        case 's': return application_.step(1);
        case 'b': return application_.step(-1);
        case 'r': return application_.restart();
        case 'f': return application_.frame_everything();
        case 'a': return park_or_free_attractor();
        case 'h': ui_.panel = !ui_.panel; return;
        case '?': ui_.help = !ui_.help; return;
        default: return;
    }
    // clang-format on
}

/// Leaves the attractors that follow the pointer where they are; if there are none, the one under it starts to follow.
void Input::park_or_free_attractor() {
    std::vector<System>& systems = application_.document.draft.systems;
    bool changed = false;
    for (System& system : systems) {
        for (Force& force : system.forces) {
            if (!follows_pointer(*force)) continue;
            move_handle(*force, drawn_position(*handle_of(*force), application_.reply().frame.pointer), false);
            changed = true;
        }
    }
    choose_pane(pointer_);
    if (!changed && drag_ == Drag::none && find_attractor(pointer_)) {
        for (const auto& [i, j] : attractors_)
            move_handle(*systems[i].forces[j], handle_of(*systems[i].forces[j])->position, true);
        application_.send(command::MovePointer{anchor_});
        changed = true;
    }
    if (changed) application_.commit();
}

void Input::press_key(const Event& event) {
    if (event.code == GLFW_KEY_ESCAPE) {
        ui_.help = ui_.saving = false;
        application_.question.reset();
    }
    if (application_.question || ui_.saving) return;
    if (event.code == GLFW_KEY_RIGHT || event.code == GLFW_KEY_LEFT)
        application_.step(event.code == GLFW_KEY_LEFT ? -1 : 1);
    if ((event.modifiers & GLFW_MOD_CONTROL) == 0) return;
    if (event.code == GLFW_KEY_Z) (event.modifiers & GLFW_MOD_SHIFT) != 0 ? application_.redo() : application_.undo();
    if (event.code == GLFW_KEY_Y) application_.redo();
    if (event.code == GLFW_KEY_S) ui_.request_save();
    if (event.code == GLFW_KEY_K) ui_.save_checkpoint();
}

/// By where the event happened: ImGui knows only where the pointer was at the start of the frame.
bool Input::is_over_picture(const glm::dvec2& pointer) const {
    return ui_.picture.holds(pointer) && !ui_.popup_is_open &&
           std::ranges::none_of(ui_.covers, [&](const Rectangle& cover) { return cover.holds(pointer); });
}

void Input::choose_pane(const glm::dvec2& pointer) {
    pane_ = 0;
    for (std::size_t i = 0; i < application_.race().panes(); ++i) {
        if (ui_.pane(i).holds(pointer)) pane_ = i;
    }
}

Vec3 Input::under(const glm::dvec2& pointer, const Vec3& beside) const {
    const Rectangle pane = ui_.pane(pane_);
    return application_.camera.unproject(pointer - pane.corner, pane.size, beside);
}

/// Attractors of several systems that stand in one place move together.
bool Input::find_attractor(const glm::dvec2& pointer) {
    const Rectangle pane = ui_.pane(pane_);
    const std::vector<System>& systems = application_.document.scene().systems;
    attractors_.clear();
    for (std::size_t i = 0; i < systems.size() && application_.view.keys().guides; ++i) {
        for (std::size_t j = 0; j < systems[i].forces.size(); ++j) {
            const Force& force = systems[i].forces[j];
            if (!handle_of(*force) || follows_pointer(*force)) continue;
            const std::optional<Vec3> position = position_in(force, *application_.reply().frame.scene);
            const auto place = position ? application_.camera.project(*position, pane.size) : std::nullopt;
            if (!place || glm::distance(pane.corner + glm::dvec2(*place), pointer) > em(0.9)) continue;
            if (attractors_.empty()) anchor_ = *position;
            if (position == anchor_) attractors_.emplace_back(i, j);
        }
    }
    return !attractors_.empty();
}

void Input::press(const Event& event) {
    button_ = event.code;
    pressed_at_ = pointer_ = event.pointer;
    choose_pane(event.pointer);
    if (event.code != GLFW_MOUSE_BUTTON_LEFT) {
        drag_ = event.code == GLFW_MOUSE_BUTTON_RIGHT ? Drag::zoom : Drag::pan;
    } else if (find_attractor(event.pointer)) {
        drag_ = Drag::attractor;
    } else {
        drag_ = Drag::undecided;
        pulls_any_ = (event.modifiers & GLFW_MOD_SHIFT) != 0;
        // In a cloud of free particles a drag should turn the view, so only linked ones are pulled without Shift.
        may_pull_ = pulls_any_ || std::ranges::any_of(application_.reply().frame.scene->systems, is_linked);
        if (may_pull_) probe();
    }
}

/// It looks through up to a million particles, so a drag that can only turn the view does without.
void Input::probe() {
    awaits_probe_ = true;
    clicked_ = false;
    const Rectangle pane = ui_.pane(pane_);
    const std::size_t each = application_.reply().frame.layers.size() / application_.race().panes();
    application_.probe({application_.camera, pane.size, pressed_at_ - pane.corner, pane_ * each, (pane_ + 1) * each});
}

/// The answer comes a frame or more after the press, perhaps after the release.
void Input::take_probe(const std::optional<std::pair<Pick, Particle>>& hit) {
    awaits_probe_ = false;
    hit_ = hit ? std::optional(hit->first) : std::nullopt;
    if (hit) anchor_ = hit->second.position;
    if (std::exchange(clicked_, false)) {
        application_.pick = hit_;
        application_.look_again();
    }
    if (drag_ == Drag::undecided) move(pointer_);
}

void Input::move(const glm::dvec2& pointer) {
    glm::dvec2 change = pointer - std::exchange(pointer_, pointer);
    const Frame& frame = application_.reply().frame;
    if (drag_ == Drag::undecided && glm::distance(pointer, pressed_at_) > click_slop) {
        if (may_pull_ && awaits_probe_) return;
        const bool pulls = may_pull_ && hit_ && hit_->system < frame.layers.size() &&
                           (pulls_any_ || is_linked(frame.scene->systems[hit_->system]));
        drag_ = pulls ? Drag::particle : application_.camera.is_flat() ? Drag::pan : Drag::orbit;
        change = pointer - pressed_at_;
    }
    if (drag_ == Drag::orbit) application_.camera.orbit(radians_per_pixel * change.x, radians_per_pixel * change.y);
    if (drag_ == Drag::zoom) application_.camera.zoom(std::exp(0.005 * (change.y - change.x)));
    if (drag_ == Drag::pan) application_.camera.pan(change, ui_.pane(pane_).size);
    if (drag_ == Drag::particle) application_.send(command::Grab{hit_->system, hit_->id, under(pointer, anchor_)});
    if (drag_ == Drag::attractor) {
        std::vector<System>& systems = application_.document.draft.systems;
        for (const auto& [i, j] : attractors_) {
            const bool still_there =
                i < systems.size() && j < systems[i].forces.size() && handle_of(*systems[i].forces[j]);
            if (still_there) move_handle(*systems[i].forces[j], under(pointer, anchor_), false);
        }
        application_.commit();
    }
    // Looking at the past must not change it.
    const bool live = !application_.paused && application_.reply().step == application_.reply().end;
    if (drag_ != Drag::none || !live || !is_over_picture(pointer)) return;
    for (const System& system : frame.scene->systems) {
        for (const Force& force : system.forces) {
            if (!follows_pointer(*force)) continue;
            choose_pane(pointer);
            return application_.send(command::MovePointer{under(pointer, handle_of(*force)->position)});
        }
    }
    if (!application_.has_callbacks()) return;
    choose_pane(pointer);
    application_.send(command::MovePointer{under(pointer, application_.camera.target())});
}

void Input::release() {
    if (drag_ == Drag::particle) application_.send(command::Release{});
    if (drag_ == Drag::undecided && glm::distance(pointer_, pressed_at_) <= click_slop) {
        if (!may_pull_) probe();
        clicked_ = awaits_probe_;
        if (!awaits_probe_) application_.pick = hit_;
        application_.look_again();
    }
    drag_ = Drag::none;
}

}  // namespace motes
