#include "motes/table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace motes {
namespace {

void fill(Parameter& row, Kind kind, Value value) {
    row.kind = kind;
    row.initial = std::move(value);
}

Texts split_at_commas(const std::string& text) {
    Texts words;
    for (const char c : text) {
        if (words.empty()) words.emplace_back();
        if (c == ',') words.emplace_back();
        if (c != ',' && c != ' ') words.back() += c;
    }
    return words;
}

}  // namespace

Parameter& Table::start_row(const Row& row) {
    rows_.push_back({.name = std::string(row.name),
                     .unit = std::string(row.unit),
                     .help = std::string(row.help),
                     .range = row.range,
                     .group = std::string(group_.first),
                     .choices = Texts(row.words.begin(), row.words.end()),
                     .traits = group_.second});
    return rows_.back();
}

const Value& Table::find(Text name) {
    const std::vector<Parameter>& rows = source_->schema().parameters;
    if (next_ == rows.size() || rows[next_].name != name) next_ = source_->index_of(name);
    return source_->values_[next_++];
}

void Table::put(Parameter& row, double member) { fill(row, Kind::real, member); }
void Table::put(Parameter& row, bool member) { fill(row, Kind::flag, member); }
void Table::put(Parameter& row, const Vec3& member) { fill(row, Kind::vector, member); }
void Table::put(Parameter& row, const std::string& member) { fill(row, Kind::text, member); }
void Table::put(Parameter& row, const Texts& member) { fill(row, Kind::texts, member.empty() ? Value("") : member); }
void Table::put(Parameter& row, const NamedNumbers& member) { fill(row, Kind::named, member); }
void Table::put(Parameter& row, const WholeOrWord& member) { fill(row, Kind::integer, member); }

void Table::put(Parameter& row, Whole member) {
    fill(row, Kind::integer, member.number());
    row.range.min = std::max(row.range.min, 0.0);
    row.range.max = std::min(row.range.max, 0x1p53);
}

void Table::put(Parameter& row, const std::array<std::string, 3>& member) {
    fill(row, Kind::texts, Texts(member.begin(), member.end()));
    row.length = member.size();
}

template <class Held>
const Held& Table::held(const Value& value) const {
    if (const Held* found = value.get_if<Held>()) return *found;
    const std::string& key = source_->schema().parameters[next_ - 1].name;
    throw InputError(fmt::format("'{}' of the {} does not fit the member that reads it", key, source_->type()), key);
}

void Table::take(const Value& value, double& member) const { member = held<double>(value); }
void Table::take(const Value& value, Whole& member) const { member = static_cast<std::int64_t>(held<double>(value)); }
void Table::take(const Value& value, bool& member) const { member = held<bool>(value); }
void Table::take(const Value& value, Vec3& member) const { member = held<List>(value).vector(0); }
void Table::take(const Value& value, std::string& member) const { member = held<std::string>(value); }
void Table::take(const Value& value, NamedNumbers& member) const { member = held<NamedNumbers>(value); }
void Table::take(const Value& value, List& member) const { member = held<List>(value); }

void Table::take(const Value& value, Texts& member) const {
    const auto* text = value.get_if<std::string>();
    member = text != nullptr ? split_at_commas(*text) : held<Texts>(value);
}

void Table::take(const Value& value, std::array<std::string, 3>& member) const {
    for (std::size_t i = 0; i < member.size(); ++i) member[i] = held<Texts>(value).at(i);
}

Value Table::element(const Value& list, std::size_t index) const {
    const auto numbers = held<List>(list).numbers();
    return index < numbers.size() ? numbers[index] : Value();
}

void check_corners(const Vec3& low, const Vec3& high, const std::string& prefix) {
    if (high.x < low.x || high.y < low.y || high.z < low.z)
        throw InputError(fmt::format("'{0}max' must not be below '{0}min' on any axis", prefix), prefix + "max");
}

}  // namespace motes
