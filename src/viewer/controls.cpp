#include "viewer/controls.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include "viewer/panels/widgets.hpp"

namespace motes {
namespace {

constexpr ImGuiSliderFlags slider_flags = ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat;

/// ImGui aborts beyond half the range of a type.
template <class Number>
void check_range(const std::string& label, Number low, Number high) {
    constexpr Number most = std::numeric_limits<Number>::max() / 2;
    if (-most <= low && low < high && high <= most) return;
    throw InputError(fmt::format("the slider '{}' needs a finite range that rises, not {} to {}", label, low, high));
}

}  // namespace

std::string Controls::hidden_name(const std::string& label) {
    return fmt::format("##{} {}", ++uses_[label], literal(label));
}

std::string Controls::begin_row(const std::string& label) {
    row_label(label);
    return hidden_name(label);
}

double Controls::slider(const std::string& label, double value, double low, double high) {
    check_range(label, low, high);
    changed_ |=
        ImGui::SliderScalar(begin_row(label).c_str(), ImGuiDataType_Double, &value, &low, &high, "%.4g", slider_flags);
    return value;
}

std::int64_t Controls::whole_slider(const std::string& label, std::int64_t value, std::int64_t low, std::int64_t high) {
    check_range(label, low, high);
    changed_ |=
        ImGui::SliderScalar(begin_row(label).c_str(), ImGuiDataType_S64, &value, &low, &high, nullptr, slider_flags);
    return value;
}

bool Controls::checkbox(const std::string& label, bool value) {
    changed_ |= ImGui::Checkbox(begin_row(label).c_str(), &value);
    return value;
}

Vec3 Controls::color(const std::string& label, const Vec3& value) {
    glm::vec3 edited(value);
    if (!ImGui::ColorEdit3(begin_row(label).c_str(), &edited.x, ImGuiColorEditFlags_NoInputs)) return value;
    changed_ = true;
    return edited;
}

std::size_t Controls::combo(const std::string& label, std::size_t chosen, const Texts& choices) {
    const std::string shown = literal(choices.at(chosen));
    if (!ImGui::BeginCombo(begin_row(label).c_str(), shown.c_str())) return chosen;
    for (std::size_t i = 0; i < choices.size(); ++i) {
        if (!ImGui::Selectable(fmt::format("{}##{}", literal(choices[i]), i).c_str(), i == chosen)) continue;
        changed_ |= i != chosen;
        chosen = i;
    }
    ImGui::EndCombo();
    return chosen;
}

bool Controls::button(const std::string& label) {
    const bool pressed = ImGui::Button((literal(label) + hidden_name(label)).c_str(), {-1, 0});
    changed_ |= pressed;
    return pressed;
}

void Controls::text(const std::string& text) { paragraph(text); }

}  // namespace motes
