#include "motes/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/lengths.hpp"

namespace motes {
namespace {

/// The fewest letters to add, drop, replace or swap with a neighbour.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    std::iota(cost[0].begin(), cost[0].end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        cost[i][0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replaced = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
            const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            cost[i][j] =
                std::min({swapped ? cost[i - 2][j - 2] + 1 : replaced, cost[i - 1][j] + 1, cost[i][j - 1] + 1});
        }
    }
    return cost.back().back();
}

/// In lower case, and without an option's dashes.
std::string bare(std::string_view word) {
    std::string letters(word.substr(std::min(word.find_first_not_of('-'), word.size())));
    for (char& letter : letters) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return letters;
}

/// How unlike two words are, or `forever` unless one is a slip for the other, its start, or its start with a little
/// more.
double unlikeness(const std::string& word, const std::string& known) {
    const auto [shorter, longer] = std::minmax({word.size(), known.size()});
    const std::size_t edits = edit_distance(word, known);
    if (edits <= (longer + 1) / 4) return static_cast<double>(edits);
    const bool begins = known.starts_with(word) || (word.starts_with(known) && longer <= 2 * shorter);
    return begins && shorter > 2 ? 2 + static_cast<double>(edits) / static_cast<double>(longer) : forever;
}

[[noreturn]] void refuse(const Parameter& parameter, std::string_view problem) {
    throw InputError(fmt::format("'{}' {}", parameter.name, problem), parameter.name);
}

void check_number(const Parameter& parameter, double number) {
    const Range& range = parameter.range;
    if (std::isnan(number)) refuse(parameter, "must be a number, not NaN");
    if (range.excludes_min && number <= range.min) {
        refuse(parameter, fmt::format("must be above {}, not {}", range.min, number));
    }
    if (std::isinf(number) && std::abs(number < 0 ? range.min : range.max) == largest_number)
        refuse(parameter, fmt::format("must be finite, not {}", number));
    if (number < range.min) refuse(parameter, fmt::format("must be at least {}, not {}", range.min, number));
    if (number > range.max) refuse(parameter, fmt::format("must be at most {}, not {}", range.max, number));
    const bool whole = parameter.kind == Kind::integer || parameter.kind == Kind::integers;
    if (whole && number != std::floor(number)) refuse(parameter, fmt::format("must be a whole number, not {}", number));
}

template <class Held>
const Held& expect(const Parameter& parameter, const Value& value, std::string_view what) {
    const Held* held = value.get_if<Held>();
    if (held == nullptr) refuse(parameter, fmt::format("must be {}", what));
    return *held;
}

void check_word(const Parameter& parameter, const std::string& word) {
    if (std::ranges::count(parameter.choices, word) == 0) {
        throw unknown_word(parameter.name, word, parameter.choices, parameter.name);
    }
}

void check_list(const Parameter& parameter, const Value& value, std::size_t rows) {
    const std::string count = rows > 0 ? fmt::format("{} ", rows) : "";
    const std::string what = parameter.width == 1 ? fmt::format("a list of {}numbers", count)
                                                  : fmt::format("a list of lists of {} numbers", parameter.width);
    const auto& list = expect<List>(parameter, value, what);
    if ((list.rows() > 0 && list.width() != parameter.width) || (rows > 0 && list.rows() != rows)) {
        refuse(parameter, fmt::format("must be {}", what));
    }
    // A list may have millions, nearly all well within the range.
    const bool any_will_do = parameter.kind != Kind::integers;
    for (const double number : list.numbers()) {
        if (!(any_will_do && number > parameter.range.min && number < parameter.range.max))
            check_number(parameter, number);
    }
}

/// A list of any length may also be one text with commas, which is how the panel takes it.
void check_texts(const Parameter& parameter, const Value& value) {
    const bool is_fixed = parameter.length > 0;
    if (!is_fixed && value.get_if<std::string>() != nullptr) return;
    const std::string what =
        fmt::format("a list of {}texts in quotes", is_fixed ? fmt::format("{} ", parameter.length) : "");
    const std::size_t count = expect<Texts>(parameter, value, what).size();
    if (is_fixed ? count != parameter.length : count == 0) refuse(parameter, "must be " + what);
}

void check_value(const Parameter& parameter, const Value& value) {
    if (value.empty() && parameter.initial.empty()) return;
    switch (parameter.kind) {
        case Kind::real:
        case Kind::integer:
            if (const auto* word = value.get_if<std::string>(); word != nullptr && !parameter.choices.empty()) {
                return check_word(parameter, *word);
            }
            return check_number(parameter, expect<double>(parameter, value, "a number"));
        case Kind::flag:
            expect<bool>(parameter, value, "true or false");
            return;
        case Kind::vector:
        case Kind::color:
            return check_list(parameter, value, 3);
        case Kind::direction:
            check_list(parameter, value, 3);
            if (value.get_if<List>()->vector(0) == Vec3(0)) refuse(parameter, "must not be all zero");
            return;
        case Kind::choice:
            return check_word(parameter, expect<std::string>(parameter, value, "a word in quotes"));
        case Kind::text:
        case Kind::path:
            expect<std::string>(parameter, value, "text in quotes");
            return;
        case Kind::reals:
        case Kind::integers:
            return check_list(parameter, value, parameter.length);
        case Kind::texts:
            return check_texts(parameter, value);
        case Kind::named:
            for (const auto& entry : expect<NamedNumbers>(parameter, value, "a table of numbers")) {
                check_number(parameter, entry.second);
            }
    }
}

