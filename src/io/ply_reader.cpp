#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <sstream>

#include "io/point_table.hpp"
#include "io/text.hpp"

namespace motes {
namespace {

struct Scalar {
    std::string_view name;
    std::string_view alias;
    std::size_t bytes;
    double (*decode)(const char*);
};

template <class T>
constexpr Scalar scalar(std::string_view name, std::string_view alias) {
    const auto decode = [](const char* bytes) {
        std::array<char, sizeof(T)> copy{};
        std::copy_n(bytes, sizeof(T), copy.begin());
        return static_cast<double>(std::bit_cast<T>(copy));
    };
    return {name, alias, sizeof(T), decode};
}

constexpr std::array scalars{scalar<std::int8_t>("char", "int8"),    scalar<std::uint8_t>("uchar", "uint8"),
                             scalar<std::int16_t>("short", "int16"), scalar<std::uint16_t>("ushort", "uint16"),
                             scalar<std::int32_t>("int", "int32"),   scalar<std::uint32_t>("uint", "uint32"),
                             scalar<std::int64_t>("long", "int64"),  scalar<std::uint64_t>("ulong", "uint64"),
                             scalar<std::uint8_t>("bool", "bool8"),  scalar<float>("float", "float32"),
                             scalar<double>("double", "float64")};

struct Property {
    std::string name;
    const Scalar* type;
    const Scalar* length_type;  ///< Of a list; otherwise null.
    std::optional<Meaning::Field> field = {};
};

struct Element {
    bool is_vertex;
    double count;
    std::size_t line;
    std::vector<Property> properties = {};
};

constexpr std::string_view ends_early = "the file ends before all that its header lists";

class PlyReader {
public:
    PlyReader(std::string_view bytes, const PointRequest& request) : rest_(bytes), request_(request) {}

    PointTable read() {
        std::vector<Element> elements = read_header();
        for (auto element = elements.begin(); element != elements.end(); ++element) {
            if (element->count > static_cast<double>(rest_.size())) fail(ends_early);
            if (element->is_vertex) {
                const bool is_last =
                    std::all_of(element + 1, elements.end(), [](const Element& e) { return e.count == 0; });
                return read_vertices(*element, is_last);
            }
            for (std::size_t i = 0; static_cast<double>(i) < element->count; ++i) read_row(*element);
        }
        fail("there is no vertex element");
    }

private:
    [[noreturn]] void fail(std::string_view cause) const { request_.fail(line_, cause); }

    PointTable read_vertices(Element& vertices, bool is_last) {
        Texts names;
        for (const Property& property : vertices.properties) names.push_back(property.name);
        if (!request_.columns.empty() && request_.columns.size() != names.size()) {
            request_.fail(vertices.line, fmt::format("a vertex has {} properties, but 'columns' names {}", names.size(),
                                                     request_.columns.size()));
        }
        PointGatherer points(request_, names, vertices.line);
        double white = 0;
        for (const auto& [index, field] : std::vector(points.columns())) {
            Property& property = vertices.properties[index];
            if (field == Meaning::color) {
                points.give_up(field, "a colour needs a property for each of red, green and blue");
            } else if (property.length_type != nullptr) {
                request_.fail(vertices.line, fmt::format("{} is a list, not a number; skip it with the key 'columns'",
                                                         in_message(property.name)));
            } else {
                property.field = field;
            }
            if (field == Meaning::red && property.type->bytes == 1) white = 255;
        }
        const auto count = static_cast<std::size_t>(vertices.count);
        points.expect_rows(std::min(count, rest_.size() / names.size()));
        for (std::size_t i = 0; i < count; ++i) {
            read_row(vertices);
            points.add(row_, format_ == Format::text ? line_ : 0);
        }
        if (is_last && rest_.find_first_not_of(" \t\r\n") != rest_.npos)
            fail(fmt::format("the file goes on after the {} vertices that its header lists", count));
        return points.finish(white);
    }

