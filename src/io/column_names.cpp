#include "io/column_names.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "io/text.hpp"

namespace motes {
namespace {

/// A name is a stem, with any component before or after it, or with the component's number after it. "-" is no stem.
struct Spelling {
    Meaning::Field first;
    std::string_view stems;
    std::string_view components = {};
    bool is_diameter = false;
};

constexpr std::array<Spelling, 11> spellings{{
    {Meaning::x, "- pos position positions point points coord coords coordinate coordinates location loc center centre",
     "x y z"},
    {Meaning::vx, "v vel velocity velocities speed dot", "x y z"},
    {Meaning::mass, "mass masses m"},
    {Meaning::radius, "radius radii pscale"},
    {Meaning::radius, "diameter diameters diam", "", true},
    {Meaning::radius, "size sizes"},
    {Meaning::red, "- diffuse color colour colors colours col rgb rgba cd f", "red green blue r g b"},
    {Meaning::color, "color colour colors colours hex hexcolor hexcolour colorhex colourhex rgb"},
    {Meaning::time, "time"},
    {Meaning::label, "n normal normals", "x y z"},
    {Meaning::label, "- id index pointid unnamed0 name label system age alpha density pressure neighbours"},
}};

constexpr std::string_view lengths = "m km cm mm um \xC2\xB5m nm au pc kpc mpc ly ft";
constexpr std::string_view other_units = "in per s sec h d day yr ms mps kms kmps kg g amu msun sun solar px 1";

struct Entry {
    Meaning meaning;
    int number = -1;  ///< Of a component that goes by one.
};

const std::map<std::string, Entry>& dictionary() {
    static const auto entries = [] {
        std::map<std::string, Entry> all;
        int rank = 0;
        for (const Spelling& spelling : spellings) {
            const auto components = words_of(spelling.components);
            for (const std::string_view word : words_of(spelling.stems)) {
                const std::string stem(word == "-" ? "" : word);
                const Meaning first{spelling.first, rank += 100, spelling.is_diameter};
                if (components.empty()) all[stem] = {first};
                for (std::size_t i = 0; i < components.size(); ++i) {
                    const std::string component(components[i]);
                    Meaning meaning = first;
                    if (first.field != Meaning::label) meaning.field = Meaning::Field(first.field + i % 3);
                    meaning.rank += static_cast<int>(i / 3) * 50;
                    all[stem + component] = all[component + stem] = {meaning};
                }
                for (int number = 0; number <= 3 && !components.empty() && !stem.empty(); ++number)
                    all[stem + std::to_string(number)] = {first, number};
            }
        }
        return all;
    }();
    return entries;
}

/// Drops words from the end, while they are units or in brackets, until what is left is a known name.
Entry look_up(const std::string& name) {
    constexpr std::string_view gaps = " \t_-.:/,\"()[]{}";
    if (name.size() > 100) return {};
    const std::string plain = replaced_in(replaced_in(lower_case(name), "\xC2\xA0", " "), "\xEF\xBC\x88", "(");
    auto words = words_of(plain, gaps);
    if (words.size() > 1 && words[0] == "scalar") words.erase(words.begin());
    const char* bracket = plain.data() + std::min(plain.find_first_of("([{"), plain.size());
    const char* after_brackets = plain.data() + std::min(plain.find_last_of(")]}"), plain.size());
    std::string length_unit;
    for (int dropped = 0;; ++dropped, words.pop_back()) {
        std::string key;
        for (const std::string_view word : words) key += word;
        if (const auto found = dictionary().find(key); found != dictionary().end()) {
            Entry entry = found->second;
            entry.meaning.rank += std::min(dropped, 1);
            entry.meaning.length_unit = length_unit;
            return entry;
        }
        if (words.size() < 2) return {};
        if (is_among(words.back(), lengths)) {
            length_unit = words.back();
        } else if ((words.back().data() < bracket || words.back().data() > after_brackets) &&
                   !is_among(words.back(), other_units)) {
            return {};
        }
    }
}

}  // namespace

std::vector<Meaning> meanings_of(const std::vector<std::string>& names) {
    std::vector<Entry> entries;
    std::map<int, std::set<int>> numbers_by_rank;
    for (const std::string& name : names) {
        const Entry& entry = entries.emplace_back(look_up(name));
        if (entry.number >= 0) numbers_by_rank[entry.meaning.rank].insert(entry.number);
    }
    std::vector<Meaning> meanings;
    for (auto& [meaning, number] : entries) {
        if (number >= 0 && meaning.field != Meaning::label) {
            // ParaView counts components from 0, and MATLAB from 1.
            const std::set<int>& numbers = numbers_by_rank[meaning.rank];
            const int axis = number - *numbers.begin();
            const bool is_vector = numbers.size() > 1 && numbers.contains(1);
            meaning.field = !is_vector ? Meaning::unknown
                            : axis > 2 ? Meaning::label
                                       : Meaning::Field(meaning.field + axis);
        }
        meanings.push_back(std::move(meaning));
    }
    return meanings;
}

}  // namespace motes
