#include "scene/tableau_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace motes {
namespace {

Rows rows_at(const TableauKeys& keys, const std::string& key) { return keys.contains(key) ? keys.at(key) : Rows{}; }

std::vector<double> list_at(const TableauKeys& keys, const std::string& key) {
    return keys.contains(key) ? keys.at(key).front() : std::vector<double>{};
}

/// Each way to give a method needs some keys, and may have some more.
void expect_keys(const TableauKeys& keys, const Texts& needed, const Texts& optional) {
    for (const std::string& key : needed) {
        if (!keys.contains(key)) throw InputError(fmt::format("this integrator needs the key '{}'", key));
    }
    for (const auto& [key, rows] : keys) {
        if (std::ranges::count(needed, key) + std::ranges::count(optional, key) == 0)
            throw InputError(fmt::format("'{}' does not go with '{}'", key, needed.front()), key);
    }
}

/// Textbooks print A with a row for the first stage too, and with zeros from the diagonal on.
Rows below_the_diagonal(Rows a, std::size_t stages) {
    const bool has_first_row = a.size() == stages && !a.empty() && (a[0].size() != 1 || a[0][0] == 0 || stages == 1);
    for (std::size_t row = 0; row < a.size(); ++row) {
        for (const std::size_t length = has_first_row ? row : row + 1; a[row].size() > length; a[row].pop_back()) {
            if (a[row].back() == 0) continue;
            throw InputError(
                fmt::format("row {} of 'a' is not 0 from the diagonal on: only explicit methods can be typed", row + 1),
                "a");
        }
    }
    if (has_first_row) a.erase(a.begin());
    return a;
}

Tableau runge_kutta_from(const TableauKeys& keys) {
    expect_keys(keys, {"b"}, {"a", "c"});
    const std::vector<double> b = list_at(keys, "b");
    const std::vector<double> c = list_at(keys, "c");
    Tableau tableau = Tableau::runge_kutta(below_the_diagonal(rows_at(keys, "a"), b.size()), b);
    if (keys.contains("c") && c.size() != b.size())
        throw InputError(fmt::format("'c' needs a time for each of the {} stages, starting with 0", b.size()), "c");
    for (std::size_t s = 0; s < c.size(); ++s) {
        const double sum = tableau.stages[s].time;
        if (std::abs(c[s] - sum) <= Butcher::typing_margin) continue;
        throw InputError(fmt::format("'c' gives stage {} the time {}, but its row of 'a' sums to {}", s + 1, c[s], sum),
                         "c");
    }
    return tableau;
}

Tableau splitting_from(const TableauKeys& keys) {
    expect_keys(keys, {"kicks", "drifts"}, {});
    return Tableau::splitting(list_at(keys, "drifts"), list_at(keys, "kicks"));
}

/// Taken as it is, since it is how a step with a mistake is saved too.
Tableau nystrom_from(const TableauKeys& keys) {
    expect_keys(keys, {"b_position", "b", "c"}, {"a", "a_position", "error", "error_position"});
    const Rows velocity = rows_at(keys, "a");
    const Rows position = rows_at(keys, "a_position");
    std::vector<double> c = list_at(keys, "c");
    const std::size_t stages = velocity.size() + 1;
    if (position.size() != velocity.size()) throw InputError("'a_position' needs as many rows as 'a'", "a_position");
    if (c.size() == stages) c.push_back(1);
    if (c.size() != stages + 1)
        throw InputError(fmt::format("'c' needs a time for each of the {} stages", stages), "c");
    Tableau tableau{{{c.front()}},
                    {c.back(), list_at(keys, "b_position"), list_at(keys, "b")},
                    {0, list_at(keys, "error_position"), list_at(keys, "error")}};
    for (std::size_t s = 1; s < stages; ++s) tableau.stages.push_back({c[s], position[s - 1], velocity[s - 1]});
    return tableau;
}

bool gives(const TableauKeys& keys, const Tableau& tableau) {
    try {
        return tableau_from(keys) == tableau;
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace

Tableau tableau_from(const TableauKeys& keys) {
    const auto has = [&](const char* key) { return keys.contains(key); };
    const auto read = has("drifts") || has("kicks")            ? splitting_from
                      : has("a_position") || has("b_position") ? nystrom_from
                                                               : runge_kutta_from;
    Tableau tableau = read(keys);
    tableau.check();
    return tableau;
}

TableauKeys keys_of(const Tableau& tableau) {
    const Butcher butcher = Butcher::of(tableau);
    TableauKeys keys{{"b", {butcher.b}}};
    if (!butcher.a.empty()) keys["a"] = butcher.a;
    if (gives(keys, tableau)) return keys;

    std::vector<double> times;
    for (const Stage& stage : tableau.stages) {
        if (!times.empty()) keys["a_position"].push_back(stage.position);
        times.push_back(stage.time);
    }
    if (tableau.result.time != 1) times.push_back(tableau.result.time);
    keys["c"] = {times};
    keys["b_position"] = {tableau.result.position};
    if (tableau.error != Stage{}) {
        keys["error"] = {tableau.error.velocity};
        keys["error_position"] = {tableau.error.position};
    }
    return keys;
}

}  // namespace motes
