#pragma once

#include <array>
#include <concepts>
#include <optional>

#include "motes/parameters.hpp"

/// Typed keys. A plain struct holds a part's parameters with their defaults, and a table points at its members:
///
///     struct HaloKeys {
///         static constexpr About about{"halo", "Pulls toward a ring."};
///         double radius = 3;
///         void describe(Table& table) { table.add(radius, "radius", "m", "Of the ring.", positive); }
///     };
///
/// schema_of<HaloKeys>() is then its Schema, and Settings::keys<HaloKeys>() its present values.
namespace motes {

/// A count or an index. Unlike an int, it cannot be made from 1.5.
class Whole {
public:
    template <std::integral Integer>
    requires(!std::same_as<Integer, bool>) Whole(Integer number) : number_(static_cast<double>(number)) {}
    operator std::size_t() const { return static_cast<std::size_t>(number_); }
    double number() const { return number_; }

private:
    double number_;
};

/// Unset, a whole number, or a word such as "auto".
struct WholeOrWord : Value {
    WholeOrWord() = default;
    template <std::convertible_to<Whole> Integer>
    WholeOrWord(Integer number) : Value(Whole(number).number()) {}
    WholeOrWord(const char* word) : Value(word) {}
};

/// The ids at the two ends of something.
using Pair = std::array<Whole, 2>;

/// A List whose rows are each a double, a Whole, a Pair or a Vec3.
template <class Row>
struct ListOf : List {
    using Item = Row;
    static constexpr std::size_t row_width = std::same_as<Row, Vec3> ? 3 : std::same_as<Row, Pair> ? 2 : 1;

    ListOf() = default;
    explicit ListOf(List list) : List(std::move(list)) {}
    ListOf(std::initializer_list<Row> rows) : List(flattened(rows)) {}
    template <std::convertible_to<Row> Other>
    ListOf(const std::vector<Other>& rows) : List(flattened(rows)) {}

private:
    static List flattened(const auto& rows) {
        std::vector<double> numbers;
        numbers.reserve(rows.size() * row_width);
        for (const auto& row : rows) append(numbers, Row(row));
        return List(std::move(numbers), row_width);
    }
    static void append(std::vector<double>& numbers, double number) { numbers.push_back(number); }
    static void append(std::vector<double>& numbers, Whole whole) { numbers.push_back(whole.number()); }
    static void append(std::vector<double>& numbers, const Vec3& v) { numbers.insert(numbers.end(), {v.x, v.y, v.z}); }
    static void append(std::vector<double>& numbers, const Pair& pair) {
        numbers.insert(numbers.end(), {pair[0].number(), pair[1].number()});
    }
};

/// A std::optional that takes the braces of its value, as in `.camera = {0, 0, 20}`.
template <class Held>
struct Optional : std::optional<Held> {
    using std::optional<Held>::optional;
    Optional(std::optional<Held> held) : std::optional<Held>(std::move(held)) {}
    template <std::same_as<Vec3> Vector = Held>
    Optional(double x, double y, double z) : std::optional<Held>(Vector(x, y, z)) {}
    template <class Rows = Held>
    Optional(std::initializer_list<typename Rows::Item> rows) : std::optional<Held>(Rows(rows)) {}
};

/// What a struct of keys says of its type, beside its table.
struct About {
    std::string_view name;
    std::string_view help;
    bool hidden = false;           ///< Scenes cannot name it.
    bool typed_formulas = false;   ///< A force whose law is text among its keys.
    bool links_particles = false;  ///< A force of springs between ids.
    bool lists_points = false;     ///< A generator with a row for each particle, which a file can give.
};

/// Walks the members of a struct of keys, either to list them as parameters or to fill them from Settings.
class Table {
public:
    using Text = std::string_view;
    using Words = std::initializer_list<Text>;

    /// The member's type gives the Kind: see the overloads of put().
    template <class Member>
    void add(Member& member, Text name, Text unit, Text help, Range range = {}) {
        visit(member, {name, unit, help, range});
    }
    void direction(Vec3& member, Text name, Text help) { visit(member, {name, "", help, {}, Kind::direction}); }
    void color(Vec3& member, Text name, Text help) { visit(member, {name, "", help, fraction, Kind::color}); }
    void color(Optional<Vec3>& member, Text name, Text help) { visit(member, {name, "", help, fraction, Kind::color}); }
    void path(std::string& member, Text name, Text help) { visit(member, {name, "", help, {}, Kind::path}); }
    void choice(std::string& member, Text name, Words words, Text help) {
        visit(member, {name, "", help, {}, Kind::choice, words});
    }
    void choice(WholeOrWord& member, Text name, Words words, Text help, Range range) {
        visit(member, {name, "", help, range, Kind::integer, words});
    }
    /// Of the rows from here on. Those before any group are the arguments of the part's formula, in order.
    void group(Text name, GroupTraits traits = {}) { group_ = {name, traits}; }

    /// With the struct's values as their initial ones.
    template <class Keys>
    static std::vector<Parameter> rows_of(Keys keys) {
        Table table(nullptr);
        table.walk(keys);
        return std::move(table.rows_);
    }
    template <class Keys>
    static Keys read(const Settings& settings) {
        Keys keys;
        Table(&settings).walk(keys);
        return keys;
    }

private:
    struct Row {
        Text name;
        Text unit;
        Text help;
        Range range;
        std::optional<Kind> kind = {};
        Words words = {};
    };

