#include <fmt/format.h>

#include <sstream>

#include "generators/bodies.hpp"
#include "io/text.hpp"
#include "model/part_type.hpp"
#include "viewer/panels/widgets.hpp"

namespace motes {
namespace {

std::string label_of(std::string name) {
    std::ranges::replace(name, '_', ' ');
    if (name.ends_with(" randomness")) name.replace(name.size() - 10, 10, "\xC2\xB1");
    return name;
}

/// The pace of a drag follows the size of the value, so that one widget serves 0.001 and 1000 alike.
bool drag_numbers(UiState& ui, const Parameter& parameter, std::span<double> numbers, const char* label = "##value") {
    const bool whole = parameter.kind == Kind::integer || parameter.kind == Kind::integers;
    double size = 0;
    for (const double number : numbers) size = std::max(size, std::abs(number) < forever ? std::abs(number) : 0);
    const double pace = std::max(0.005 * size, whole ? 0.1 : parameter.range.excludes_min ? 0 : 0.002);
    const std::vector<double> before(numbers.begin(), numbers.end());
    const bool changed =
        ImGui::DragScalarN(label, ImGuiDataType_Double, numbers.data(), static_cast<int>(numbers.size()),
                           static_cast<float>(pace), nullptr, nullptr, whole ? "%.0f" : "%.5g");
    ui.name_last_item(parameter.name);
    tooltip("Drag, or double-click to type.");
    for (std::size_t i = 0; i < numbers.size() && changed; ++i) {
        numbers[i] = std::clamp(whole ? std::round(numbers[i]) : numbers[i], parameter.range.min, parameter.range.max);
        if (parameter.range.excludes_min && numbers[i] == parameter.range.min) numbers[i] = before[i];
    }
    return changed && !std::ranges::equal(numbers, before);
}

std::optional<Value> edit_long_list(UiState& ui, const Parameter& parameter, const List& list) {
    if (list.numbers().size() > 600) {
        ImGui::TextDisabled("%zu entries", list.rows());
        return {};
    }
    std::string text;
    for (std::size_t i = 0; i < list.numbers().size(); ++i) {
        text += fmt::format("{}{}", i == 0 ? "" : i % parameter.width == 0 ? ", " : " ", list.numbers()[i]);
    }
    if (!text_field(ui, parameter.name, text, "numbers")) return {};
    std::ranges::replace(text, ',', ' ');
    std::istringstream words(text);
    std::vector<double> numbers;
    for (std::string word; words >> word;) {
        if (!parse_number(word)) throw InputError(fmt::format("'{}' is not a number", word));
        numbers.push_back(*parse_number(word));
    }
    if (numbers.size() % parameter.width != 0)
        throw InputError(fmt::format("'{}' needs {} numbers for each entry", parameter.name, parameter.width));
    return List(std::move(numbers), parameter.width);
}

std::optional<Value> edit_list(UiState& ui, const Parameter& parameter, const List& list) {
    std::vector<double> numbers(list.numbers().begin(),
                                list.numbers().begin() + std::min<std::ptrdiff_t>(std::ssize(list.numbers()), 3));
    if (parameter.kind == Kind::color) {
        glm::vec3 color = list.vector(0);
        if (!ImGui::ColorEdit3("##value", &color.r, ImGuiColorEditFlags_DisplayHex)) return {};
        return Vec3(glm::round(Vec3(glm::clamp(color, 0.0F, 1.0F)) * 1000.0) / 1000.0);
    }
    if ((parameter.kind == Kind::reals || parameter.kind == Kind::integers) && parameter.length == 0)
        return edit_long_list(ui, parameter, list);
    return drag_numbers(ui, parameter, numbers) ? std::optional<Value>(List(numbers)) : std::nullopt;
}

std::optional<Value> edit_expressions(UiState& ui, const Parameter& parameter, Texts texts) {
    ImGui::NewLine();
    bool changed = false;
    for (std::size_t i = 0; i < texts.size(); ++i) {
        ImGui::SetNextItemWidth(-1);
        changed |= text_field(ui, fmt::format("{}{}", parameter.name, i), texts[i]);
    }
    return changed ? std::optional<Value>(texts) : std::nullopt;
}

std::optional<Value> edit_named(UiState& ui, const Parameter& parameter, NamedNumbers named) {
    std::string name;
    bool changed = text_field(ui, parameter.name, name, "add or remove a name");
    if (changed && named.erase(name) == 0) named[name] = 1;
    for (auto& [own_name, number] : named) {
        ImGui::PushID(own_name.c_str());
        row_label("   " + own_name);
        changed |= drag_numbers(ui, {own_name}, {&number, 1});
        ImGui::PopID();
    }
    return changed ? std::optional<Value>(named) : std::nullopt;
}

std::optional<Value> edit_value(UiState& ui, const Parameter& parameter, const Value& value) {
    if (const auto* flag = value.get_if<bool>()) {
        bool now = *flag;
        return checkbox(ui, "##" + parameter.name, now) ? std::optional<Value>(now) : std::nullopt;
    }
    if (const auto* number = value.get_if<double>()) {
        double now = *number;
        return drag_numbers(ui, parameter, {&now, 1}) ? std::optional<Value>(now) : std::nullopt;
    }
    if (const auto* list = value.get_if<List>()) return edit_list(ui, parameter, *list);
    if (const auto* texts = value.get_if<Texts>()) return edit_expressions(ui, parameter, *texts);
    if (const auto* named = value.get_if<NamedNumbers>()) return edit_named(ui, parameter, *named);
    std::string text = *value.get_if<std::string>();
    if (parameter.kind == Kind::choice) return combo(ui, parameter.name, text, parameter.choices);
    return text_field(ui, parameter.name, text) ? std::optional<Value>(text) : std::nullopt;
}

/// What a parameter holds when it has no value of the user's: nothing, or infinity.
std::optional<Value> resting_value(const Parameter& parameter) {
    if (parameter.initial.empty() || parameter.initial == Value(forever)) return parameter.initial;
    return {};
}

/// For a number that may also be unset, or a word such as "auto".
std::optional<Value> edit_word(UiState& ui, const Parameter& parameter, const Value& value) {
    const std::string unset = "default";
    Texts words = parameter.choices;
    words.insert(words.begin(), unset);
    const std::string word = value.empty() ? unset : *value.get_if<std::string>();
    const std::optional<Value> chosen = combo(ui, parameter.name, word, words);
    return chosen == Value(unset) ? Value() : chosen;
}

Value first_value(const Parameter& parameter, const Settings& settings) {
    if (parameter.kind == Kind::vector || parameter.kind == Kind::color) return {1, 1, 1};
    if (parameter.kind == Kind::reals && settings.part_type().about.lists_points) {
        return List(std::vector<double>(body_size(settings) * parameter.width, parameter.range.min < 0 ? 0 : 1),
                    parameter.width);
    }
    return parameter.traits.exclusive ? 100 : parameter.name == "vectors" || parameter.name == "refresh" ? 0.1 : 1;
}

/// Of `rate` and `count`, or `mass` and `total_mass`, choosing one lets go of the others.
void clear_rivals(Settings& settings, const Parameter& chosen) {
    for (const Parameter& other : settings.schema().parameters) {
        const bool masses = settings.part_type().about.lists_points && chosen.name.find("mass") != std::string::npos &&
                            other.name.find("mass") != std::string::npos;
        // A file's masses are only overruled, and count again when the key is unticked.
        if (masses && other.name == "masses" && !settings.keys<PointsKeys>().file.empty()) continue;
        if (&other != &chosen && (masses || (chosen.traits.exclusive && other.group == chosen.group)))
            settings.set(other.name, {});
    }
}

}  // namespace

bool edit_parameter(UiState& ui, Settings& settings, std::string_view key) {
    const Parameter& parameter = *settings.schema().find(key);
    const Value& value = settings.get(key);
    std::optional<Value> next;
    ImGui::PushID(parameter.name.c_str());
    row_label(label_of(parameter.name),
              fmt::format("{}{}\n{}", parameter.name, parameter.unit.empty() ? "" : " (" + parameter.unit + ")",
                          parameter.help));
    const std::optional<Value> resting = resting_value(parameter);
    const bool is_word =
        parameter.kind == Kind::integer && !parameter.choices.empty() && value.get_if<double>() == nullptr;
    bool is_set = value != resting && !is_word;
    if (resting) {
        if (checkbox(ui, "##set " + parameter.name, is_set))
            next = is_set ? first_value(parameter, settings) : *resting;
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-1);
    }
    ui.application.attempt([&] {
        if (value == resting && !is_word) {
            ImGui::TextDisabled("%s", value.empty() ? "off" : "no limit");
        } else if (const auto edited = (is_word ? edit_word : edit_value)(ui, parameter, value)) {
            next = edited;
        }
    });
    ImGui::PopID();
    return next && ui.application.attempt([&] {
        settings.set(key, *next);
        if (is_set) clear_rivals(settings, parameter);
    });
}

void edit_view(UiState& ui, std::string_view key) {
    if (edit_parameter(ui, ui.application.view, key)) ui.application.commit_view(key);
}

bool edit_settings(UiState& ui, Settings& settings) {
    bool changed = false;
    std::vector<std::pair<std::string, bool>> groups;
    for (const Parameter& parameter : settings.schema().parameters) {
        const std::pair group{parameter.group, parameter.traits.folded};
        if (std::ranges::count(groups, group) == 0) groups.push_back(group);
    }
    for (const auto& [group, folds] : groups) {
        const bool open =
            group.empty() || ImGui::TreeNodeEx(group.c_str(), ImGuiTreeNodeFlags_NoTreePushOnOpen |
                                                                  (folds ? 0 : ImGuiTreeNodeFlags_DefaultOpen));
        if (!group.empty()) ui.name_last_item(group);
        for (const Parameter& parameter : settings.schema().parameters) {
            if (open && parameter.group == group) changed |= edit_parameter(ui, settings, parameter.name);
        }
    }
    return changed;
}

}  // namespace motes
