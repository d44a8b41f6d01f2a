#include "viewer/panels/widgets.hpp"

#include <algorithm>

namespace motes {

void tooltip(const std::string& text) {
    if (text.empty() || !ImGui::IsItemHovered() || ImGui::IsAnyItemActive()) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(em(22));
    ImGui::TextUnformatted(literal(text).c_str());
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

bool button(UiState& ui, const std::string& label, float width, const char* tip) {
    const bool pressed = ImGui::Button(label.c_str(), {width, 0});
    ui.name_last_item(label.substr(0, label.find("###")));
    if (tip != nullptr) tooltip(tip);
    return pressed;
}

bool checkbox(UiState& ui, const std::string& label, bool& value, const std::string& tip) {
    const bool changed = ImGui::Checkbox(label.c_str(), &value);
    ui.name_last_item(label.starts_with("##") ? label.substr(2) : label);
    tooltip(tip);
    return changed;
}

bool text_field(UiState& ui, const std::string& name, std::string& text, const char* hint) {
    const std::string label = "##" + name;
    const ImGuiID field = ImGui::GetID(label.c_str());
    std::string& typed = ui.typing.try_emplace(field, text).first->second;
    typed.resize(typed.size() + 4096);
    ImGui::InputTextWithHint(label.c_str(), hint, typed.data(), typed.size());
    typed.resize(typed.find('\0'));
    load_letters_of(typed);
    ui.name_last_item(name);
    const bool finished = ImGui::IsItemDeactivatedAfterEdit() && typed != text;
    if (finished) text = typed;
    if (!ImGui::IsItemActive()) ui.typing.erase(field);
    return finished;
}

namespace {

/// If the list is open, list_choices() must follow.
bool begin_combo(UiState& ui, const std::string& name, const std::string& current) {
    if (ImGui::BeginCombo(("##" + name).c_str(), literal(current).c_str(), ImGuiComboFlags_HeightLarge)) return true;
    ui.name_last_item(name);
    return false;
}

std::optional<std::string> list_choices(UiState& ui, const std::string& name, const std::string& current,
                                        const Texts& choices, const Texts& tips) {
    std::optional<std::string> chosen;
    for (std::size_t i = 0; i < choices.size(); ++i) {
        if (ImGui::Selectable(literal(choices[i]).c_str(), choices[i] == current) && choices[i] != current)
            chosen = choices[i];
        ui.name_last_item(name + "=" + choices[i]);
        if (i < tips.size()) tooltip(tips[i]);
    }
    ImGui::EndCombo();
    return chosen;
}

}  // namespace

std::optional<std::string> combo(UiState& ui, const std::string& name, const std::string& current, const Texts& choices,
                                 const Texts& tips) {
    return begin_combo(ui, name, current) ? list_choices(ui, name, current, choices, tips) : std::nullopt;
}

bool integrator_combo(UiState& ui, System& system) {
    if (!begin_combo(ui, "integrator", system.integrator.name)) return false;
    Roster roster = roster_of(ui);
    const std::string current = roster.add(system.integrator).name;
    Texts names;
    Texts tips;
    for (const Integrator& integrator : roster.listed()) {
        names.push_back(integrator.name);
        tips.push_back(integrator.help);
    }
    const auto chosen = list_choices(ui, "integrator", current, names, tips);
    if (chosen) system.integrator = roster.named(*chosen);
    return chosen.has_value();
}

Roster roster_of(UiState& ui) {
    // What the user's code brought stays on offer after it is unticked or replaced.
    const auto remember = [&](const Integrator& own) {
        if (!own.is_built_in() && std::ranges::count(ui.entrants, own) == 0) ui.entrants.push_back(own);
    };
    const Scene& scene = ui.application.document.scene();
    for (const IntegratorChoice& choice : ui.application.race().integrators) {
        if (choice.integrator()) remember(*choice.integrator());
    }
    for (const System& system : scene.systems) {
        if (std::ranges::count(scene.integrators, system.integrator) == 0) remember(system.integrator);
    }
    Roster roster(scene);
    for (const Integrator& own : ui.entrants) roster.add(own);
    return roster;
}

void paragraph(const std::string& text, ImU32 color) {
    if (text.empty()) return;
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextWrapped("%s", literal(text).c_str());
    ImGui::PopStyleColor();
}

void paragraph_on_points(const Generator& generator) {
    const Texts sentences = describe_points(generator);
    if (sentences.empty()) return;
    std::string text = std::filesystem::path(generator.keys<PointsKeys>().file).filename().string() + ":";
    for (const std::string& sentence : sentences) text += " " + sentence;
    paragraph(text);
}

void heading(const std::string& text) {
    ImGui::Spacing();
    paragraph(text, theme::accent);
}

void row_label(const std::string& text, const std::string& tip) {
    const float start = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(literal(text).c_str());
    tooltip(tip);
    ImGui::SameLine();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(),
                                  start + 0.4F * (ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - start)));
    ImGui::SetNextItemWidth(-1);
}

float share_of_row(int count) {
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    return (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(count) - gap;
}

void begin_fixed_window(const char* name, const Rectangle& place) {
    ImGui::SetNextWindowPos({static_cast<float>(place.corner.x), static_cast<float>(place.corner.y)});
    ImGui::SetNextWindowSize({static_cast<float>(place.size.x), static_cast<float>(place.size.y)});
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     ImGuiWindowFlags_NoScrollWithMouse);
}

}  // namespace motes
