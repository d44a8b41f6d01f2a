#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <sstream>

#include "io/point_table.hpp"
#include "io/text.hpp"
#include "motes/error.hpp"

namespace motes {
namespace {

struct Scalar {
    std::string_view name;
    std::string_view alias;
    std::size_t bytes;
    double (*decode)(const char*);
    double white;  ///< As a colour channel.
};

template <class T>
constexpr Scalar scalar(std::string_view name, std::string_view alias) {
    const auto decode = [](const char* bytes) {
        std::array<char, sizeof(T)> copy{};
        std::copy_n(bytes, sizeof(T), copy.begin());
        return static_cast<double>(std::bit_cast<T>(copy));
    };
    return {name, alias, sizeof(T), decode, std::is_floating_point_v<T> ? 1.0 : sizeof(T) == 2 ? 65535.0 : 255.0};
}

constexpr std::array scalars{scalar<std::int8_t>("char", "int8"),    scalar<std::uint8_t>("uchar", "uint8"),
                             scalar<std::int16_t>("short", "int16"), scalar<std::uint16_t>("ushort", "uint16"),
                             scalar<std::int32_t>("int", "int32"),   scalar<std::uint32_t>("uint", "uint32"),
                             scalar<float>("float", "float32"),      scalar<double>("double", "float64")};

struct Property {
    const Scalar* type;
    const Scalar* length_type;  ///< Of a list; otherwise null.
    std::optional<PointTable::Field> field;
};

struct Element {
    bool is_vertex;
    double count;
    std::vector<Property> properties;
};

class PlyReader {
public:
    PlyReader(std::string_view bytes, const std::filesystem::path& path) : rest_(bytes), path_(path) {}

    PointTable read() {
        PointTable table;
        for (const Element& element : read_header()) {
            if (element.count > static_cast<double>(rest_.size()))
                fail("the file ends before all that its header lists");
            const auto count = static_cast<std::size_t>(element.count);
            for (const Property& property : element.properties) {
                if (property.field)
                    table.expect(*property.field, std::min(count, rest_.size() / element.properties.size()));
            }
            for (std::size_t i = 0; i < count; ++i) {
                PointTable::Row row{};
                for (const Property& property : element.properties) read_property(property, row);
                table.add(row);
            }
            if (element.is_vertex) return table;
        }
        fail("there is no vertex element");
    }

private:
    [[noreturn]] void fail(const std::string& cause) const {
        throw InputError(fmt::format("{}:{}: {}", path_.string(), line_, cause));
    }

    const Scalar* scalar_named(const std::string& name) const {
        const auto* found =
            std::ranges::find_if(scalars, [&](const Scalar& s) { return s.name == name || s.alias == name; });
        if (found == scalars.end()) fail(fmt::format("unknown property type '{}'", name.substr(0, 40)));
        return found;
    }

    void add_property(std::istringstream& words, Element& element) const {
        std::string type;
        std::string length_type;
        std::string name;
        words >> type;
        if (type == "list") words >> length_type >> type;
        words >> name;
        Property property{scalar_named(type), length_type.empty() ? nullptr : scalar_named(length_type), {}};
        if (element.is_vertex && length_type.empty() && name != "time") property.field = PointTable::field_named(name);
        if (property.field && std::ranges::count(element.properties, property.field, &Property::field) > 0) {
            fail(fmt::format("the property '{}' stands twice", name));
        }
        element.properties.push_back(property);
    }

    std::vector<Element> read_header() {
        if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
        if (lower_case(trimmed(take_line(rest_))) != "ply") fail("a PLY file starts with the line 'ply'");
        std::vector<Element> elements;
        for (++line_; !rest_.empty(); ++line_) {
            std::istringstream words(lower_case(take_line(rest_)));
            std::string keyword;
            words >> keyword;
            if (keyword == "end_header") {
                if (format_ == Format::unknown) fail("the format is unknown");
                ++line_;
                return elements;
            }
            if (std::string name; keyword == "format" && words >> name) {
                format_ = name == "ascii"                  ? Format::text
                          : name == "binary_little_endian" ? Format::little_endian
                          : name == "binary_big_endian"    ? Format::big_endian
                                                           : Format::unknown;
            }
            if (keyword == "property" && !elements.empty()) add_property(words, elements.back());
            if (keyword != "element") continue;
            std::string name;
            std::string count;
            words >> name >> count;
            const std::optional<double> number = parse_number(count);
            if (!(number >= 0)) fail("an element needs a count");
            elements.push_back({name == "vertex", *number, {}});
        }
        fail("the header has no 'end_header'");
    }

    double read_text() {
        const auto is_space = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
        for (; !rest_.empty() && is_space(rest_[0]); rest_.remove_prefix(1)) line_ += rest_[0] == '\n' ? 1 : 0;
        const std::string_view word = rest_.substr(0, std::ranges::find_if(rest_, is_space) - rest_.begin());
        rest_.remove_prefix(word.size());
        const std::optional<double> value = parse_number(word);
        if (!value)
            fail(word.empty() ? "the file ends before all that its header lists"
                              : fmt::format("'{}' is not a number", word.substr(0, 40)));
        return *value;
    }

    double read_value(const Scalar& type) {
        if (format_ == Format::text) return read_text();
        if (rest_.size() < type.bytes) fail("the file ends before all that its header lists");
        const char* bytes = rest_.data();
        rest_.remove_prefix(type.bytes);
        if (format_ == Format::little_endian) return type.decode(bytes);
        std::array<char, 8> reversed{};
        std::reverse_copy(bytes, bytes + type.bytes, reversed.begin());
        return type.decode(reversed.data());
    }

    void read_property(const Property& property, PointTable::Row& row) {
        if (property.length_type != nullptr) {
            const double length = read_value(*property.length_type);
            for (std::size_t i = 0; static_cast<double>(i) < length; ++i) read_value(*property.type);
            return;
        }
        const double value = read_value(*property.type);
        if (!property.field) return;
        if (!std::isfinite(value)) fail("a value is not finite");
        const bool is_color = property.field >= PointTable::red && property.field <= PointTable::blue;
        row[*property.field] = is_color ? value / property.type->white : value;
    }

    std::string_view rest_;
    const std::filesystem::path& path_;
    enum class Format { unknown, text, little_endian, big_endian } format_ = Format::unknown;
    std::size_t line_ = 1;
};

}  // namespace

PointTable parse_ply_points(std::string_view bytes, const std::filesystem::path& path) {
    return PlyReader(bytes, path).read();
}

}  // namespace motes