    explicit Table(const Settings* source) : source_(source) {}

    template <class Keys>
    void walk(Keys& keys) {
        keys.describe(*this);
        if constexpr (requires { keys.describe_shared(*this); }) keys.describe_shared(*this);
    }
    template <class Member>
    void visit(Member& member, const Row& row) {
        if (source_ != nullptr) return take(find(row.name), member);
        Parameter& parameter = start_row(row);
        put(parameter, member);
        parameter.kind = row.kind.value_or(parameter.kind);
    }
    Parameter& start_row(const Row& row);
    const Value& find(Text name);

    /// These set a row's kind, shape and initial value.
    static void put(Parameter& row, double member);
    static void put(Parameter& row, Whole member);
    static void put(Parameter& row, bool member);
    static void put(Parameter& row, const Vec3& member);
    static void put(Parameter& row, const std::string& member);
    static void put(Parameter& row, const Texts& member);
    static void put(Parameter& row, const std::array<std::string, 3>& member);
    static void put(Parameter& row, const NamedNumbers& member);
    static void put(Parameter& row, const WholeOrWord& member);
    template <class Item>
    static void put(Parameter& row, const ListOf<Item>& member) {
        row.kind = std::same_as<Item, Whole> || std::same_as<Item, Pair> ? Kind::integers : Kind::reals;
        row.width = member.row_width;
        row.initial = List(member);
    }
    template <class Number, std::size_t length>
    static void put(Parameter& row, const std::array<Number, length>& member) {
        put(row, ListOf<Number>(std::vector(member.begin(), member.end())));
        row.length = length;
    }
    template <class Held>
    static void put(Parameter& row, const Optional<Held>& member) {
        put(row, member.value_or(blank<Held>()));
        if (!member) row.initial = {};
    }

    /// These throw InputError if the value is of another kind.
    void take(const Value& value, double& member) const;
    void take(const Value& value, Whole& member) const;
    void take(const Value& value, bool& member) const;
    void take(const Value& value, Vec3& member) const;
    void take(const Value& value, std::string& member) const;
    void take(const Value& value, Texts& member) const;
    void take(const Value& value, std::array<std::string, 3>& member) const;
    void take(const Value& value, NamedNumbers& member) const;
    void take(const Value& value, List& member) const;
    static void take(const Value& value, WholeOrWord& member) { member.data = value.data; }
    template <class Number, std::size_t length>
    void take(const Value& value, std::array<Number, length>& member) const {
        for (std::size_t i = 0; i < length; ++i) take(element(value, i), member[i]);
    }
    template <class Held>
    void take(const Value& value, Optional<Held>& member) const {
        value.empty() ? member.reset() : take(value, member.emplace(blank<Held>()));
    }
    Value element(const Value& list, std::size_t index) const;
    template <class Held>
    const Held& held(const Value& value) const;

    template <class Held>
    static Held blank() {
        if constexpr (std::same_as<Held, Whole>) {
            return 0;
        } else {
            return {};
        }
    }

    const Settings* source_;
    std::size_t next_ = 0;  ///< The row of `source_` after the one last read.
    std::vector<Parameter> rows_;
    std::pair<Text, GroupTraits> group_;
};

/// From the struct's `about`, its table and its check(), if it has one.
template <class Keys>
Schema schema_of() {
    Schema schema{std::string(Keys::about.name), std::string(Keys::about.help), Table::rows_of(Keys())};
    if constexpr (requires(const Keys& keys) { keys.check(); })
        schema.check = [](const Settings& settings) { settings.keys<Keys>().check(); };
    return schema;
}

template <class Keys>
Keys Settings::keys() const {
    return Table::read<Keys>(*this);
}

template <class Keys>
void Settings::set_keys(const Keys& keys) {
    set_all(Table::rows_of(keys));
}

/// The class of one built-in type, whose keys the compiler checks: `HoseGenerator({.rate = 100})`. They go in the order
/// of docs/keys.md. It also takes them by name: `HoseGenerator({{"rate", 100}})`.
template <class Base, class OwnKeys>
struct Typed : Base {
    using Keys = OwnKeys;

    explicit Typed() : Base(Keys::about.name, {}) {}
    explicit Typed(const Keys& keys) : Typed() { this->set_keys(keys); }
    // These two are templates because GCC 12 otherwise ignores designators, and finds `{.power = 2}` ambiguous.
    template <class = void>
    explicit Typed(const Assignments& values) : Base(Keys::about.name, values) {}
    /// So that {{"title", "text"}} is not taken for the first two members of the struct.
    template <class... None>
    requires(sizeof...(None) == 0) explicit Typed(std::initializer_list<Assignments::value_type> values,
                                                  None... /*none*/)
        : Typed(Assignments(values)) {}

    template <class Wanted = Keys>
    Wanted keys() const {
        return Table::read<Wanted>(*this);
    }
    void set_keys(const Keys& keys) { Base::set_keys(keys); }
    using Base::set_keys;
};

/// Refuses a box whose corner `low` lies beyond `high`. Their keys are `prefix` and then "min" or "max".
void check_corners(const Vec3& low, const Vec3& high, const std::string& prefix = "");

}  // namespace motes
