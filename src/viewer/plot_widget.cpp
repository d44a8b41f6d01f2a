#include "viewer/plot_widget.hpp"
#include "viewer/fonts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/glm.hpp>

#include "render/colors.hpp"
#include "viewer/fonts.hpp"
#include "viewer/theme.hpp"

namespace motes {
namespace {

struct Axis {
    bool logarithmic;
    double low = forever;  ///< In decades, if logarithmic.
    double high = -forever;

    /// On a logarithmic axis, a negative value shows its size.
    double mapped(double value) const { return logarithmic ? std::log10(std::abs(value)) : value; }
    bool can_show(double value) const { return std::abs(mapped(value)) < 1e300; }
    void include(double value) {
        low = std::min(low, mapped(value));
        high = std::max(high, mapped(value));
    }
    void finish() {
        if (low > high) low = high = 0;
        const double least = logarithmic ? 1.2 : low == high && low == 0 ? 1 : 1e-4 * std::abs(high);
        const double margin = std::max(0.04 * (high - low), (least - (high - low)) / 2);
        low -= margin;
        high += margin;
    }
    float share(double value) const { return static_cast<float>((mapped(value) - low) / (high - low)); }

    std::vector<double> ticks(double most) const {
        const double gap = logarithmic ? std::ceil((high - low) / most) : round_number_above((high - low) / most);
        std::vector<double> values;
        for (int i = 0; i < 50; ++i) {
            const double place = (std::ceil(low / gap) + i) * gap;
            if (place <= high) values.push_back(logarithmic ? std::pow(10, place) : place + 0.0);
        }
        return values;
    }
    std::string label(double value) const {
        if (logarithmic && std::abs(mapped(value)) > 2.5) return fmt::format("1e{:.0f}", mapped(value));
        return fmt::format("{:.5g}", value);
    }
};

class PlotPainter {
public:
    PlotPainter(const Plot& plot, const View& view) : plot_(plot), view_(view), x_{plot.log_x}, y_{plot.log_y} {
        for (const Series& series : plot.series) {
            for (const glm::dvec2& point : series.points) {
                if (!shows(point)) continue;
                x_.include(point.x);
                y_.include(point.y);
            }
        }
        x_.finish();
        y_.finish();
    }

    void paint(ImVec2 corner, ImVec2 size) {
        const float right = corner.x + size.x - em(0.8);
        list_.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, theme::well, em(0.3));
        list_.PushClipRect(corner, {corner.x + size.x, corner.y + size.y}, true);
        ImVec2 cursor{corner.x + em(0.6), corner.y + em(0.4)};
        flow(cursor, corner.x + em(0.6), right, plot_.title, theme::text);
        flow(cursor, corner.x + em(0.6), right, plot_.remark, theme::accent);
        cursor = {corner.x + em(0.6), cursor.y + em(1.15)};
        for (const Series& series : plot_.series) {
            if (!series.points.empty()) flow(cursor, corner.x + em(0.6), right, series.name, color_of(series));
        }
        text({corner.x + em(0.6), cursor.y + em(1.2)}, 0, plot_.log_y ? plot_.y_label + ", log" : plot_.y_label);

        low_.y = corner.y + size.y - em(2.6);
        high_ = {right, std::min(cursor.y + em(2.6), low_.y - 1)};
        const std::vector<double> y_ticks = y_.ticks(std::max((low_.y - high_.y) / em(1.6), 2.0F));
        low_.x = corner.x + em(2);
        for (const double tick : y_ticks)
            low_.x = std::max(low_.x, corner.x + em(1) + ImGui::CalcTextSize(y_.label(tick).c_str()).x);
        paint_axes(y_ticks);
        for (const Series& series : plot_.series) paint_series(series);
        list_.PopClipRect();
    }

