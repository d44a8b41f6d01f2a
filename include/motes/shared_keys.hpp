#pragma once

#include "motes/limits.hpp"
#include "motes/table.hpp"

/// The keys that several types of part share. Designated initialisers reach only a struct's own members, so a macro
/// puts a group's members there. Each group also has a struct, which reads it from any part:
/// `part.keys<ContactKeys>()`.
namespace motes {

// ---- Forces

#define MOTES_FORCE_KEYS                                                   \
    void describe_shared(Table& table) { describe_scaling(*this, table); } \
    bool scale_by_size = false;                                            \
    bool scale_by_mass = false

void describe_scaling(auto& keys, Table& table) {
    table.group("scaling", {.folded = true});
    table.add(keys.scale_by_size, "scale_by_size", "", "Multiply the acceleration by the particle's size.");
    table.add(keys.scale_by_mass, "scale_by_mass", "", "Multiply it by the particle's mass.");
}

struct ScalingKeys {
    MOTES_FORCE_KEYS;
    static void describe(Table& /*table*/) {}
};

// ---- Shapes and colliders

#define MOTES_PLACING_KEYS     \
    Vec3 rotation = {0, 0, 0}; \
    bool hollow = false

void describe_rotation(auto& keys, Table& table) {
    table.group("placing");
    table.add(keys.rotation, "rotation", "degrees", "About x, then y, then z, through its own middle.");
}

void describe_placing(auto& keys, Table& table) {
    describe_rotation(keys, table);
    table.add(keys.hollow, "hollow", "", "Solid and space change places, which makes a container.");
}

#define MOTES_CONTACT_KEYS    \
    double restitution = 0.5; \
    double friction = 0;      \
    bool kill = false;        \
    bool use_size = false;    \
    bool visible = true

/// In the order in which collider_at() in colliders.glsl reads them.
void describe_contact(auto& keys, Table& table) {
    table.group("contact");
    table.add(keys.restitution, "restitution", "", "The share of the normal speed kept in a bounce.", fraction);
    table.add(keys.friction, "friction", "", "The Coulomb coefficient, in bounces and in sliding.", not_negative);
    table.add(keys.kill, "kill", "", "Particles die where they touch.");
    table.add(keys.use_size, "use_size", "", "Particles touch at their radius, not as points.");
    table.add(keys.visible, "visible", "", "Whether it is drawn.");
}

struct ContactKeys {
    MOTES_CONTACT_KEYS;
    void describe(Table& table) { describe_contact(*this, table); }
};

#define MOTES_SHAPE_KEYS                                                   \
    void describe_shared(Table& table) { describe_placing(*this, table); } \
    MOTES_PLACING_KEYS

#define MOTES_COLLIDER_KEYS              \
    void describe_shared(Table& table) { \
        describe_placing(*this, table);  \
        describe_contact(*this, table);  \
    }                                    \
    MOTES_PLACING_KEYS;                  \
    MOTES_CONTACT_KEYS

// ---- Generators

inline constexpr Range particle_range{0, limits::particles};

#define MOTES_APPEARANCE_KEYS           \
    Vec3 color = {1, 1, 1};             \
    double color_randomness = 0;        \
    Optional<Vec3> dead_color = {};     \
    double dead_color_randomness = 0;   \
    double opacity = 1;                 \
    Optional<double> dead_opacity = {}; \
    double fade_in = 0;                 \
    double dead_size = 1

void describe_appearance(auto& keys, Table& table) {
    table.group("appearance", {.folded = true, .keeps_particles = true, .in_formulas = false});
    table.color(keys.color, "color", "At birth: red, green and blue from 0 to 1.");
    table.add(keys.color_randomness, "color_randomness", "", "Plus or minus, on each channel.", not_negative);
    table.color(keys.dead_color, "dead_color", "At death. Unset: the colour does not change.");
    table.add(keys.dead_color_randomness, "dead_color_randomness", "", "Plus or minus, on each channel.", not_negative);
    table.add(keys.opacity, "opacity", "", "At birth.", fraction);
    table.add(keys.dead_opacity, "dead_opacity", "", "At death. Unset: the opacity does not change.", fraction);
    table.add(keys.fade_in, "fade_in", "", "The share of its life over which a particle appears.", fraction);
    table.add(keys.dead_size, "dead_size", "", "Multiplies the drawn size at death.", not_negative);
}

struct AppearanceKeys {
    MOTES_APPEARANCE_KEYS;
    void describe(Table& table) { describe_appearance(*this, table); }
};

#define MOTES_EMISSION_KEYS     \
    Optional<double> rate = {}; \
    Optional<Whole> count = {}; \
    Optional<Whole> desired_num_particles = {}

void describe_emission(auto& keys, Table& table) {
    table.group("emission", {.exclusive = true, .in_formulas = false});
    table.add(keys.rate, "rate", "1/s", "Births a second. 100 if nothing else is set.", not_negative);
    table.add(keys.count, "count", "", "Make this many at time 0 instead.", particle_range);
    table.add(keys.desired_num_particles, "desired_num_particles", "",
              "Emit by the course's rule and random stream instead.", particle_range);
}

struct EmissionKeys {
    MOTES_EMISSION_KEYS;
    void describe(Table& table) { describe_emission(*this, table); }
};

inline void add_velocity(Table& table, Vec3& velocity) { table.add(velocity, "velocity", "m/s", "At birth."); }
inline void add_mass(Table& table, double& mass) {
    table.add(mass, "mass", "kg", "Of a particle. 0 makes a test particle.", not_negative);
}
inline void add_lifespan(Table& table, double& lifespan) {
    table.add(lifespan, "lifespan", "s", "How long a particle lives.", {0, forever, true});
}
inline void add_temperature(Table& table, double& temperature) {
    table.group("heat", {.folded = true});
    table.add(temperature, "temperature", "J", "kT: adds Maxwell velocities, with no net momentum.", not_negative);
}
inline void add_size(Table& table, double& size) { table.add(size, "size", "m", "A particle's radius.", not_negative); }

inline constexpr double default_size = 0.05;

/// What every generator gives a particle.
struct ParticleKeys {
    Vec3 velocity = {0, 0, 0};
    double lifespan = forever;
    double size = default_size;

