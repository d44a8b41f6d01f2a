#include "generators/bodies.hpp"

#include <fmt/format.h>

#include "generators/lattice_body.hpp"
#include "generators/randomness.hpp"
#include "model/part_type.hpp"
#include "particles/births.hpp"

namespace motes {
namespace {

Generator without_pins(Generator body) {
    body.set("pinned", List());
    return body;
}

/// A few thousand of a body's particles, spread through its list, with all of those at its two ends.
Generator sampled_as_points(const Generator& body) {
    constexpr std::size_t runs = 512;
    constexpr std::size_t run_length = 8;
    const std::size_t count = body_size(body);
    if (count <= runs * run_length) return body;
    std::vector<double> positions;
    std::vector<double> velocities;
    std::vector<double> masses;
    std::vector<double> sizes;
    for (std::size_t run = 0; run < runs; ++run) {
        const std::size_t first = run * (count - run_length) / (runs - 1);
        std::vector<Particle> particles = lay_out(body, first, run_length);
        scatter(particles, body, {.first_serial = first});
        for (const Particle& particle : particles) {
            positions.insert(positions.end(), {particle.position.x, particle.position.y, particle.position.z});
            velocities.insert(velocities.end(), {particle.velocity.x, particle.velocity.y, particle.velocity.z});
            masses.push_back(particle.mass);
            sizes.push_back(particle.size);
        }
    }
    Generator sample("points", {{"positions", List(std::move(positions), 3)},
                                {"velocities", List(std::move(velocities), 3)},
                                {"masses", List(std::move(masses), 1)},
                                {"sizes", List(std::move(sizes), 1)}});
    const auto keys = body.keys<BodyKeys>();
    sample.set_keys(BodyKeys{.lifespan = keys.lifespan, .temperature = keys.temperature});
    return sample;
}

}  // namespace

std::optional<Lattice> lattice_of(const Settings& generator) {
    const PartType& type = generator.part_type();
    return type.lattice ? std::optional(type.lattice(generator)) : std::nullopt;
}

std::size_t body_size(const Settings& body) {
    const auto lattice = lattice_of(body);
    return lattice ? static_cast<std::size_t>(lattice->count()) : body.part_type().particle_count(body);
}

void check_body(const Settings& body) {
    if (const auto lattice = lattice_of(body); lattice && lattice->most_springs() > limits::springs) {
        throw InputError(
            fmt::format("'resolution' makes {:.0f} springs; the limit is {}", lattice->most_springs(), limits::springs),
            "resolution");
    }
    const std::size_t count = body_size(body);
    const List pinned = body.keys<BodyKeys>().pinned;
    for (const double index : pinned.numbers()) {
        if (index >= static_cast<double>(count)) {
            throw InputError(fmt::format("'pinned' names index {}, but there are {} particles", index, count),
                             "pinned");
        }
    }
}

std::vector<Particle> lay_out(const Generator& body, std::size_t first, std::size_t count) {
    const auto [velocity, lifespan, size] = body.keys<ParticleKeys>();
    std::vector particles(count, Particle{.velocity = velocity, .mass = 1, .size = size, .lifespan = lifespan});
    for (std::size_t i = 0; i < count; ++i) particles[i].style = mix_bits(first + i + 1) & 0xffffffU;
    const auto lattice = lattice_of(body);
    lattice ? place(*lattice, first, particles) : body.part_type().place(body, first, particles);
    return particles;
}

Generator miniature_of(Generator body) {
    const PartType& type = body.part_type();
    if (!type.lattice && !type.thin_out) return without_pins(sampled_as_points(body));
    if (type.lattice) type.set_lattice(body, coarsened(type.lattice(body)));
    if (type.thin_out) type.thin_out(body);
    return without_pins(std::move(body));
}

Generator patch_of(const Generator& body) {
    const PartType& type = body.part_type();
    const Lattice corner = corner_of(type.lattice(body));
    if (corner.size == type.lattice(body).size) return body;
    Generator patch = without_pins(body);
    type.set_lattice(patch, corner);
    return patch;
}

Generator few_of(Generator generator, std::size_t count) {
    if (generator.is_own()) return generator;
    if (generator.is_body()) return lattice_of(generator) ? patch_of(generator) : miniature_of(generator);
    const Optional<Whole> present = generator.keys<EmissionKeys>().count;
    if (!present || *present >= count) generator.set_keys(EmissionKeys{.count = count});
    return generator;
}

Topology connect(const Generator& body) {
    const auto lattice = lattice_of(body);
    return lattice ? connect(*lattice) : Topology();
}

Vec3 spring_reach(const Generator& body) {
    const auto lattice = lattice_of(body);
    return lattice ? spring_reach(*lattice) : Vec3(0);
}

}  // namespace motes
