#include "analysis/plot.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace motes {

std::string to_csv(const std::vector<Texts>& table) {
    std::string text;
    for (const Texts& row : table) {
        for (const std::string& cell : row) {
            const bool needs_quotes = cell.find_first_of(",\"\r\n") != std::string::npos;
            text += needs_quotes ? "\"" : "";
            for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
            text += needs_quotes ? "\"," : ",";
        }
        text.back() = '\n';
    }
    return text;
}

std::string Plot::to_csv() const {
    std::vector<Texts> table{{"series", x_label, y_label}};
    for (const Series& one : series) {
        for (const glm::dvec2& point : one.points)
            table.push_back({one.name, fmt::to_string(point.x), fmt::to_string(point.y)});
    }
    return motes::to_csv(table);
}

std::vector<Plot> plots_of(const std::vector<Comparison>& rows) {
    Plot convergence{"Convergence", "step (s)", "RMS error (m)", true, true, true};
    Plot work{"Work and precision", "force evaluations", "RMS error (m)", true, true, true};
    for (const Comparison& row : rows) {
        const std::string order = row.exact ? ": exact" : row.order ? fmt::format(": order {:.2f}", *row.order) : "";
        convergence.series.push_back({row.name + order, row.integrator});
        work.series.push_back({row.name, row.integrator});
        for (const Trial& trial : row.convergence)
            convergence.series.back().points.emplace_back(trial.step, trial.error);
        for (const Trial& trial : row.work)
            work.series.back().points.emplace_back(trial.force_evaluations, trial.error);
    }
    return {convergence, work};
}

Texts notes_of(const std::vector<Comparison>& rows) {
    Texts notes;
    for (const Comparison& row : rows) {
        if (!row.note.empty() && std::ranges::count(notes, row.note) == 0) notes.push_back(row.note);
    }
    return notes;
}

std::vector<Texts> table_of(const std::vector<Comparison>& rows, bool rounded) {
    const auto text = [&](std::optional<double> value, const char* format) {
        if (!value) return std::string(rounded ? "-" : "");
        return rounded ? fmt::format(fmt::runtime(format), *value) : fmt::to_string(*value);
    };
    std::vector<Texts> table{{"name", "order", "error", "energy_drift", "force_evaluations", "seconds"}};
    for (const Comparison& row : rows) {
        table.push_back({row.name, row.exact ? "exact" : text(row.order, "{:.2f}"), text(row.error, "{:.3e}"),
                         text(row.energy_drift, "{:+.3e}"), text(row.force_evaluations, "{:.0f}"),
                         text(row.seconds, "{:.5f}")});
    }
    return table;
}

}  // namespace motes
