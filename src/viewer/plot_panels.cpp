#include "io/files.hpp"
#include "viewer/plot_widget.hpp"
#include "viewer/widgets.hpp"

namespace motes {
namespace {

void save(Desk& desk, const std::string& name, std::string_view extension,
          const std::function<void(const std::filesystem::path&)>& write) {
    const std::filesystem::path path = desk.fresh_path(" " + name, extension);
    if (desk.bench.attempt([&] { write(path); })) desk.bench.tell("Saved " + std::filesystem::absolute(path).string());
}

/// With a menu on either mouse button.
void draw_plot_with_menu(Desk& desk, Plot plot, ImVec2 size) {
    plot.log_y = desk.log_scales.try_emplace(plot.title, plot.log_y).first->second;
    draw_plot(plot, size, desk.bench.view);
    desk.name_last_item(plot.title);
    ImGui::PushID(plot.title.c_str());
    if (ImGui::IsItemClicked(0) || ImGui::IsItemClicked(1)) ImGui::OpenPopup("menu");
    if (ImGui::BeginPopup("menu")) {
        checkbox(desk, "Log scale", desk.log_scales[plot.title]);
        if (button(desk, "Save CSV")) {
            save(desk, plot.title, ".csv", [&](const auto& path) { write_file(path, plot.to_csv()); });
            ImGui::CloseCurrentPopup();
        }
        ImGui::SameLine();
        if (button(desk, "Save PNG")) {
            save(desk, plot.title, ".png",
                 [&](const auto& path) { write_png(desk.studio.chart({plot}, desk.bench.view), path); });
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
            ImGui::TextUnformatted(cell.c_str());
        }
    }
    ImGui::EndTable();
}

}  // namespace

void draw_plot_strip(Desk& desk) {
    const std::vector<Plot>& plots = desk.bench.report().plots;
    if (plots.empty()) return;
    const double height = std::min<double>(em(15.5), desk.picture.size.y / 2);
    desk.picture.size.y -= height;
    begin_fixed_window("plots",
                       {desk.picture.corner + glm::dvec2(0, desk.picture.size.y), {desk.picture.size.x, height}});
    // The phase portrait takes room only when there is a particle to draw.
    const int count = static_cast<int>(plots.size()) - (desk.bench.pick ? 0 : 1);
    const ImVec2 size{share_of_row(count), ImGui::GetContentRegionAvail().y + ImGui::GetStyle().WindowPadding.y};
    for (const Plot& plot : std::span(plots).first(count)) {
        draw_plot_with_menu(desk, plot, size);
        ImGui::SameLine();
    }
    ImGui::End();
}

void draw_comparison(Desk& desk) {
    if (desk.comparing) {
        std::optional<std::vector<Comparison>> rows;
        if (!desk.bench.attempt([&] { rows = desk.comparing->take(); }) || rows) desk.comparing.reset();
        if (rows) desk.comparison = *rows;
    }
    if (desk.comparison.empty()) return;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x - std::min(em(28.5), screen.x / 2), screen.y / 2}, ImGuiCond_Appearing,
                            {0.5, 0.5});
    ImGui::SetNextWindowSize({std::min(em(56), screen.x), std::min(em(42), screen.y)}, ImGuiCond_Appearing);
    bool open = true;
    ImGui::Begin("Comparison", &open, ImGuiWindowFlags_NoCollapse);
    desk.cover();
    draw_table(table_of(desk.comparison, true));
    for (const std::string& note : notes_of(desk.comparison)) paragraph(note);
    const std::vector<Plot> plots = plots_of(desk.comparison);
    if (button(desk, "Save table"))
        save(desk, "comparison", ".csv",
             [&](const auto& path) { write_file(path, to_csv(table_of(desk.comparison, false))); });
    ImGui::SameLine();
    if (button(desk, "Save plots"))
        save(desk, "comparison", ".png",
             [&](const auto& path) { write_png(desk.studio.chart(plots, desk.bench.view), path); });
    ImGui::SameLine();
    open &= !button(desk, "Close");
    const ImVec2 size{share_of_row(2), std::max(ImGui::GetContentRegionAvail().y, em(14))};
    draw_plot_with_menu(desk, plots[0], size);
    ImGui::SameLine();
    draw_plot_with_menu(desk, plots[1], size);
    ImGui::End();
    if (!open) desk.comparison.clear();
}

}  // namespace motes
