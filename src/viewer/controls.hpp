#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "motes/parameters.hpp"

namespace motes {

/// Rows in the panel's style, for a language that has no Dear ImGui. One serves a single call of on_controls. Each
/// function draws a row, and returns the value as the user has left it.
class Controls {
public:
    /// These two throw InputError for a range that is empty or too wide.
    double slider(const std::string& label, double value, double low, double high);
    std::int64_t whole_slider(const std::string& label, std::int64_t value, std::int64_t low, std::int64_t high);
    bool checkbox(const std::string& label, bool value);
    Vec3 color(const std::string& label, const Vec3& value);
    std::size_t combo(const std::string& label, std::size_t chosen, const Texts& choices);
    /// Whether it was pressed.
    bool button(const std::string& label);
    static void text(const std::string& text);

    /// Whether the user has just worked any of the rows so far.
    bool changed() const { return changed_; }

private:
    /// By which ImGui knows it from frame to frame, and from others with the same label.
    std::string hidden_name(const std::string& label);
    /// Draws the label, and returns the hidden name for the widget beside it.
    std::string begin_row(const std::string& label);

    std::map<std::string, int> uses_;
    bool changed_ = false;
};

}  // namespace motes