    const Scalar* scalar_named(const std::string& name) const {
        const auto* found =
            std::ranges::find_if(scalars, [&](const Scalar& s) { return s.name == name || s.alias == name; });
        if (found == scalars.end()) fail("unknown property type " + in_message(name));
        return found;
    }

    void add_property(std::istringstream& words, Element& element) const {
        std::string type;
        std::string length_type;
        std::string name;
        words >> type;
        if (lower_case(type) == "list") words >> length_type >> type;
        std::getline(words, name);
        element.properties.push_back({std::string(trimmed(name)), scalar_named(lower_case(type)),
                                      length_type.empty() ? nullptr : scalar_named(lower_case(length_type))});
    }

    std::vector<Element> read_header() {
        if (rest_.starts_with("\xEF\xBB\xBF")) rest_.remove_prefix(3);
        if (lower_case(trimmed(take_line(rest_))) != "ply") fail("a PLY file starts with the line 'ply'");
        std::vector<Element> elements;
        for (++line_; !rest_.empty(); ++line_) {
            std::istringstream words{std::string(take_line(rest_))};
            std::string keyword;
            words >> keyword;
            keyword = lower_case(keyword);
            if (keyword == "end_header") {
                if (format_ == Format::unknown) fail("the format is unknown");
                return elements;
            }
            if (std::string name; keyword == "format" && words >> name) {
                name = lower_case(name);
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
            elements.push_back({lower_case(name) == "vertex", *number, line_});
        }
        fail("the header has no 'end_header'");
    }

    std::string_view take_word() {
        const auto is_blank = [](unsigned char c) { return c <= ' '; };
        text_.remove_prefix(std::find_if_not(text_.begin(), text_.end(), is_blank) - text_.begin());
        const std::string_view word(text_.begin(), std::find_if(text_.begin(), text_.end(), is_blank));
        if (word.empty()) fail("this line has fewer values than the header lists");
        text_.remove_prefix(word.size());
        return word;
    }

    const char* take_bytes(const Scalar& type) {
        if (rest_.size() < type.bytes) fail(ends_early);
        const char* bytes = rest_.data();
        rest_.remove_prefix(type.bytes);
        return bytes;
    }

    double read_text() {
        const std::string_view word = take_word();
        const std::optional<double> value = parse_number(word);
        if (!value) fail(in_message(word) + " is not a number");
        return *value;
    }

    double read_value(const Scalar& type) {
        if (format_ == Format::text) return read_text();
        const char* bytes = take_bytes(type);
        if (format_ == Format::little_endian) return type.decode(bytes);
        std::array<char, 8> reversed{};
        std::reverse_copy(bytes, bytes + type.bytes, reversed.begin());
        return type.decode(reversed.data());
    }

    void skip_value(const Scalar& type) { format_ == Format::text ? void(take_word()) : void(take_bytes(type)); }

    /// As text a row is a line, so that a value too many or too few cannot shift the rest.
    void read_row(const Element& element) {
        for (; format_ == Format::text && !element.properties.empty() && trimmed(text_).empty(); ++line_) {
            if (rest_.empty()) fail(ends_early);
            text_ = take_line(rest_);
        }
        for (const Property& property : element.properties) {
            if (property.field) {
                row_[*property.field] = read_value(*property.type);
            } else if (property.length_type == nullptr) {
                skip_value(*property.type);
            } else {
                const double length = read_value(*property.length_type);
                for (std::size_t i = 0; static_cast<double>(i) < length; ++i) skip_value(*property.type);
            }
        }
        if (!text_.empty() && !trimmed(text_).empty())
            fail(fmt::format("this line has more values than the {} properties that the header lists",
                             element.properties.size()));
    }

    std::string_view rest_;
    std::string_view text_;  ///< What is left of the line.
    const PointRequest& request_;
    PointGatherer::Row row_{};
    enum class Format { unknown, text, little_endian, big_endian } format_ = Format::unknown;
    std::size_t line_ = 1;
};

}  // namespace

PointTable parse_ply_points(std::string_view bytes, const PointRequest& request) {
    return PlyReader(bytes, request).read();
}

}  // namespace motes
