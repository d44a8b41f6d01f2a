#include "viewer/theme.hpp"

#include <imgui_impl_opengl3.h>

#include <cmath>

#include "motes/error.hpp"
#include "viewer/fonts.hpp"

namespace motes {
namespace {

constexpr const char* glsl_version = "#version 330 core";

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

Interface::Interface(const Scaling& scaling) : context_(ImGui::CreateContext()), scale_(scaling.total()) {
    ImGui::SetCurrentContext(context_);
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().FontGlobalScale = 1 / scaling.pixels;
    load_fonts(scale_);
    set_style(scaling);
    if (ImGui_ImplOpenGL3_Init(glsl_version)) return;
    ImGui::DestroyContext(context_);
    throw RunError("cannot draw text without libGL.so.1; on Debian, install libgl1");
}

void Interface::use() {
    ImGui::SetCurrentContext(context_);
    if (!lacks_letters()) return;
    letters_ = letters_in_use();
    // The one way to renew the fonts' texture that every version of ImGui has.
    ImGui_ImplOpenGL3_Shutdown();
    load_fonts(scale_);
    ImGui_ImplOpenGL3_Init(glsl_version);
}

Interface::~Interface() {
    ImGuiContext* current = ImGui::GetCurrentContext();
    ImGui::SetCurrentContext(context_);
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext(context_);
    if (current != context_) ImGui::SetCurrentContext(current);
}

}  // namespace motes
