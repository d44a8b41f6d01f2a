#include "viewer/theme.hpp"

#include <imgui_impl_opengl3.h>

#include <array>
#include <cmath>

#include "core/embedded.hpp"

namespace motes {
namespace {

void add_fonts(const Scaling& scaling) {
    static constexpr std::array<ImWchar, 7> latin_greek_cyrillic{0x20, 0x17f, 0x370, 0x45f, 0x2010, 0x2026, 0};
    const std::string_view font = embedded_fonts().begin()->second;
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    for (const float size : {16.0F, 22.0F}) {
        ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<char*>(font.data()), static_cast<int>(font.size()),
                                                   std::round(size * scaling.total()), &config,
                                                   latin_greek_cyrillic.data());
    }
    ImGui::GetIO().FontGlobalScale = 1 / scaling.pixels;
}

void set_style(const Scaling& scaling) {
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = {14, 12};
    style.FramePadding = {8, 4};
    style.ItemSpacing = {6, 6};
    style.IndentSpacing = 10;
    style.ScrollbarSize = 10;
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.TabRounding = style.PopupRounding = style.ChildRounding = 4;
    style.ScaleAllSizes(scaling.layout);

    const auto paint = [&](ImU32 color, std::initializer_list<ImGuiCol> places) {
        for (const ImGuiCol place : places) style.Colors[place] = ImGui::ColorConvertU32ToFloat4(color);
    };
    paint(theme::text, {ImGuiCol_Text});
    paint(theme::faint_text, {ImGuiCol_TextDisabled});
    paint(theme::panel, {ImGuiCol_WindowBg, ImGuiCol_Tab, ImGuiCol_ScrollbarBg});
    paint(IM_COL32(30, 34, 45, 255), {ImGuiCol_PopupBg, ImGuiCol_TitleBg});
    paint(theme::rule, {ImGuiCol_Border, ImGuiCol_Separator, ImGuiCol_Button, ImGuiCol_ScrollbarGrab,
                        ImGuiCol_TitleBgActive, ImGuiCol_TableHeaderBg});
    paint(IM_COL32(36, 41, 54, 255), {ImGuiCol_FrameBg, ImGuiCol_Header});
    paint(IM_COL32(56, 64, 84, 255), {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
                                      ImGuiCol_TabHovered, ImGuiCol_TabActive, ImGuiCol_ResizeGrip});
    paint(IM_COL32(72, 82, 106, 255),
          {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_TextSelectedBg});
    paint(theme::accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram});
    paint(IM_COL32(0, 0, 0, 130), {ImGuiCol_ModalWindowDimBg});
}

}  // namespace

Scaling Scaling::of(glm::ivec2 window, glm::ivec2 framebuffer, float content_scale) {
    const float pixels =
        window.x > 0 && framebuffer.x > 0 ? static_cast<float>(framebuffer.x) / static_cast<float>(window.x) : 1;
    return {pixels, std::fmax(content_scale / pixels, 1.0F)};
}

Interface::Interface(const Scaling& scaling) : context_(ImGui::CreateContext()) {
    use();
    ImGui::GetIO().IniFilename = nullptr;
    add_fonts(scaling);
    set_style(scaling);
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Interface::~Interface() {
    ImGuiContext* current = ImGui::GetCurrentContext();
    use();
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext(context_);
    if (current != context_) ImGui::SetCurrentContext(current);
}

}  // namespace motes
