#include <regex>

#include "interactions/interaction.hpp"
#include "model/registry.hpp"
#include "simd/kernels.hpp"
#include "support.hpp"

namespace motes {
namespace {

/// GLSL keeps the names min and max for itself, so formulas say low and high.
std::string with_min_and_max(const std::string& names) {
    return std::regex_replace(std::regex_replace(names, std::regex("(\\b|_)low\\b"), "$1min"),
                              std::regex("(\\b|_)high\\b"), "$1max");
}

/// The arguments of a function in a file of the project after its first `skipped`, as "TYPE KEY".
Texts arguments_of(const std::string& file, const std::string& function, std::ptrdiff_t skipped) {
    std::ifstream stream(std::string(TEST_FOLDER "/../") + file);
    const std::string source(std::istreambuf_iterator<char>(stream), {});
    std::smatch signature;
    if (!std::regex_search(source, signature, std::regex("(?:^|\\n)\\w+ " + function + "\\(([^)]*)\\)"))) {
        ADD_FAILURE() << file << " has no " << function;
        return {};
    }
    const std::string list = with_min_and_max(signature.str(1));
    const std::regex argument("\\w+ \\w+");
    const Texts all(std::sregex_token_iterator(list.begin(), list.end(), argument), {});
    return {all.begin() + skipped, all.end()};
}

Texts rows_of(const Schema& table, const std::string& group = "") {
    Texts rows;
    for (const Parameter& parameter : table.parameters) {
        const bool is_vector = parameter.kind == Kind::vector || parameter.kind == Kind::direction;
        if (parameter.group == group)
            rows.push_back((is_vector ? "vec3 " : "scalar ") + with_min_and_max(parameter.name));
    }
    return rows;
}

// Both back ends pass a table's values by position, so they would agree with each other on a wrong order.
TEST(Tables, OfForcesAreInTheOrderOfTheirFormulasArguments) {
    for (const auto& type : types_of<MOTES_FORCE_CLASSES>()) {
        const BuiltInForceField force(type->name);
        if (force.interaction(System()) || force.part_type().about.typed_formulas) continue;
        const std::string file = "src/forces/" + type->name + ".glsl";
        EXPECT_EQ(arguments_of(file, type->name + "_force", 1), rows_of(*type));
        if (!force.traits().has_potential) continue;
        EXPECT_EQ(arguments_of(file, type->name + "_potential", 1), rows_of(*type));
    }
}

TEST(Tables, OfGeneratorsAndConstraintsAreInTheOrderOfTheirFormulasArguments) {
    for (const auto& type : Generator::types()) {
        if (Generator(type->name).is_body()) continue;
        EXPECT_EQ(arguments_of("src/generators/" + type->name + ".glsl", type->name + "_site", 2), rows_of(*type));
        EXPECT_EQ(arguments_of("shaders/physics/births.glsl", "newborn", 2), rows_of(*type, "birth"));
    }
    for (const auto& type : Constraint::types()) {
        const std::string file = "src/contact/constraints/" + type->name + ".glsl";
        EXPECT_EQ(arguments_of(file, type->name + "_constraint", 1), rows_of(*type));
    }
}

/// A row that named one member and pointed at another would put two keys in one place.
TEST(Tables, PointAtTheMembersThatTheyName) {
    const std::regex row(R"(table\.\w+\((?:keys\.)?(\w+),\s*"(\w+)\")");
    std::size_t rows = 0;
    for (const char* folder : {TEST_FOLDER "/../src", TEST_FOLDER "/../include"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
            std::ifstream stream(entry.is_regular_file() ? entry.path() : "");
            const std::string source(std::istreambuf_iterator<char>(stream), {});
            if (source.find("Table& table") == std::string::npos) continue;
            for (std::sregex_iterator match(source.begin(), source.end(), row), end; match != end; ++match, ++rows)
                EXPECT_EQ(match->str(1), match->str(2)) << entry.path();
        }
    }
    EXPECT_GT(rows, 150);
}

TEST(Tables, AMissingKernelIsNeverAnIndex) {
    const auto forces = kernels<double>().forces;
    EXPECT_EQ(forces[kernel_index(forces, "drag")].name, "drag");
    EXPECT_THROW(kernel_index(forces, "nbody"), std::logic_error);
}

}  // namespace
}  // namespace motes