    void describe(Table& table) {
        add_velocity(table, velocity);
        add_lifespan(table, lifespan);
        add_size(table, size);
    }
};

/// What a generator of one's own gives a particle where emit() leaves a list empty.
struct OwnBirthKeys {
    Vec3 velocity = {0, 0, 0};
    double mass = 1;
    double lifespan = forever;
    double size = default_size;
    MOTES_APPEARANCE_KEYS;

    void describe(Table& table) {
        table.group("birth", {.folded = true});
        add_velocity(table, velocity);
        add_mass(table, mass);
        add_lifespan(table, lifespan);
        add_size(table, size);
        describe_appearance(*this, table);
    }
};

#define MOTES_RANDOM_BIRTH_KEYS     \
    MOTES_EMISSION_KEYS;            \
    Vec3 velocity = {0, 0, 0};      \
    double velocity_randomness = 0; \
    double radial_speed = 0;        \
    double orbit_speed = 0;         \
    double mass = 1;                \
    double mass_randomness = 0;     \
    double lifespan = forever;      \
    double lifespan_randomness = 0; \
    double size = default_size;     \
    double size_randomness = 0;     \
    double size_power = 1;          \
    double min_size = 0;            \
    double temperature = 0;         \
    MOTES_APPEARANCE_KEYS

void describe_random_birth(auto& keys, Table& table) {
    describe_emission(keys, table);
    table.group("birth", {.folded = true});  // The arguments of newborn() in births.glsl.
    add_velocity(table, keys.velocity);
    table.add(keys.velocity_randomness, "velocity_randomness", "m/s", "Plus or minus, on each axis.", not_negative);
    table.add(keys.radial_speed, "radial_speed", "m/s", "Added away from the generator's centre.");
    table.add(keys.orbit_speed, "orbit_speed", "m/s", "Added around its normal, or around y.");
    add_mass(table, keys.mass);
    table.add(keys.mass_randomness, "mass_randomness", "", "Plus or minus, as a share of the mass.", fraction);
    add_lifespan(table, keys.lifespan);
    table.add(keys.lifespan_randomness, "lifespan_randomness", "", "Plus or minus, as a share of the lifespan.",
              not_negative);
    add_size(table, keys.size);
    table.add(keys.size_randomness, "size_randomness", "", "Plus or minus, as a share of the size.", fraction);
    table.add(keys.size_power, "size_power", "", "Above 1, small sizes are more common than large.", {0, 100, true});
    table.add(keys.min_size, "min_size", "m", "Smaller sizes are raised to this.", not_negative);
    add_temperature(table, keys.temperature);
    describe_appearance(keys, table);
}

/// For a generator that draws each particle's place at random.
#define MOTES_RANDOM_GENERATOR_KEYS                                             \
    void describe_shared(Table& table) { describe_random_birth(*this, table); } \
    MOTES_RANDOM_BIRTH_KEYS

/// The same for one that fills a shape, which can be turned.
#define MOTES_SHAPE_GENERATOR_KEYS           \
    void describe_shared(Table& table) {     \
        describe_rotation(*this, table);     \
        describe_random_birth(*this, table); \
    }                                        \
    Vec3 turn() const { return rotation; }   \
    Vec3 rotation = {0, 0, 0};               \
    MOTES_RANDOM_BIRTH_KEYS

/// For a generator that lays its particles out one by one.
#define MOTES_BODY_KEYS(initial_size)                                   \
    void describe_shared(Table& table) { describe_body(*this, table); } \
    ListOf<Whole> pinned = {};                                          \
    Vec3 velocity = {0, 0, 0};                                          \
    double lifespan = forever;                                          \
    double size = (initial_size);                                       \
    double temperature = 0;                                             \
    MOTES_APPEARANCE_KEYS

void describe_body(auto& keys, Table& table) {
    table.group("birth", {.folded = true});
    table.add(keys.pinned, "pinned", "", "Indices of particles that stay put.", particle_range);
    add_velocity(table, keys.velocity);
    add_lifespan(table, keys.lifespan);
    add_size(table, keys.size);
    add_temperature(table, keys.temperature);
    describe_appearance(keys, table);
}

struct BodyKeys {
    MOTES_BODY_KEYS(default_size);
    static void describe(Table& /*table*/) {}
};

}  // namespace motes
