#include "core/springs.hpp"

#include <glm/geometric.hpp>
#include <map>
#include <numeric>

#include "core/bodies.hpp"
#include "core/parallel.hpp"

namespace motes {
namespace {

/// The springs at each block of particles, each seen from that end.
template <class T>
std::vector<std::vector<Link>> springs_by_block(const std::vector<Link>& springs) {
    std::vector<std::vector<Link>> blocks;
    for (Link link : springs) {
        for (int end = 0; end < 2; ++end, std::swap(link.first, link.second)) {
            const std::size_t block = link.first / block_size<T>;
            if (block >= blocks.size()) blocks.resize(block + 1);
            blocks[block].push_back(link);
        }
    }
    return blocks;
}

template <class T>
SpringBands<T> make_bands(const std::vector<Link>& springs) {
    constexpr std::size_t width = block_size<T>;
    using Coefficients = std::array<T, 3 * width>;
    const auto offset = [](const Link& link) { return static_cast<std::int32_t>(link.second - link.first); };
    SpringBands<T> result;
    result.first_band.push_back(0);
    // A regular lattice has only a few different bands, which then stay in the cache.
    std::map<Coefficients, std::uint32_t> pool;
    for (std::vector<Link>& links : springs_by_block<T>(springs)) {
        std::ranges::stable_sort(links, {}, offset);
        for (auto link = links.begin(); link != links.end();) {
            const std::int32_t band_offset = offset(*link);
            Coefficients coefficients{};
            for (std::uint32_t filled = 0; link != links.end() && offset(*link) == band_offset; ++link) {
                const std::size_t lane = link->first % width;
                if ((filled >> lane & 1U) != 0) break;
                filled |= 1U << lane;
                coefficients[lane] = static_cast<T>(link->stiffness);
                coefficients[width + lane] = static_cast<T>(link->rest_length);
                coefficients[2 * width + lane] = static_cast<T>(link->damping);
                result.damped |= link->damping > 0;
            }
            const auto [entry, is_new] = pool.try_emplace(coefficients, result.coefficients.size());
            if (is_new) result.coefficients.insert(result.coefficients.end(), coefficients.begin(), coefficients.end());
            result.bands.push_back({band_offset, entry->second});
        }
        result.first_band.push_back(static_cast<std::uint32_t>(result.bands.size()));
    }
    return result;
}

Topology listed_springs(const Settings& force) {
    Topology topology;
    const auto ends = force.list("pairs").numbers();
    const Link model{0, 0, force.has("rest_length") ? force.real("rest_length") : 0, force.real("stiffness"),
                     force.real("damping")};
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
std::uint64_t SpringForceField::attach(const Particles<T>& particles, const Emitter& emitter) {
    const Topology named = body_ ? connect(*body_) : listed_springs(*this);
    const std::uint64_t first_id = body_ ? emitter.first_id(body_index_) : 0;
    const ParticleView view(particles, 0);
    std::uint64_t highest = 0;
    const auto locate = [&](std::uint32_t& end) {
        highest = std::max(highest, first_id + end);
        end = static_cast<std::uint32_t>(view.find(first_id + end));
        return end < particles.count;
    };
    const bool as_placed = !body_ && !has("rest_length");
    Topology living;
    for (Link link : named.springs) {
        const bool first_lives = locate(link.first);
        if (!locate(link.second) || !first_lives) continue;
        const auto rest = particles.rest.data();
        if (as_placed) link.rest_length = glm::distance(rest.at(link.first), rest.at(link.second));
        living.springs.push_back(link);
    }
    for (auto corners : named.triangles) {
        if (std::ranges::all_of(corners, locate)) living.triangles.push_back(corners);
    }
    bands_ = std::make_shared<const SpringBands<T>>(make_bands<T>(living.springs));
    topology_ = std::make_shared<const Topology>(std::move(living));
    return highest;
}

template std::uint64_t SpringForceField::attach(const Particles<float>&, const Emitter&);
template std::uint64_t SpringForceField::attach(const Particles<double>&, const Emitter&);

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

std::shared_ptr<const Topology> joined_topology(const std::vector<Term>& terms) {
    std::vector<std::shared_ptr<const Topology>> parts;
    for (const Term& term : terms) {
        if (const auto* springs = dynamic_cast<const SpringForceField*>(&*term.force))
            parts.push_back(springs->topology());
    }
    if (parts.size() == 1) return parts[0];
    auto all = std::make_shared<Topology>();
    for (const auto& part : parts) {
        all->springs.insert(all->springs.end(), part->springs.begin(), part->springs.end());
        all->triangles.insert(all->triangles.end(), part->triangles.begin(), part->triangles.end());
    }
    return all;
}

}  // namespace motes
