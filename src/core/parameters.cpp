#include "motes/parameters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/lengths.hpp"

namespace motes {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 0; j < b.size(); ++j) {
            const std::size_t replaced = diagonal + (std::tolower(static_cast<unsigned char>(letter)) == b[j] ? 0 : 1);
            diagonal = std::exchange(row[j + 1], std::min({replaced, row[j] + 1, row[j + 1] + 1}));
        }
    }
    return row.back();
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
    for (const double number : list.numbers()) check_number(parameter, number);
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
        case Kind::texts: {
            const std::string what = fmt::format("a list of {} texts in quotes", parameter.length);
            if (expect<Texts>(parameter, value, what).size() != parameter.length) refuse(parameter, "must be " + what);
            return;
        }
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

void Settings::check() const {
    if (schema_->check) schema_->check(*this);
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
    word = word.substr(0, 60);
    std::string message = fmt::format("unknown {} '{}'", what, word);
    const auto distance = [&](const std::string& candidate) {
        const bool abbreviates = word.size() > 2 && candidate.starts_with(word);
        return abbreviates ? std::min<std::size_t>(2, edit_distance(word, candidate)) : edit_distance(word, candidate);
    };
    if (!known.empty()) message += fmt::format("; did you mean '{}'?", *std::ranges::min_element(known, {}, distance));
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
