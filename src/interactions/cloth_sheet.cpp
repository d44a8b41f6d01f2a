#include "interactions/cloth_sheet.hpp"

#include <glm/geometric.hpp>

namespace motes::cloth {
namespace {

/// The radius as a share of the spacing, if the size is 0; and the least that can be told from rounding.
constexpr double default_radius = 0.125;
constexpr double least_radius = 0.001;

Sheet::Box box_of_edges(const Node& a, const Node& a_next, const Node& b, const Node& b_next) {
    const auto box_of = [](const Node& node, const Node& next) {
        const Vec3 before = next.from - node.from;
        const Vec3 after = before + (next.move - node.move);
        return Sheet::Box{glm::min(before, after), glm::max(before, after)};
    };
    return joined(box_of(a, a_next), box_of(b, b_next));
}

double least_square(const Sheet::Box& box) {
    const Vec3 nearest = glm::clamp(Vec3(0), box.low, box.high);
    return glm::dot(nearest, nearest);
}

}  // namespace

Sheet::Sheet(const Lattice& grid, double particle_size, std::uint32_t first)
    : lattice(grid),
      first_node(first),
      size(particle_size),
      u(grid.span({1, 0, 0})),
      v(grid.span({0, 1, 0})),
      narrowest(glm::length(glm::cross(u, v)) / std::max({glm::length(u), glm::length(v), glm::length(u + v)})) {
    const double spacing = std::min(glm::length(u), glm::length(v));
    radius = size > 0 ? std::max(size, least_radius * spacing) : default_radius * spacing;
    divide({0, 0}, grid.size);
}

void Sheet::divide(glm::ivec2 begin, glm::ivec2 end) {
    const auto node = [&](int i, int j) {
        return first_node + lattice.index(glm::min(Lattice::Cell(begin.x + i, begin.y + j, 0), lattice.size - 1));
    };
    const std::size_t index = patches_.size();
    patches_.push_back({{}, {}, {}, begin, end, {node(0, 0), node(1, 0), node(0, 1), node(1, 1)}});
    if (patches_.back().cells() == 1) return;
    const int axis = end.x - begin.x >= end.y - begin.y ? 0 : 1;
    glm::ivec2 first_end = end;
    glm::ivec2 second_begin = begin;
    first_end[axis] = second_begin[axis] = (begin[axis] + end[axis]) / 2;
    divide(begin, first_end);
    patches_[index].second_half = static_cast<std::uint32_t>(patches_.size() - index);
    divide(second_begin, end);
}

void Sheet::fit(std::span<const Node> nodes) {
    for (auto patch = patches_.rbegin(); patch != patches_.rend(); ++patch) {
        if (patch->second_half > 0) {
            const auto [a, b] = patch->halves();
            patch->sweep = a->sweep;
            patch->sweep.include(b->sweep);
            patch->along_u = joined(a->along_u, b->along_u);
            patch->along_v = joined(a->along_v, b->along_v);
            continue;
        }
        const auto [own, next_u, next_v, both] = patch->corners;
        patch->sweep = Sweep::of(nodes[own]);
        for (const std::uint32_t corner : {next_u, next_v, both}) patch->sweep.include(Sweep::of(nodes[corner]));
        patch->along_u = next_u == own ? empty : box_of_edges(nodes[own], nodes[next_u], nodes[next_v], nodes[both]);
        patch->along_v = next_v == own ? empty : box_of_edges(nodes[own], nodes[next_v], nodes[next_u], nodes[both]);
    }
}

// The way between two places is so many mean edges along u, and so many along v. Its square is a quadratic form in
// those two numbers, and what that exceeds the wanted one by must be positive definite.
bool Sheet::lie_flat(const Patch& a, const Patch& b, double share) const {
    if (a.begin.x > b.end.x || b.begin.x > a.end.x || a.begin.y > b.end.y || b.begin.y > a.end.y) return false;
    const Box us = joined(a.along_u, b.along_u);
    const Box vs = joined(a.along_v, b.along_v);
    const double uu = least_square(us) - share * share * glm::dot(u, u);
    const double vv = least_square(vs) - share * share * glm::dot(v, v);
    const Vec3 u_slack = (us.high - us.low) / 2.0;
    const Vec3 v_slack = (vs.high - vs.low) / 2.0;
    const Vec3 u_middle = us.low + u_slack;
    const Vec3 v_middle = vs.low + v_slack;
    const double uv = std::abs(glm::dot(u_middle, v_middle) - share * share * glm::dot(u, v)) +
                      glm::dot(glm::abs(u_middle) + u_slack, v_slack) + glm::dot(u_slack, glm::abs(v_middle));
    return uu > 0 && uu * vv > uv * uv;
}

}  // namespace motes::cloth
