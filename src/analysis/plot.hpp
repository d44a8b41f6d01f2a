#pragma once

#include <glm/vec2.hpp>

#include "motes/compare.hpp"

namespace motes {

struct Series {
    std::string name;
    Integrator integrator;  ///< Gives the colour.
    std::vector<glm::dvec2> points = {};
};

struct Plot {
    std::string title;
    std::string x_label;
    std::string y_label;
    bool log_x = false;
    bool log_y = false;
    bool markers = false;
    std::string remark = {};
    std::vector<Series> series = {};

    std::string to_csv() const;
};

/// Convergence, then work against precision.
std::vector<Plot> plots_of(const std::vector<Comparison>& rows);

/// A header row, then a row for each integrator, rounded for reading or with every digit.
std::vector<Texts> table_of(const std::vector<Comparison>& rows, bool rounded);
/// Each different note once.
Texts notes_of(const std::vector<Comparison>& rows);
std::string to_csv(const std::vector<Texts>& table);

}  // namespace motes
