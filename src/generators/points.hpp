#pragma once

#include "motes/generator.hpp"
#include "motes/particles.hpp"

namespace motes {

struct PointsKeys {
    static constexpr About about{
        .name = "points", .help = "Particles that you list, or that a CSV or PLY file does.", .lists_points = true};

    ListOf<Vec3> positions = {};
    Optional<ListOf<Vec3>> velocities = {};
    Optional<double> mass = {};
    Optional<ListOf<double>> masses = {};
    Optional<double> total_mass = {};
    Optional<ListOf<Vec3>> colors = {};
    Optional<ListOf<double>> sizes = {};
    std::string file = {};
    Texts columns = {};
    MOTES_BODY_KEYS(default_size);

    void describe(Table& table) {
        table.add(positions, "positions", "m", "One for each particle.");
        table.add(velocities, "velocities", "m/s", "One for each particle, added to `velocity`.");
        table.add(mass, "mass", "kg", "Of each particle. 1 if nothing else is set.", not_negative);
        table.add(masses, "masses", "kg", "One for each particle.", not_negative);
        table.add(total_mass, "total_mass", "kg", "Shared equally.", not_negative);
        table.add(colors, "colors", "", "One for each particle, in place of `color`.", fraction);
        table.add(sizes, "sizes", "m", "A radius for each particle.", not_negative);
        table.path(file, "file", "A table of text or a .ply file that gives these lists.");
        table.add(columns, "columns", "",
                  "Names for the file's columns, in order; \"\" skips one. Unset: its own names.");
    }
    void check() const;
    std::size_t particle_count() const { return positions.rows(); }
    void place(std::size_t first, std::span<Particle> particles) const;
    void thin_out();
    bool has_colors() const { return colors.has_value(); }
    /// The key for all the points, such as `mass`, that is set and stands in for the list of this name; or null.
    const char* key_overruling(std::string_view list) const;
};

struct PointsGenerator : Typed<BuiltInGenerator, PointsKeys> {
    using Typed::Typed;
};

}  // namespace motes
