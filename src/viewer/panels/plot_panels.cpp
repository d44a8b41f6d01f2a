#include "io/files.hpp"
#include "viewer/panels/widgets.hpp"
#include "viewer/plot_widget.hpp"

namespace motes {
namespace {

void save(UiState& ui, const std::string& name, std::string_view extension,
          const std::function<void(const std::filesystem::path&)>& write) {
    const std::filesystem::path path = ui.fresh_path(" " + name, extension);
    if (ui.application.attempt([&] { write(path); }))
        ui.application.tell("Saved " + std::filesystem::absolute(path).string());
}

/// With a menu on either mouse button.
void draw_plot_with_menu(UiState& ui, Plot plot, ImVec2 size) {
    plot.log_y = ui.log_scales.try_emplace(plot.title, plot.log_y).first->second;
    draw_plot(plot, size, ui.application.view);
    ui.name_last_item(plot.title);
    ImGui::PushID(plot.title.c_str());
    if (ImGui::IsItemClicked(0) || ImGui::IsItemClicked(1)) ImGui::OpenPopup("menu");
    if (ImGui::BeginPopup("menu")) {
        checkbox(ui, "Log scale", ui.log_scales[plot.title]);
        if (button(ui, "Save CSV")) {
            save(ui, plot.title, ".csv", [&](const auto& path) { write_file(path, plot.to_csv()); });
            ImGui::CloseCurrentPopup();
        }
        ImGui::SameLine();
        if (button(ui, "Save PNG")) {
            save(ui, plot.title, ".png",
                 [&](const auto& path) { write_png(ui.offscreen.chart({plot}, ui.application.view), path); });
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }
    ImGui::PopID();
}

void draw_table(const std::vector<Texts>& table) {
    if (!ImGui::BeginTable("table", static_cast<int>(table[0].size()), ImGuiTableFlags_RowBg)) return;
    for (const std::string& name : table[0]) ImGui::TableSetupColumn(name.c_str());
    ImGui::TableHeadersRow();
    for (const Texts& row : std::span(table).subspan(1)) {
        for (const std::string& cell : row) {
            ImGui::TableNextColumn();
            ImGui::TextUnformatted(literal(cell).c_str());
        }
    }
    ImGui::EndTable();
}

}  // namespace

void draw_plot_strip(UiState& ui) {
    const std::vector<Plot>& plots = ui.application.reply().plots;
    if (plots.empty()) return;
    const double height = std::min<double>(em(15.5), ui.picture.size.y / 2);
    ui.picture.size.y -= height;
    begin_fixed_window("plots", {ui.picture.corner + glm::dvec2(0, ui.picture.size.y), {ui.picture.size.x, height}});
    // The phase portrait takes room only when there is a particle to draw.
    const int count = static_cast<int>(plots.size()) - (ui.application.pick ? 0 : 1);
    const ImVec2 size{share_of_row(count), ImGui::GetContentRegionAvail().y + ImGui::GetStyle().WindowPadding.y};
    for (const Plot& plot : std::span(plots).first(count)) {
        draw_plot_with_menu(ui, plot, size);
        ImGui::SameLine();
    }
    ImGui::End();
}

void draw_comparison(UiState& ui) {
    if (ui.comparing) {
        std::optional<std::vector<Comparison>> rows;
        if (!ui.application.attempt([&] { rows = ui.comparing->take(); }) || rows) ui.comparing.reset();
        if (rows) ui.comparison = *rows;
    }
    if (ui.comparison.empty()) return;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x - std::min(em(28.5), screen.x / 2), screen.y / 2}, ImGuiCond_Appearing,
                            {0.5, 0.5});
    ImGui::SetNextWindowSize({std::min(em(56), screen.x), std::min(em(42), screen.y)}, ImGuiCond_Appearing);
    bool open = true;
    ImGui::Begin("Comparison", &open, ImGuiWindowFlags_NoCollapse);
    ui.cover();
    draw_table(table_of(ui.comparison, true));
    for (const std::string& note : notes_of(ui.comparison)) paragraph(note);
    const std::vector<Plot> plots = plots_of(ui.comparison);
    if (button(ui, "Save table"))
        save(ui, "comparison", ".csv",
             [&](const auto& path) { write_file(path, to_csv(table_of(ui.comparison, false))); });
    ImGui::SameLine();
    if (button(ui, "Save plots"))
        save(ui, "comparison", ".png",
             [&](const auto& path) { write_png(ui.offscreen.chart(plots, ui.application.view), path); });
    ImGui::SameLine();
    open &= !button(ui, "Close");
    const ImVec2 size{share_of_row(2), std::max(ImGui::GetContentRegionAvail().y, em(14))};
    draw_plot_with_menu(ui, plots[0], size);
    ImGui::SameLine();
    draw_plot_with_menu(ui, plots[1], size);
    ImGui::End();
    if (!open) ui.comparison.clear();
}

}  // namespace motes
