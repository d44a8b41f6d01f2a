#pragma once

#include <imgui.h>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "viewer/fonts.hpp"

namespace motes {

/// How a display's pixels relate to the units of the pointer and the panel.
struct Scaling {
    float pixels = 1;  ///< Framebuffer pixels for each unit of the window.
    float layout = 1;  ///< Units of the window for each unit of the design.

    /// Some desktops enlarge the framebuffer and some only ask for larger text; either way it grows once.
    static Scaling of(glm::ivec2 window, glm::ivec2 framebuffer, float content_scale);
    float total() const { return pixels * layout; }
    bool operator==(const Scaling&) const = default;
};

namespace theme {
inline constexpr ImU32 text = IM_COL32(226, 230, 238, 255);
inline constexpr ImU32 faint_text = IM_COL32(146, 155, 174, 255);
inline constexpr ImU32 panel = IM_COL32(22, 25, 33, 255);
inline constexpr ImU32 well = IM_COL32(13, 15, 21, 255);
inline constexpr ImU32 rule = IM_COL32(44, 50, 65, 255);
inline constexpr ImU32 accent = IM_COL32(255, 184, 92, 255);
inline constexpr ImU32 danger = IM_COL32(255, 128, 116, 255);
inline constexpr ImU32 veil = IM_COL32(13, 15, 21, 205);
}  // namespace theme

inline ImU32 packed(const glm::vec3& color) { return ImGui::ColorConvertFloat4ToU32({color.r, color.g, color.b, 1}); }
/// A length in multiples of the font's height, so that it follows the scaling.
inline float em(float count) { return count * ImGui::GetFontSize(); }

/// An ImGui context with the font, the theme and the OpenGL back end. It is current from use() on.
class Interface {
public:
    explicit Interface(const Scaling& scaling);
    Interface(const Interface&) = delete;
    Interface& operator=(const Interface&) = delete;
    ~Interface();

    /// Between frames. Loads the letters that have come into use.
    void use();
    bool lacks_letters() const { return letters_ != letters_in_use(); }
    static ImFont* heading_font() { return ImGui::GetIO().Fonts->Fonts[1]; }

private:
    ImGuiContext* context_;
    float scale_;
    std::size_t letters_ = letters_in_use();
};

}  // namespace motes
