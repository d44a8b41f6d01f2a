#include "engine/given_particles.hpp"

#include <fmt/format.h>

#include <cfloat>

namespace motes {
namespace {

std::span<const double> numbers_of(const double& number) { return {&number, 1}; }
std::span<const double> numbers_of(const Vec3& vector) { return {&vector.x, 3}; }

template <class Row>
void check_list(const char* name, const std::vector<Row>& list, std::size_t count, const Range& range,
                const char* rule) {
    if (list.size() > 1 && list.size() != count)
        throw InputError(fmt::format("'{}' has {} rows for {} particles", name, list.size(), count), name);
    for (const Row& row : list) {
        for (const double number : numbers_of(row)) {
            if ((range.excludes_min ? number > range.min : number >= range.min) && number <= range.max) continue;
            throw InputError(fmt::format("'{}' must be {}, but row {} has {}", name, rule, &row - list.data(), number),
                             name);
        }
    }
}

}  // namespace

void check_given(const NewParticles& given, std::size_t count, const Plan& plan) {
    const double most = plan.in_float ? FLT_MAX : largest_number;
    const char* finite = plan.in_float ? "finite in float" : "finite";
    check_list("positions", given.positions, count, {-most, most}, finite);
    check_list("velocities", given.velocities, count, {-most, most}, finite);
    check_list("sizes", given.sizes, count, {0, most}, "finite and at least 0");
    check_list("lifespans", given.lifespans, count, {0, forever, true}, "above 0");
    check_list("colors", given.colors, count, fraction, "from 0 to 1");
    check_list("times", given.times, count, {}, "finite");
    check_list("masses", given.masses, count, {0, most}, "finite and at least 0");
    if (std::ranges::any_of(plan.forces(), [](const PreparedForce& force) { return force.traits.needs_mass; })) {
        check_list("masses", given.masses, count, {plan.in_float ? FLT_MIN : DBL_MIN, most},
                   "above 0, since a force divides by the mass");
    }
}

}  // namespace motes
