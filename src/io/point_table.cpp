#include "io/point_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "io/text.hpp"

namespace motes {
namespace {

constexpr std::array field_names{"x",      "y",   "z",     "vx",   "vy",   "vz",   "mass",
                                 "radius", "red", "green", "blue", "time", "color"};

std::string listed(Texts items) {
    constexpr std::size_t most = 20;
    if (items.size() > most) {
        items[most] = fmt::format("and {} more", items.size() - most);
        items.resize(most + 1);
    }
    return fmt::to_string(fmt::join(items, ", "));
}

}  // namespace

void PointRequest::fail(std::size_t line, std::string_view cause) const {
    throw InputError(fmt::format("{}:{}: {}", path.string(), std::max<std::size_t>(line, 1), cause));
}

PointGatherer::PointGatherer(const PointRequest& request, Texts names, std::size_t line)
    : request_(request),
      names_(std::move(names)),
      meanings_(meanings_of(request.columns.empty() ? names_ : request.columns)) {
    names_.resize(meanings_.size());
    choose_columns(line);
    if (!request.columns.empty()) check_request(line);
    if (std::ranges::count_if(columns_, [](const Column& column) { return column.field <= Field::y; }) < 2) {
        Texts shown = request.columns.empty() ? names_ : request.columns;
        for (std::string& name : shown) name = in_message(name);
        request.fail(line,
                     fmt::format("there is no x and y among {}; name them with the key 'columns'", listed(shown)));
    }
    note_lists();
}

void PointGatherer::choose_columns(std::size_t line) {
    std::array<const Meaning*, Field::label> best{};
    for (const Meaning& meaning : meanings_) {
        if (meaning.field < Field::label &&
            (best[meaning.field] == nullptr || meaning.rank < best[meaning.field]->rank))
            best[meaning.field] = &meaning;
    }
    // A lone `r` may be a radius or a distance.
    if (best[Field::red] == nullptr || best[Field::green] == nullptr || best[Field::blue] == nullptr) {
        best[Field::red] = best[Field::green] = best[Field::blue] = nullptr;
    } else {
        best[Field::color] = nullptr;
    }
    // Only an export of ours is known to have steps to choose from.
    if (request_.columns.empty() && std::ranges::count(names_, "system", lower_case) == 0) best[Field::time] = nullptr;
    for (std::size_t i = 0; i < meanings_.size(); ++i) {
        const Meaning& meaning = meanings_[i];
        const Meaning* chosen = meaning.field < Field::label ? best[meaning.field] : nullptr;
        if (chosen == &meaning) {
            columns_.push_back({i, meaning.field});
        } else if (chosen != nullptr && chosen->rank == meaning.rank && request_.columns.empty()) {
            request_.fail(line, fmt::format("{} stands twice, as {} and {}; choose one with the key 'columns'",
                                            field_names[meaning.field], in_message(names_[chosen - meanings_.data()]),
                                            in_message(names_[i])));
        }
    }
}

void PointGatherer::check_request(std::size_t line) const {
    for (std::size_t i = 0; i < meanings_.size(); ++i) {
        const std::string& name = request_.columns[i];
        if (meanings_[i].field == Field::label || std::ranges::count(columns_, i, &Column::index) > 0) continue;
        Texts known(field_names.begin(), field_names.end());
        known.emplace_back("diameter");
        const std::string cause =
            meanings_[i].field == Field::unknown
                ? fmt::format("{} (\"\" skips a column)", unknown_word("name", name, known).what())
                : in_message(name) + " repeats another name, or is only part of a colour";
        request_.fail(line, "in 'columns', " + cause);
    }
}

void PointGatherer::note_lists() {
    has_velocities_ = has_masses_ = has_sizes_ = has_colors_ = false;
    for (const auto& [index, field] : columns_) {
        has_velocities_ |= field >= Field::vx && field <= Field::vz;
        has_masses_ |= field == Field::mass;
        has_sizes_ |= field == Field::radius;
        has_colors_ |= field == Field::red || field == Field::color;
        if (meanings_[index].is_diameter) radius_factor_ = 0.5;
    }
}

std::string PointGatherer::name_of(const Column& column) const {
    const std::string& name = names_[column.index];
    return name.empty() ? fmt::format("column {}", column.index + 1) : in_message(name);
}

void PointGatherer::expect_rows(std::size_t rows) {
    table_.positions.reserve(3 * rows);
    if (has_velocities_) table_.velocities.reserve(3 * rows);
    if (has_masses_) table_.masses.reserve(rows);
    if (has_sizes_) table_.sizes.reserve(rows);
    if (has_colors_) table_.colors.reserve(3 * rows);
}

void PointGatherer::add(const Row& row, std::size_t line) {
    const auto is_finite = [&](const Column& column) {
        return column.field == Field::color || std::isfinite(row[column.field]);
    };
    if (!std::ranges::all_of(columns_, is_finite)) return leave_out("with a value that is missing or not finite", line);
    ++finite_rows_;
    if (row[Field::time] < time_) return;
    if (std::exchange(time_, row[Field::time]) < row[Field::time]) {
        for (auto* list : {&table_.positions, &table_.velocities, &table_.masses, &table_.sizes, &table_.colors})
            list->clear();
    }
    const auto append_three = [&](std::vector<double>& list, Field first) {
        for (int i = 0; i < 3; ++i) list.push_back(row[first + i]);
    };
    append_three(table_.positions, Field::x);
    if (has_velocities_) append_three(table_.velocities, Field::vx);
    if (has_masses_) table_.masses.push_back(row[Field::mass]);
    if (has_sizes_) table_.sizes.push_back(row[Field::radius] * radius_factor_);
    if (has_colors_) append_three(table_.colors, Field::red);
}

void PointGatherer::leave_out(std::string_view kind, std::size_t line, std::size_t count, bool may_surprise) {
    const auto earlier = std::ranges::find(omissions_, kind, &Omission::kind);
    if (earlier == omissions_.end()) return omissions_.push_back({std::string(kind), line, count, may_surprise});
    earlier->count += count;
}

void PointGatherer::give_up(Field field, const std::string& reason) {
    const auto column = std::ranges::find(columns_, field, &Column::field);
    remark(fmt::format("Ignored {}: {}.", name_of(*column), reason));
    meanings_[column->index].field = Field::label;
    columns_.erase(column);
    (field == Field::color ? table_.colors : table_.sizes).clear();
    note_lists();
}

void PointGatherer::remark(const std::string& sentence, bool may_surprise) {
    table_.summary.push_back(sentence);
    if (may_surprise) table_.notes.push_back(fmt::format("{}: {}", request_.path.filename().string(), sentence));
}

void PointGatherer::scale_colors(double white) {
    std::vector<double>& colors = table_.colors;
    if (white == 0 && !colors.empty()) {
        const double most = std::ranges::max(colors);
        // Fractions a little above 1 are light brighter than white; as bytes they would all be black.
        if (most > 1 && most < 16 && std::ranges::any_of(colors, [](double c) { return c != std::floor(c); })) {
            remark(fmt::format("Colours reach {}, and were cut at 1.", most));
            for (double& value : colors) value = std::min(value, 1.0);
            return;
        }
        white = most <= 1 ? 1 : most <= 256 ? std::max(most, 255.0) : 65535;
        if (most > 256) remark(fmt::format("Colours reach {}, so 65535 was taken for white.", most), most < 16384);
    }
    for (double& value : colors) value /= white;
}

void PointGatherer::report_columns() {
    Texts used;
    Texts ignored;
    Texts unexpected;
    std::set<std::string> units;
    for (std::size_t i = 0; i < names_.size(); ++i) {
        const Meaning& meaning = meanings_[i];
        const std::string name = name_of({i, meaning.field});
        if (std::ranges::count(columns_, i, &Column::index) == 0) {
            ignored.push_back(name);
            if (meaning.field != Field::label) unexpected.push_back(name);
            continue;
        }
        const char* field = meaning.is_diameter ? "diameter" : field_names[meaning.field];
        used.push_back(lower_case(names_[i]) == field ? field : fmt::format("{} as {}", name, field));
        if (!meaning.length_unit.empty()) units.insert(meaning.length_unit);
    }
    const Texts later = std::exchange(table_.summary, {fmt::format("Used {}.", listed(used))});
    if (!ignored.empty()) remark(fmt::format("Ignored {}.", listed(ignored)), false);
    if (!unexpected.empty()) {
        table_.notes.push_back(fmt::format("{}: Ignored {}. The key 'columns' says what each column is.",
                                           request_.path.filename().string(), listed(unexpected)));
    }
    if (units.size() > 1) remark(fmt::format("Lengths are in {}, and were not converted.", fmt::join(units, " and ")));
    table_.summary.insert(table_.summary.end(), later.begin(), later.end());
}

PointTable PointGatherer::finish(double white) {
    scale_colors(white);
    report_columns();
    if (const std::size_t earlier = finite_rows_ - table_.positions.size() / 3; earlier > 0)
        leave_out(fmt::format("from before time {}", time_), 0, earlier, false);
    for (const auto& [kind, line, count, may_surprise] : omissions_) {
        const std::string place = line == 0 ? "" : fmt::format(", {}at line {}", count == 1 ? "" : "the first ", line);
        remark(fmt::format("Left out {} row{} {}{}.", count, count == 1 ? "" : "s", kind, place), may_surprise);
    }
    if (omissions_.empty()) remark("Left out no row.", false);
    if (is_empty()) request_.fail(1, fmt::format("there are no points. {}", fmt::join(table_.summary, " ")));
    return std::move(table_);
}

}  // namespace motes
