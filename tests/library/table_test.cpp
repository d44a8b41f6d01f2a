#include <regex>

#include "forces/force_types.hpp"
#include "simd/kernels.hpp"
#include "support.hpp"

namespace motes {
namespace {

/// The arguments of a function in shaders/physics after its first `skipped`, as "TYPE KEY".
Texts arguments_of(const std::string& file, const std::string& function, std::ptrdiff_t skipped) {
    std::ifstream stream(std::string(TEST_FOLDER "/../shaders/physics/") + file);
    const std::string source(std::istreambuf_iterator<char>(stream), {});
    std::smatch signature;
    if (!std::regex_search(source, signature, std::regex("\\n\\w+ " + function + "\\(([^)]*)\\)"))) {
        ADD_FAILURE() << file << " has no " << function;
        return {};
    }
    // GLSL keeps the names min and max for itself.
    const std::string list =
        std::regex_replace(std::regex_replace(signature.str(1), std::regex("(\\b|_)low\\b"), "$1min"),
                           std::regex("(\\b|_)high\\b"), "$1max");
    const std::regex argument("\\w+ \\w+");
    const Texts all(std::sregex_token_iterator(list.begin(), list.end(), argument), {});
    return {all.begin() + skipped, all.end()};
}

Texts rows_of(const Schema& table, const std::string& group = "") {
    Texts rows;
    for (const Parameter& parameter : table.parameters) {
        const bool is_vector = parameter.kind == Kind::vector || parameter.kind == Kind::direction;
        if (parameter.group == group) rows.push_back((is_vector ? "vec3 " : "scalar ") + parameter.name);
    }
    return rows;
}

// Both back ends pass a table's values by position, so they would agree with each other on a wrong order.
TEST(Tables, OfForcesAreInTheOrderOfTheirFormulasArguments) {
    for (const auto& type : ForceField::types()) {
        if (!find_kernel(kernels<double>().forces, type->name)) continue;
        EXPECT_EQ(arguments_of("forces.glsl", type->name + "_force", 1), rows_of(*type));
        if (!Force(type->name)->traits().has_potential) continue;
        EXPECT_EQ(arguments_of("forces.glsl", type->name + "_potential", 1), rows_of(*type));
    }
}

TEST(Tables, OfGeneratorsAndConstraintsAreInTheOrderOfTheirFormulasArguments) {
    for (const auto& type : Generator::types()) {
        if (Generator(type->name).is_body()) continue;
        EXPECT_EQ(arguments_of("births.glsl", type->name + "_site", 2), rows_of(*type));
        EXPECT_EQ(arguments_of("births.glsl", "newborn", 2), rows_of(*type, "birth"));
    }
    for (const auto& type : Constraint::types())
        EXPECT_EQ(arguments_of("constraints.glsl", type->name + "_constraint", 1), rows_of(*type));
}

TEST(Tables, AMissingKernelIsNeverAnIndex) {
    const auto forces = kernels<double>().forces;
    EXPECT_EQ(forces[kernel_index(forces, "drag")].name, "drag");
    EXPECT_THROW(kernel_index(forces, "nbody"), std::logic_error);
}

}  // namespace
}  // namespace motes