    void show_nearest(ImVec2 mouse) const {
        std::pair<const Series*, glm::dvec2> nearest{};
        float least = em(3);
        for (const Series& series : plot_.series) {
            for (const glm::dvec2& point : series.points) {
                const float distance =
                    shows(point) ? std::hypot(place(point).x - mouse.x, place(point).y - mouse.y) : least;
                if (distance < least) nearest = {&series, point};
                least = std::min(least, distance);
            }
        }
        const auto& [series, point] = nearest;
        if (series == nullptr) return;
        list_.AddCircle(place(point), em(0.35), theme::text);
        ImGui::SetTooltip("%s\n%s: %.6g\n%s: %.6g", series->name.c_str(), plot_.x_label.c_str(), point.x,
                          plot_.y_label.c_str(), point.y);
    }

private:
    bool shows(const glm::dvec2& point) const { return x_.can_show(point.x) && y_.can_show(point.y); }
    ImU32 color_of(const Series& series) const { return packed(readable(integrator_color(series.integrator, view_))); }
    ImVec2 place(const glm::dvec2& point) const {
        return {glm::mix(low_.x, high_.x, x_.share(point.x)), glm::mix(low_.y, high_.y, y_.share(point.y))};
    }

    /// `align` is 0 for text that starts at `at`, and 1 for text that ends there.
    void text(ImVec2 at, float align, const std::string& words, ImU32 color = theme::faint_text) const {
        list_.AddText({at.x - align * ImGui::CalcTextSize(words.c_str()).x, at.y}, color, literal(words).c_str());
    }

    void flow(ImVec2& cursor, float left, float right, const std::string& words, ImU32 color) const {
        if (words.empty()) return;
        load_letters_of(words);
        const float width = ImGui::CalcTextSize(words.c_str()).x;
        if (cursor.x + width > right && cursor.x > left) cursor = {left, cursor.y + em(1.1)};
        text(cursor, 0, words, color);
        cursor.x += width + em(0.8);
    }

    void paint_axes(const std::vector<double>& y_ticks) const {
        for (const double tick : y_ticks) {
            const float y = glm::mix(low_.y, high_.y, y_.share(tick));
            list_.AddLine({low_.x, y}, {high_.x, y}, theme::rule);
            text({low_.x - em(0.4), y - em(0.5)}, 1, y_.label(tick));
        }
        for (const double tick : x_.ticks(std::max((high_.x - low_.x) / em(3.5), 2.0F))) {
            const float x = glm::mix(low_.x, high_.x, x_.share(tick));
            list_.AddLine({x, low_.y}, {x, high_.y}, theme::rule);
            text({x, low_.y + em(0.2)}, 0.5, x_.label(tick));
        }
        text({(low_.x + high_.x) / 2, low_.y + em(1.3)}, 0.5, plot_.x_label);
    }

    void paint_series(const Series& series) const {
        const ImU32 color = color_of(series);
        std::optional<ImVec2> last;
        for (const glm::dvec2& point : series.points) {
            if (!shows(point)) continue;
            const ImVec2 here = place(point);
            // Points closer than two pixels would add drawing time and nothing to see.
            if (last && !plot_.markers && std::abs(here.x - last->x) + std::abs(here.y - last->y) < 2.5) continue;
            if (last) list_.AddLine(*last, here, color, em(0.1));
            if (plot_.markers) list_.AddCircleFilled({here.x + 0.5F, here.y + 0.5F}, em(0.17), color);
            last = here;
        }
    }

    const Plot& plot_;
    const View& view_;
    ImDrawList& list_ = *ImGui::GetWindowDrawList();
    Axis x_;
    Axis y_;
    ImVec2 low_;  ///< The corners of the plotting area, on screen.
    ImVec2 high_;
};

}  // namespace

void draw_plot(const Plot& plot, ImVec2 size, const View& view) {
    PlotPainter painter(plot, view);
    painter.paint(ImGui::GetCursorScreenPos(), size);
    ImGui::InvisibleButton(plot.title.c_str(), {std::max(size.x, 1.0F), std::max(size.y, 1.0F)});
    if (ImGui::IsItemHovered()) painter.show_nearest(ImGui::GetMousePos());
}

}  // namespace motes
