#pragma once

#include <functional>
#include <initializer_list>
#include <limits>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "motes/error.hpp"
#include "motes/vec3.hpp"

namespace motes {

using Texts = std::vector<std::string>;
using NamedNumbers = std::map<std::string, double>;

/// Rows of `width` numbers. Copies share the numbers, so a scene with a million points is cheap to copy.
class List {
public:
    explicit List(std::vector<double> numbers = {}, std::size_t width = 1);
    explicit List(std::initializer_list<double> numbers, std::size_t width = 1) : List(std::vector(numbers), width) {}
    explicit List(const std::vector<Vec3>& rows);

    std::span<const double> numbers() const { return *numbers_; }
    std::size_t width() const { return width_; }
    std::size_t rows() const { return numbers_->size() / width_; }
    Vec3 vector(std::size_t row) const;
    bool operator==(const List& other) const;

private:
    std::shared_ptr<const std::vector<double>> numbers_;
    std::size_t width_;
};

/// What a parameter holds. Empty (std::monostate) stands for an optional parameter that is not set.
struct Value {
    std::variant<std::monostate, bool, double, std::string, List, Texts, NamedNumbers> data;

    Value() = default;
    Value(bool flag) : data(flag) {}
    template <class Number>
    requires std::is_arithmetic_v<Number> Value(Number number) : data(static_cast<double>(number)) {}
    Value(const char* text) : data(std::string(text)) {}
    Value(std::string text) : data(std::move(text)) {}
    Value(double x, double y, double z) : data(List({x, y, z})) {}
    Value(const Vec3& vector) : Value(vector.x, vector.y, vector.z) {}
    Value(List list) : data(std::move(list)) {}
    Value(const std::vector<Vec3>& rows) : data(List(rows)) {}
    Value(Texts texts) : data(std::move(texts)) {}
    Value(NamedNumbers named) : data(std::move(named)) {}

    template <class Held>
    const Held* get_if() const {
        return std::get_if<Held>(&data);
    }
    bool empty() const { return data.index() == 0; }
    bool operator==(const Value&) const = default;
};

enum class Kind { real, integer, flag, vector, direction, color, choice, text, path, reals, integers, texts, named };

inline constexpr double largest_number = std::numeric_limits<double>::max();

/// The valid numbers: by default, all that are finite.
struct Range {
    double min = -largest_number;
    double max = largest_number;
    bool excludes_min = false;
};
inline constexpr Range positive{0, largest_number, true};
inline constexpr Range not_negative{0, largest_number};
inline constexpr Range fraction{0, 1};

/// What holds for all the parameters of a group.
struct GroupTraits {
    bool folded = false;           ///< The panel hides them at first.
    bool exclusive = false;        ///< At most one may be set.
    bool keeps_particles = false;  ///< An edit leaves in place the particles that were made all at once.
    bool in_formulas = true;       ///< They reach a formula, so they must fit the scene's precision.
};

/// One row of a parameter table. Readers, the writer, the panel, Python and the manual all come from these.
struct Parameter {
    std::string name;
    Kind kind = Kind::real;
    Value initial = {};
    std::string unit = {};
    std::string help = {};
    Range range = {};
    std::string group = {};  ///< Empty for the type's own parameters, which are its formula's arguments in order.
    Texts choices = {};      ///< Of a choice; an integer also accepts these words.
    std::size_t width = 1;   ///< Of a list's rows.
    std::size_t length = 0;  ///< Rows that a list must have; 0 for any number.
    GroupTraits traits = {};
};

class Settings;
struct PartType;

/// A type of force, generator, collider or other table in a scene.
struct Schema {
    using Check = std::function<void(const Settings&)>;

    std::string name;
    std::string help;
    std::vector<Parameter> parameters;
    /// Refuses combinations that no single range can, by throwing InputError.
    Check check = {};
    const PartType* built_in = nullptr;  ///< Set by the library.

    const Parameter* find(std::string_view key) const;
};

using Schemas = std::vector<std::shared_ptr<const Schema>>;

/// Keys and their values. A plain vector would take {"title", "text"} for a pair of iterators.
struct Assignments : std::vector<std::pair<std::string, Value>> {
    Assignments() = default;
    Assignments(std::initializer_list<value_type> values) : vector(values) {}
};

/// Values for the parameters of a schema. Each is valid by itself at all times; check() tests them together.
class Settings {
public:
    explicit Settings(std::shared_ptr<const Schema> schema, const Assignments& values = {});

    const Schema& schema() const { return *schema_; }
    const std::string& type() const { return schema_->name; }
    const PartType& part_type() const;

    /// Its values as a struct of keys, which may have only some of them; see motes/table.hpp.
    template <class Keys>
    Keys keys() const;
    /// Sets all of the struct's keys, or throws InputError and sets none.
    template <class Keys>
    void set_keys(const Keys& keys);

    /// Throws InputError for an unknown key or a value of the wrong kind or out of range.
    void set(std::string_view key, const Value& value);
    void check() const;

    const Value& get(std::string_view key) const;
    bool has(std::string_view key) const { return !get(key).empty(); }
    double real(std::string_view key) const { return std::get<double>(get(key).data); }
    std::size_t integer(std::string_view key) const { return static_cast<std::size_t>(real(key)); }
    bool flag(std::string_view key) const { return std::get<bool>(get(key).data); }
    Vec3 vector(std::string_view key) const { return list(key).vector(0); }
    const std::string& text(std::string_view key) const { return std::get<std::string>(get(key).data); }
    const List& list(std::string_view key) const { return std::get<List>(get(key).data); }

    /// The numbers, flags and vectors in table order, directions normalised: what formulas take as arguments.
    std::span<const double> arguments() const { return arguments_; }
    std::span<const double> arguments(std::string_view group) const;

    /// Copies share an identity through edits, which is how a running simulation recognises its parts.
    bool same_identity(const Settings& other) const { return identity_ == other.identity_; }

    bool operator==(const Settings& other) const { return type() == other.type() && values_ == other.values_; }

private:
    friend class Table;
    void set_all(const std::vector<Parameter>& rows);
    std::size_t index_of(std::string_view key) const;
    void flatten();

    std::shared_ptr<const Schema> schema_;
    std::vector<Value> values_;
    std::vector<double> arguments_;
    std::shared_ptr<const void> identity_ = std::make_shared<char>();
};

/// "unknown WHAT 'word'", and then the known word that is near it, or else all of them if they are few.
InputError unknown_word(std::string_view what, std::string_view word, const Texts& known, std::string key = {});

/// The schema called `name`, or the InputError of unknown_word().
std::shared_ptr<const Schema> find_schema(const Schemas& schemas, std::string_view what, std::string_view name);

}  // namespace motes
