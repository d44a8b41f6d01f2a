#include "forces/force_types.hpp"

#include "forces/formula_force.hpp"
#include "interactions/mutual_gravity.hpp"
#include "interactions/spring_network.hpp"
#include "model/tables.hpp"
#include "motes/limits.hpp"

namespace motes {
namespace {

constexpr ForceTraits uniform{.reads_position = false,
                              .reads_velocity = false,
                              .reads_time = false,
                              .has_potential = true,
                              .dissipates = false,
                              .symmetric = true};
constexpr ForceTraits conservative{
    .reads_velocity = false, .reads_time = false, .has_potential = true, .dissipates = false, .symmetric = true};
constexpr ForceTraits swirling{.reads_velocity = false, .reads_time = false};
constexpr ForceTraits noisy{.reads_velocity = false};
constexpr ForceTraits resisting{.reads_position = false, .reads_time = false, .symmetric = true};
constexpr ForceTraits tethered{.reads_time = false, .reads_rest = true, .has_potential = true, .symmetric = true};
constexpr ForceTraits pairwise{.reads_velocity = false,
                               .reads_time = false,
                               .coupled = true,
                               .has_potential = true,
                               .dissipates = false,
                               .internal = true};

constexpr ForceTraits per_mass(ForceTraits traits) {
    traits.needs_mass = true;
    return traits;
}

void refine_by_damping(const Settings& force, ForceTraits& traits) {
    traits.reads_velocity = traits.dissipates = force.real("damping") > 0;
}

}  // namespace

const std::vector<ForceType>& force_types() {
    static const std::vector<ForceType> types = [] {
        const Parameter center{"center", Kind::vector, {0, 0, 0}, "m", "Its middle."};
        const Parameter softening{"softening", Kind::real, 0, "m", "Added to the distance in quadrature.",
                                  not_negative};
        const Parameter stiffness{"stiffness", Kind::real, 1, "N/m", "Force for each metre of stretch.", not_negative};
        const Parameter damping{"damping", Kind::real, 0, "N s/m", "Force for each unit of speed.", not_negative};
        return std::vector<ForceType>{
            {{"gravity",
              "The same acceleration for every particle.",
              {{"acceleration", Kind::vector, {0, -9.81, 0}, "m/s^2", "The acceleration."}}},
             uniform},
            {{"constant",
              "The same force on every particle, so heavy ones respond less.",
              {{"force", Kind::vector, {0, 0, 0}, "N", "The force."}}},
             per_mass(uniform)},
            {{"radial",
              "A pull toward a centre, of magnitude times distance to a power.",
              {{"magnitude", Kind::real, 1, "N", "The pull at 1 m. Negative pushes away."},
               center,
               {"power", Kind::real, 1, "", "1 is a spring, 0 a constant pull, -2 an inverse square.", {-16, 16}}}},
             per_mass(conservative)},
            {{"vertical",
              "A spring toward the plane y = 0.",
              {{"magnitude", Kind::real, 1, "N/m", "The pull at 1 m."}}},
             per_mass(conservative)},
            {{"wind",
              "Gusts that vary smoothly in space and time, over an optional steady breeze.",
              {{"magnitude", Kind::real, 1, "N", "Multiplies both the steady part and the gusts."},
               {"steady", Kind::vector, {0, 0, 0}, "", "The steady part."},
               {"gusts", Kind::vector, {0.6, 0.15, 0.2}, "", "The weight of the gusts on each axis."},
               {"wavelength", Kind::real, 12, "m", "Of the largest gusts.", positive},
               {"frequency", Kind::real, 0.45, "1/s", "How fast the gusts change.", not_negative}}},
             per_mass(noisy)},
            {{"turbulence",
              "Curl noise: eddies that stir particles without gathering them.",
              {{"strength", Kind::real, 1, "m/s^2", "The RMS acceleration."},
               {"wavelength", Kind::real, 4, "m", "Of the largest eddies.", positive},
               {"frequency", Kind::real, 0.2, "1/s", "How fast the eddies change.", not_negative}}},
             noisy},
            {{"attractor",
              "An inverse-square pull toward a point, which the mouse can drag.",
              {{"position", Kind::vector, {0, 0, 0}, "m", "Where it is."},
               {"strength", Kind::real, 1, "m^3/s^2", "GM. Negative repels."},
               softening,
               {"min_distance", Kind::real, 0, "m", "Nearer than this, the pull grows no more.", not_negative},
               {"max_distance",
                Kind::real,
                forever,
                "m",
                "Farther than this, the pull fades no more.",
                {0, forever, true}},
               {"follow_pointer", Kind::flag, false, "", "It moves with the mouse pointer.", {}, "pointer"}},
              [](const Settings& attractor) {
                  if (attractor.real("max_distance") < attractor.real("min_distance")) {
                      throw InputError("'max_distance' must not be below 'min_distance'", "max_distance");
                  }
              }},
             conservative,
             [](const Settings& force, ForceTraits& traits) { traits.dissipates = force.flag("follow_pointer"); }},
            {{"drag",
              "Resistance to motion: (linear + quadratic * speed) * velocity.",
              {{"linear", Kind::real, 0, "N s/m", "Force for each unit of speed.", not_negative},
               {"quadratic", Kind::real, 0, "N s^2/m^2", "Force for each unit of speed squared.", not_negative}}},
             per_mass(resisting)},
            {{"buoyancy",
              "The weight of the fluid that a ball of the particle's size displaces.",
              {{"density", Kind::real, 1, "kg/m^3", "Of the fluid.", not_negative},
               {"gravity", Kind::vector, {0, -9.81, 0}, "m/s^2", "That acts on the fluid."}}},
             per_mass(uniform)},
            {{"vortex",
              "A push around an axis, fading as 1 / distance outside its core.",
              {center,
               {"axis", Kind::direction, {0, 1, 0}, "", "It turns anticlockwise about this."},
               {"strength", Kind::real, 1, "m^2/s^2", "Of the push around the axis."},
               {"pull", Kind::real, 0, "m^2/s^2", "Of the pull toward the axis."},
               {"radius", Kind::real, 1, "m", "Of the core.", not_negative}}},
             swirling},
            {{"rest_shape", "A spring from each particle to its place of birth.", {stiffness, damping}},
             per_mass(tethered),
             refine_by_damping},
            {{"springs",
              "Hooke springs between pairs of particles.",
              {rows_of(2, {"pairs",
                           Kind::integers,
                           List(),
                           "",
                           "The ids at the two ends of each spring.",
                           {0, limits::particles}}),
               stiffness,
               damping,
               {"rest_length", Kind::real, {}, "m", "Unset: the distance between the places of birth.", not_negative}},
              [](const Settings& springs) {
                  const auto ends = springs.list("pairs").numbers();
                  for (std::size_t i = 0; i < ends.size(); i += 2) {
                      if (ends[i] == ends[i + 1]) throw InputError("'pairs' joins a particle to itself", "pairs");
                  }
              }},
             per_mass(pairwise),
             [](const Settings& force, ForceTraits& traits) {
                 traits.reads_rest = traits.symmetric = true;
                 refine_by_damping(force, traits);
             },
             listed_springs},
            {{"nbody",
              "Mutual gravity between every pair of particles.",
              {{"g", Kind::real, 1, "m^3/(kg s^2)", "The gravitational constant."}, softening}},
             pairwise,
             nullptr,
             mutual_gravity},
            {{"formula",
              "An acceleration that you type, from x y z vx vy vz t mass age size.",
              {rows_of(1, {"acceleration", Kind::texts, Texts{"0", "0", "0"}, "m/s^2", "One expression for each axis."},
                       3),
               {"parameters", Kind::named, NamedNumbers{}, "", "Named numbers that the expressions can use."},
               {"potential", Kind::text, "", "J/kg", "Potential energy per unit mass, if there is one."}},
              [](const Settings& force) { parse_formulas(force); }},
             {}},
            {{"grab",
              "",
              {{"id_high", Kind::real, 0},
               {"id_low", Kind::real, 0},
               {"target", Kind::vector, {0, 0, 0}},
               {"frequency", Kind::real, 0}}},
             {.reads_time = false, .symmetric = true}},
        };
    }();
    return types;
}

Schema with_force_modifiers(Schema schema) {
    return extended(
        std::move(schema),
        grouped("scaling",
                {{"scale_by_size", Kind::flag, false, "", "Multiply the acceleration by the particle's size."},
                 {"scale_by_mass", Kind::flag, false, "", "Multiply it by the particle's mass."}}));
}

bool is_built_in(const ForceField& force) { return dynamic_cast<const BuiltInForceField*>(&force) != nullptr; }

bool follows_pointer(const ForceField& force) { return force.type() == "attractor" && force.flag("follow_pointer"); }

Force grab_force(std::uint64_t id, const Vec3& target, double frequency) {
    return BuiltInForceField(
        "grab",
        {{"id_high", (id >> 16U) & 0xffffU}, {"id_low", id & 0xffffU}, {"target", target}, {"frequency", frequency}});
}

}  // namespace motes