std::size_t argument_count(Kind kind) {
    if (kind == Kind::real || kind == Kind::integer || kind == Kind::flag) return 1;
    return kind == Kind::vector || kind == Kind::direction || kind == Kind::color ? 3 : 0;
}

}  // namespace

List::List(std::vector<double> numbers, std::size_t width)
    : numbers_(std::make_shared<const std::vector<double>>(std::move(numbers))),
      width_(std::max<std::size_t>(width, 1)) {}

List::List(const std::vector<Vec3>& rows) : width_(3) {
    std::vector<double> numbers;
    numbers.reserve(3 * rows.size());
    for (const Vec3& row : rows) numbers.insert(numbers.end(), {row.x, row.y, row.z});
    numbers_ = std::make_shared<const std::vector<double>>(std::move(numbers));
}

Vec3 List::vector(std::size_t row) const {
    return {numbers_->at(3 * row), numbers_->at(3 * row + 1), numbers_->at(3 * row + 2)};
}

bool List::operator==(const List& other) const { return numbers_ == other.numbers_ || *numbers_ == *other.numbers_; }

const Parameter* Schema::find(std::string_view key) const {
    const auto found = std::ranges::find(parameters, key, &Parameter::name);
    return found == parameters.end() ? nullptr : &*found;
}

Settings::Settings(std::shared_ptr<const Schema> schema, const Assignments& values) : schema_(std::move(schema)) {
    values_.reserve(schema_->parameters.size());
    for (const Parameter& parameter : schema_->parameters) values_.push_back(parameter.initial);
    flatten();
    for (const auto& [key, value] : values) set(key, value);
}

std::size_t Settings::index_of(std::string_view key) const {
    if (const Parameter* parameter = schema_->find(key)) return parameter - schema_->parameters.data();
    Texts known;
    for (const Parameter& parameter : schema_->parameters) known.push_back(parameter.name);
    throw unknown_word(type() + " key", key, known, std::string(key));
}

void Settings::set(std::string_view key, const Value& value) {
    const std::size_t index = index_of(key);
    check_value(schema_->parameters[index], value);
    values_[index] = value;
    flatten();
}

void Settings::set_all(const std::vector<Parameter>& rows) {
    std::vector<Value> values = values_;
    for (const Parameter& row : rows) {
        const std::size_t index = index_of(row.name);
        if (row.initial == values[index]) continue;
        check_value(schema_->parameters[index], row.initial);
        values[index] = row.initial;
    }
    values_ = std::move(values);
    flatten();
}

void Settings::check() const {
    if (schema_->check) schema_->check(*this);
    const Parameter* chosen = nullptr;
    for (std::size_t i = 0; i < values_.size(); ++i) {
        const Parameter& row = schema_->parameters[i];
        if (!row.traits.exclusive || values_[i].empty()) continue;
        if (chosen != nullptr && chosen->group == row.group)
            throw InputError(fmt::format("give '{}' or '{}', not both", chosen->name, row.name), row.name);
        chosen = &row;
    }
}

const Value& Settings::get(std::string_view key) const { return values_[index_of(key)]; }

void Settings::flatten() {
    arguments_.clear();
    for (std::size_t i = 0; i < values_.size(); ++i) {
        const Kind kind = schema_->parameters[i].kind;
        const Value& value = values_[i];
        if (argument_count(kind) == 3) {
            Vec3 vector = value.empty() ? Vec3(0) : value.get_if<List>()->vector(0);
            if (kind == Kind::direction) vector = direction_of(vector);
            arguments_.insert(arguments_.end(), {vector.x, vector.y, vector.z});
        } else if (const auto* number = value.get_if<double>()) {
            arguments_.push_back(*number);
        } else if (argument_count(kind) == 1) {
            arguments_.push_back(value == Value(true) ? 1 : 0);
        }
    }
}

std::span<const double> Settings::arguments(std::string_view group) const {
    std::size_t first = 0;
    std::size_t count = 0;
    for (const Parameter& parameter : schema_->parameters) {
        if (parameter.group == group) {
            count += argument_count(parameter.kind);
        } else if (count == 0) {
            first += argument_count(parameter.kind);
        }
    }
    return arguments().subspan(first, count);
}

InputError unknown_word(std::string_view what, std::string_view word, const Texts& known, std::string key) {
    constexpr std::size_t most_listed = 12;
    word = word.substr(0, 60);
    std::string message = fmt::format("unknown {} '{}'", what, word);
    const auto distance = [&](const std::string& candidate) { return unlikeness(bare(word), bare(candidate)); };
    const auto nearest = std::ranges::min_element(known, {}, distance);
    if (nearest != known.end() && distance(*nearest) < forever) {
        message += fmt::format("; did you mean '{}'?", *nearest);
    } else if (!known.empty() && known.size() <= most_listed) {
        message += fmt::format("; choose from {}", fmt::join(known, ", "));
    }
    return InputError(message, std::move(key));
}

std::shared_ptr<const Schema> find_schema(const Schemas& schemas, std::string_view what, std::string_view name) {
    Texts known;
    for (const auto& schema : schemas) {
        if (schema->name == name) return schema;
        known.push_back(schema->name);
    }
    throw unknown_word(what, name, known, "type");
}

}  // namespace motes
