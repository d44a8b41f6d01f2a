#include "generators/bodies.hpp"

#include <fmt/format.h>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "generators/appearance.hpp"
#include "model/lengths.hpp"
#include "motes/limits.hpp"
#include "particles/births.hpp"
#include "platform/abandonment.hpp"

namespace motes {
namespace {

using Cell = glm::ivec3;

constexpr std::array edge_keys{"u", "v", "w"};

/// A chain, cloth or jelly: a lattice of one, two or three dimensions.
struct Lattice {
    Vec3 origin{0};
    std::array<Vec3, 3> edges{};
    Cell size{1};

    explicit Lattice(const Settings& body) {
        if (body.type() == "chain") {
            origin = body.vector("start");
            edges[0] = body.vector("end") - origin;
            size.x = static_cast<int>(body.integer("resolution"));
            return;
        }
        origin = body.vector("origin");
        const auto resolution = body.list("resolution").numbers();
        for (std::size_t axis = 0; axis < resolution.size(); ++axis) {
            edges.at(axis) = body.vector(edge_keys.at(axis));
            size[static_cast<int>(axis)] = static_cast<int>(resolution[axis]);
        }
    }

    double count() const { return 1.0 * size.x * size.y * size.z; }
    bool holds(const Cell& cell) const { return glm::clamp(cell, Cell(0), size - 1) == cell; }
    std::uint32_t index(const Cell& cell) const { return (cell.z * size.y + cell.y) * size.x + cell.x; }
    Cell cell(std::uint32_t index) const { return {index % size.x, index / size.x % size.y, index / size.x / size.y}; }
    /// At least as many as it has.
    double most_springs() const { return count() * (size.z > 1 ? 12 : size.y > 1 ? 6 : 1); }
    Vec3 span(const Cell& cells) const {
        const Vec3 share = Vec3(cells) / Vec3(glm::max(size - 1, 1));
        return edges[0] * share.x + edges[1] * share.y + edges[2] * share.z;
    }
    template <class Visit>
    void for_each(Visit visit) const {
        for (int k = 0; k < size.z; ++k) {
            for (int j = 0; j < size.y; ++j) {
                stop_if_abandoned();
                for (int i = 0; i < size.x; ++i) visit(Cell(i, j, k));
            }
        }
    }
};

struct Neighbour {
    Cell offset;
    std::size_t kind;  ///< Structural, shear or bend.
};

const std::array<Neighbour, 12> neighbours{{{{1, 0, 0}, 0},
                                            {{0, 1, 0}, 0},
                                            {{0, 0, 1}, 0},
                                            {{1, 1, 0}, 1},
                                            {{-1, 1, 0}, 1},
                                            {{1, 0, 1}, 1},
                                            {{-1, 0, 1}, 1},
                                            {{0, 1, 1}, 1},
                                            {{0, -1, 1}, 1},
                                            {{2, 0, 0}, 2},
                                            {{0, 2, 0}, 2},
                                            {{0, 0, 2}, 2}}};

Vec3 stiffnesses_of(const Generator& body) {
    return body.type() == "chain" ? Vec3(body.real("stiffness"), 0, 0) : body.vector("stiffness");
}

void add_surface(const Lattice& lattice, Topology& topology) {
    lattice.for_each([&](const Cell& cell) {
        for (int axis = 0; axis < 3; ++axis) {
            Cell first(0);
            Cell second(0);
            first[(axis + 1) % 3] = second[(axis + 2) % 3] = 1;
            const bool outer = cell[axis] == 0 || cell[axis] == lattice.size[axis] - 1;
            if (!outer || !lattice.holds(cell + first + second)) continue;
            if (cell[axis] == 0) std::swap(first, second);
            const std::uint32_t opposite = lattice.index(cell + first + second);
            topology.triangles.push_back({lattice.index(cell), lattice.index(cell + first), opposite});
            topology.triangles.push_back({lattice.index(cell), opposite, lattice.index(cell + second)});
        }
    });
}

List every_nth_row(const List& list, std::size_t stride) {
    std::vector<double> numbers;
    for (std::size_t row = 0; row < list.rows(); row += stride)
        std::ranges::copy(list.numbers().subspan(row * list.width(), list.width()), std::back_inserter(numbers));
    return List(std::move(numbers), list.width());
}

void limit_sides(Generator& lattice, double most) {
    if (lattice.type() == "chain") return lattice.set("resolution", std::min(lattice.real("resolution"), most));
    std::vector<double> sides;
    for (const double side : lattice.list("resolution").numbers()) sides.push_back(std::min(side, most));
    lattice.set("resolution", List(sides));
}

/// A body that had `former_count` particles, with their masses as they were and no pins.
Generator scaled_down(Generator body, std::size_t former_count) {
    const double share = static_cast<double>(body_size(body)) / static_cast<double>(former_count);
    if (body.has("total_mass")) body.set("total_mass", body.real("total_mass") * share);
    body.set("pinned", List());
    return body;
}

void place_points(const Generator& points, std::size_t first, std::vector<Particle>& particles) {
    const auto list = [&](const char* key) {
        return key_overruling(points, key) == nullptr ? points.get(key).get_if<List>() : nullptr;
    };
    const List* positions = list("positions");
    const List* velocities = list("velocities");
    const List* masses = list("masses");
    const List* sizes = list("sizes");
    const List* colors = list("colors");
    for (std::size_t i = 0; i < particles.size(); ++i) {
        particles[i].position = positions->vector(first + i);
        if (velocities != nullptr) particles[i].velocity += velocities->vector(first + i);
        if (masses != nullptr) particles[i].mass = masses->numbers()[first + i];
        if (sizes != nullptr) particles[i].size = sizes->numbers()[first + i];
        if (colors != nullptr) particles[i].style = tint_of(colors->vector(first + i));
    }
}

}  // namespace

const char* key_overruling(const Settings& part, std::string_view list) {
    if (list == "masses") return part.has("mass") ? "mass" : part.has("total_mass") ? "total_mass" : nullptr;
    return list == "sizes" && part.get("size") != part.schema().find("size")->initial ? "size" : nullptr;
}

void refuse_overruled(const Settings& points, const Texts& lists) {
    for (const std::string& list : lists) {
        if (const char* key = key_overruling(points, list); key != nullptr && points.has(list))
            throw InputError(fmt::format("give '{}' or '{}', not both", key, list), list);
    }
}

Texts lists_set_by_hand(const Generator& points) {
    Texts lists;
    for (const char* list : point_lists) {
        const Value& given = points.source ? points.source->as_read.get(list) : points.schema().find(list)->initial;
        if (points.get(list) != given) lists.emplace_back(list);
    }
    return lists;
}

std::size_t body_size(const Settings& body) {
    return body.type() == "points" ? body.list("positions").rows() : static_cast<std::size_t>(Lattice(body).count());
}

void check_body(const Settings& body) {
    if (body.type() != "points") {
        const double springs = Lattice(body).most_springs();
        if (springs > limits::springs) {
            throw InputError(
                fmt::format("'resolution' makes {:.0f} springs; the limit is {}", springs, limits::springs),
                "resolution");
        }
    }
    const std::size_t count = body_size(body);
    for (const char* key : point_lists) {
        if (body.type() == "points" && body.has(key) && body.list(key).rows() != count) {
            throw InputError(fmt::format("'{}' has {} entries for {} positions", key, body.list(key).rows(), count),
                             key);
        }
    }
    for (const double index : body.list("pinned").numbers()) {
        if (index >= static_cast<double>(count)) {
            throw InputError(fmt::format("'pinned' names index {}, but there are {} particles", index, count),
                             "pinned");
        }
    }
}

std::vector<Particle> lay_out(const Generator& body, std::size_t first, std::size_t count) {
    Particle model{
        .velocity = body.vector("velocity"), .mass = 1, .size = body.real("size"), .lifespan = body.real("lifespan")};
    if (body.has("total_mass")) {
        model.mass = body.real("total_mass") / static_cast<double>(body_size(body));
    } else if (body.has("mass")) {
        model.mass = body.real("mass");
    }
    std::vector<Particle> particles(count, model);
    for (std::size_t i = 0; i < count; ++i) particles[i].style = mix_bits(first + i + 1) & 0xffffffU;
    if (body.type() == "points") {
        place_points(body, first, particles);
    } else {
        const Lattice lattice(body);
        for (std::size_t i = 0; i < count; ++i)
            particles[i].position = lattice.origin + lattice.span(lattice.cell(static_cast<std::uint32_t>(first + i)));
    }
    return particles;
}

Generator miniature_of(Generator body) {
    const std::size_t count = body_size(body);
    if (body.type() == "points") {
        for (const char* key : point_lists) {
            if (key_overruling(body, key) != nullptr) body.set(key, {});
        }
        if (body.has("masses")) body.set("mass", std::ranges::min(body.list("masses").numbers()));
        body.set("masses", {});
        body.set("file", "");
        for (const char* key : point_lists) {
            if (body.has(key)) body.set(key, every_nth_row(body.list(key), count / 4096 + 1));
        }
    } else {
        limit_sides(body, body.type() == "chain" ? 4096 : 16);
    }
    return scaled_down(std::move(body), count);
}

Generator few_of(Generator generator, std::size_t count) {
    if (generator.is_own()) return generator;
    if (generator.is_body()) return generator.type() == "points" ? miniature_of(generator) : patch_of(generator);
    if (generator.has("count") && generator.integer("count") < count) return generator;
    generator.set("rate", {});
    generator.set("desired_num_particles", {});
    generator.set("count", count);
    return generator;
}

Generator patch_of(const Generator& body) {
    constexpr double most = 4096;
    const Lattice whole(body);
    if (whole.count() <= most) return body;
    Generator patch = body;
    const auto dimensions = std::ranges::count_if(std::array{0, 1, 2}, [&](int axis) { return whole.size[axis] > 1; });
    limit_sides(patch, std::round(std::pow(most, 1.0 / static_cast<double>(dimensions))));
    const Cell cells = Lattice(patch).size - 1;
    if (body.type() == "chain") {
        patch.set("end", whole.origin + whole.span(cells));
    } else {
        for (int axis = 0; axis < dimensions; ++axis)
            patch.set(edge_keys.at(axis), whole.edges.at(axis) * (1.0 * cells[axis] / (whole.size[axis] - 1)));
    }
    return scaled_down(std::move(patch), body_size(body));
}

Vec3 spring_reach(const Generator& body) {
    Vec3 reach(0);
    if (body.type() == "points") return reach;
    const Lattice lattice(body);
    for (const auto& [offset, kind] : neighbours) {
        if (stiffnesses_of(body)[static_cast<int>(kind)] > 0 && lattice.holds(glm::abs(offset)))
            reach = glm::max(reach, glm::abs(lattice.span(offset)));
    }
    return reach;
}

Topology connect(const Generator& body) {
    Topology topology;
    if (body.type() == "points") return topology;
    const Lattice lattice(body);
    const Vec3 stiffness = stiffnesses_of(body);
    const double damping = body.real("damping");
    topology.springs.reserve(static_cast<std::size_t>(lattice.most_springs()));
    for (const auto& [offset, kind] : neighbours) {
        const double k = stiffness[static_cast<int>(kind)];
        if (k == 0) continue;
        const double length = length_of(lattice.span(offset));
        lattice.for_each([&, offset = offset](const Cell& cell) {
            if (!lattice.holds(cell + offset)) return;
            topology.springs.push_back({lattice.index(cell), lattice.index(cell + offset), length, k, damping});
        });
    }
    add_surface(lattice, topology);
    return topology;
}

}  // namespace motes
