#include "interactions/spring_network.hpp"

#include "generators/bodies.hpp"
#include "interactions/spring_bands.hpp"
#include "model/lengths.hpp"
#include "platform/abandonment.hpp"
#include "platform/parallel.hpp"

namespace motes {
namespace {

Topology listed_springs(const Settings& force) {
    Topology topology;
    const auto ends = force.list("pairs").numbers();
    const Link model{0, 0, force.has("rest_length") ? force.real("rest_length") : 0, force.real("stiffness"),
                     force.real("damping")};
    topology.springs.reserve(ends.size() / 2);
    for (std::size_t i = 0; i < ends.size(); i += 2) {
        Link& link = topology.springs.emplace_back(model);
        link.first = static_cast<std::uint32_t>(ends[i]);
        link.second = static_cast<std::uint32_t>(ends[i + 1]);
    }
    return topology;
}

}  // namespace

SpringForceField::SpringForceField(const Generator& body, std::size_t index)
    : BuiltInForceField("springs", {{"damping", body.real("damping")}}), body_(body), body_index_(index) {}

template <class T>
std::uint64_t SpringForceField::attach(const Particles<T>& particles, const BirthSchedule& schedule) {
    Topology topology = body_ ? connect(*body_) : listed_springs(*this);
    const std::uint64_t first_id = body_ ? schedule.first_id(body_index_) : 0;
    std::uint64_t highest = 0;
    const auto locate = [&](std::uint32_t end) {
        highest = std::max(highest, first_id + end);
        return static_cast<std::uint32_t>(particles.find(first_id + end));
    };
    const bool as_placed = !body_ && !has("rest_length");
    const auto rest = particles.rest.data();
    for (Link& link : topology.springs) {
        link.first = locate(link.first);
        link.second = locate(link.second);
    }
    stop_if_abandoned();
    for (auto& corners : topology.triangles) std::ranges::transform(corners, corners.begin(), locate);
    std::erase_if(topology.springs,
                  [&](const Link& link) { return std::max(link.first, link.second) == particles.count; });
    std::erase_if(topology.triangles,
                  [&](const auto& corners) { return std::ranges::max(corners) == particles.count; });
    for (Link& link : as_placed ? std::span(topology.springs) : std::span<Link>()) {
        const double sizes = particles.size[link.first] + particles.size[link.second];
        link.rest_length = length_of(box.shortest(rest.at(link.second) - rest.at(link.first), sizes));
    }
    topology.box = box;
    stop_if_abandoned();
    SpringBands<T> bands = make_bands<T>(topology.springs);
    bands.box = box;
    if (box.sides != Vec3(0)) {
        bands.padded_sizes.assign(padded<T>(particles.count) + 2 * block_size<T>, 0);
        std::copy_n(particles.size.begin(), particles.count, bands.padded_sizes.begin() + block_size<T>);
    }
    bands_ = std::make_shared<const SpringBands<T>>(std::move(bands));
    topology_ = std::make_shared<const Topology>(std::move(topology));
    return highest;
}

template std::uint64_t SpringForceField::attach(const Particles<float>&, const BirthSchedule&);
template std::uint64_t SpringForceField::attach(const Particles<double>&, const BirthSchedule&);

template <class T>
void SpringForceField::run(const Query<T>& query) const {
    const SpringBands<T>& bands = *std::get<std::shared_ptr<const SpringBands<T>>>(bands_);
    const std::size_t joined = std::min(query.tile.count, (bands.first_band.size() - 1) * block_size<T>);
    parallel_chunks(joined, max_tile_size, query.threads,
                    [&](std::size_t first, std::size_t count) { kernels<T>().springs(query, bands, first, count); });
    for (int axis = 0; axis < 3 && !query.add; ++axis) {
        std::fill(query.result.axis(axis) + joined, query.result.axis(axis) + padded<T>(query.tile.count), 0);
    }
}

template void SpringForceField::run(const Query<float>&) const;
template void SpringForceField::run(const Query<double>&) const;

std::shared_ptr<const Topology> joined_topology(const std::vector<PreparedForce>& terms) {
    std::vector<std::shared_ptr<const Topology>> parts;
    for (const PreparedForce& term : terms) {
        if (const auto* springs = dynamic_cast<const SpringForceField*>(&*term.force))
            parts.push_back(springs->topology());
    }
    if (parts.size() == 1) return parts[0];
    auto all = std::make_shared<Topology>();
    for (const auto& part : parts) {
        all->box = part->box;
        all->springs.insert(all->springs.end(), part->springs.begin(), part->springs.end());
        all->triangles.insert(all->triangles.end(), part->triangles.begin(), part->triangles.end());
    }
    return all;
}

}  // namespace motes
