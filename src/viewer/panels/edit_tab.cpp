#include <fmt/format.h>

#include "viewer/panels/widgets.hpp"

namespace motes {
namespace {

/// Adds to the names of widgets, and to their ImGui ids, while it lives.
class Scope {
public:
    Scope(UiState& ui, const std::string& name) : ui_(ui), length_(ui.scope.size()) {
        ui.scope += name + "/";
        ImGui::PushID(name.c_str());
    }
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() {
        ui_.scope.resize(length_);
        ImGui::PopID();
    }

private:
    UiState& ui_;
    std::size_t length_;
};

std::optional<std::string> choose_type(UiState& ui, const std::string& name, const std::string& current,
                                       const Schemas& types, Texts names = {}) {
    Texts tips(names.size());
    for (const auto& type : types) {
        names.push_back(type->name);
        tips.push_back(type->help);
    }
    return combo(ui, name, current, names, tips);
}

bool edit_part(UiState& ui, Settings& part) { return edit_settings(ui, part); }

bool edit_part(UiState& ui, Generator& generator) {
    paragraph_on_points(generator);
    const Generator before = generator;
    if (!edit_settings(ui, generator)) return false;
    const bool drops_file = generator.source && generator.keys<PointsKeys>().file.empty();
    if (!generator.needs_loading() && !drops_file) return true;
    if (ui.application.attempt([&] { ui.application.tell_all(load_points(generator)); })) return true;
    generator = before;
    return false;
}

bool edit_part(UiState& ui, Force& force) {
    bool changed = edit_settings(ui, *force);
    for (const auto& [name, shape] : {std::pair{"region", &force->region}, {"exclude", &force->exclude}}) {
        const Scope scope(ui, name);
        row_label(name, shape == &force->region ? "The force acts only inside this shape."
                                                : "The force does not act inside this shape.");
        if (const auto type = choose_type(ui, "type", *shape ? (*shape)->type() : "none", Shape::types(), {"none"})) {
            *shape = *type == "none" ? std::nullopt : std::optional(Shape(*type));
            changed = true;
        }
        if (*shape) changed |= edit_settings(ui, **shape);
    }
    return changed;
}

const Settings& settings_of(const Settings& part) { return part; }
const Settings& settings_of(const Force& force) { return *force; }

/// A header that folds, with a button that clears `keep`.
bool section(UiState& ui, const std::string& title, bool& keep, bool open_at_first) {
    const bool open = ImGui::CollapsingHeader((literal(title) + "###header").c_str(), &keep,
                                              open_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    ui.name_last_item("header");
    return open;
}

template <class Part>
bool edit_parts(UiState& ui, const std::string& kind, std::vector<Part>& parts) {
    bool changed = false;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const Scope scope(ui, fmt::format("{}{}", kind, i));
        bool keep = true;
        const bool open = section(ui, fmt::format("{}: {}", kind, settings_of(parts[i]).type()), keep, false);
        tooltip(settings_of(parts[i]).schema().help);
        if (open) changed |= edit_part(ui, parts[i]);
        if (keep) continue;
        parts.erase(parts.begin() + static_cast<std::ptrdiff_t>(i));
        return true;
    }
    return changed;
}

template <class Part>
bool add_part(UiState& ui, const std::string& kind, std::vector<Part>& parts, const Schemas& types, float width) {
    ImGui::SetNextItemWidth(width);
    const auto type = choose_type(ui, "add " + kind, "+ " + kind, types);
    if (type) parts.emplace_back(*type);
    return type.has_value();
}

bool edit_system(UiState& ui, System& system) {
    row_label("integrator");
    bool changed = integrator_combo(ui, system);
    const bool is_open = ImGui::TreeNodeEx("settings", ImGuiTreeNodeFlags_NoTreePushOnOpen);
    ui.name_last_item("settings");
    if (is_open) {
        const std::string sprite = system.keys().sprite;
        changed |= edit_settings(ui, system);
        const std::string chosen = system.keys().sprite;
        if (chosen != sprite && !chosen.empty() && !ui.application.attempt([&] { read_png(chosen); })) {
            system.set("sprite", sprite);
            changed = false;
        }
    }
    changed |= edit_parts(ui, "generator", system.generators);
    changed |= edit_parts(ui, "force", system.forces);
    changed |= edit_parts(ui, "collider", system.colliders);
    changed |= edit_parts(ui, "constraint", system.constraints);
    const float width = share_of_row(2);
    changed |= add_part(ui, "generator", system.generators, Generator::types(), width);
    ImGui::SameLine();
    changed |= add_part(ui, "force", system.forces, ForceField::types(), width);
    changed |= add_part(ui, "collider", system.colliders, Collider::types(), width);
    ImGui::SameLine();
    return add_part(ui, "constraint", system.constraints, Constraint::types(), width) || changed;
}

void draw_toolbar(UiState& ui) {
    Application& application = ui.application;
    const float width = share_of_row(3);
    ImGui::BeginDisabled(!application.document.can_undo());
    if (button(ui, "Undo", width, "Ctrl+Z")) application.undo();
    ImGui::EndDisabled();
    ImGui::SameLine();
    ImGui::BeginDisabled(!application.document.can_redo());
    if (button(ui, "Redo", width, "Ctrl+Y")) application.redo();
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (button(ui, "Save", width, "As TOML (Ctrl+S)")) ui.request_save();
}

}  // namespace

void draw_edit_tab(UiState& ui) {
    draw_toolbar(ui);
    Scene& scene = ui.application.document.draft;
    bool changed = false;
    const bool scene_is_open = ImGui::CollapsingHeader("scene");
    ui.name_last_item("scene");
    if (scene_is_open) changed |= edit_settings(ui, scene);
    for (std::size_t i = 0; i < scene.systems.size(); ++i) {
        const Scope scope(ui, fmt::format("system{}", i));
        bool keep = true;
        ImGui::PushStyleColor(ImGuiCol_Text, theme::accent);
        const bool open =
            section(ui, fmt::format("system {}  {}", i, scene.systems[i].keys().name), keep, scene.systems.size() <= 2);
        ImGui::PopStyleColor();
        if (open) {
            ImGui::Indent();
            changed |= edit_system(ui, scene.systems[i]);
            ImGui::Unindent();
        }
        if (keep) continue;
        if (scene.systems.size() == 1) {
            ui.application.tell("A scene needs at least one system.");
            break;
        }
        scene.systems.erase(scene.systems.begin() + static_cast<std::ptrdiff_t>(i));
        changed = true;
        break;
    }
    if (button(ui, "+ system", -1)) {
        scene.systems.emplace_back().generators.push_back(
            HoseGenerator({{"velocity", {0, 2, 0}}, {"velocity_randomness", 0.5}, {"lifespan", 3}}));
        changed = true;
    }
    if (changed) ui.application.commit();
}

}  // namespace motes
