#include "interactions/spring_network.hpp"

#include <numeric>

#include "generators/lattice_body.hpp"
#include "interactions/periodic_box.hpp"
#include "interactions/spring_bands.hpp"
#include "model/lengths.hpp"
#include "platform/abandonment.hpp"
#include "platform/parallel.hpp"

namespace motes {
namespace {

/// A chain, cloth or jelly, and the index of its generator.
struct Body {
    Lattice lattice;
    std::size_t generator;
    bool operator==(const Body&) const = default;
};

Topology springs_between_pairs(const SpringsKeys& force) {
    Topology topology;
    const auto ends = force.pairs.numbers();
    const Link model{0, 0, force.rest_length.value_or(0), force.stiffness, force.damping};
    topology.springs.reserve(ends.size() / 2);
    for (std::size_t i = 0; i < ends.size(); i += 2) {
        Link& link = topology.springs.emplace_back(model);
        link.first = static_cast<std::uint32_t>(ends[i]);
        link.second = static_cast<std::uint32_t>(ends[i + 1]);
    }
    return topology;
}

class SpringNetwork final : public Interaction {
public:
    SpringNetwork(const SpringsKeys& listed, const System& system) : listed_(listed), box_(periodic_box_of(system)) {}
    SpringNetwork(const Body& body, const System& system) : body_(body), box_(periodic_box_of(system)) {}

    std::unique_ptr<Interaction> clone() const override { return std::make_unique<SpringNetwork>(*this); }
    bool serves_for(const Interaction& fresh) const override {
        const auto* springs = dynamic_cast<const SpringNetwork*>(&fresh);
        return springs != nullptr && springs->body_ == body_ && springs->box_ == box_ &&
               SpringsForceField(springs->listed_) == SpringsForceField(listed_);
    }

    std::optional<std::vector<std::uint64_t>> reach(FirstIds first_ids, std::size_t most) const override {
        const auto ends = listed_.pairs.numbers();
        const std::size_t count = body_ ? static_cast<std::size_t>(body_->lattice.count()) : ends.size();
        if (count > most) return {};
        if (!body_) return std::vector<std::uint64_t>(ends.begin(), ends.end());
        std::vector<std::uint64_t> ids(count);
        std::iota(ids.begin(), ids.end(), first_id(first_ids));
        return ids;
    }

    std::uint64_t attach(const ParticleView& view, FirstIds first_ids) override {
        return view.visit([&](const auto& particles) { return join(particles, first_id(first_ids)); });
    }

    void evaluate(const Query<float>& query) override { pull(query); }
    void evaluate(const Query<double>& query) override { pull(query); }
    std::shared_ptr<const Topology> topology() const override { return topology_; }

private:
    std::uint64_t first_id(FirstIds first_ids) const { return body_ ? first_ids[body_->generator] : 0; }

    template <class T>
    std::uint64_t join(const Particles<T>& particles, std::uint64_t first_id) {
        Topology topology = body_ ? connect(body_->lattice) : springs_between_pairs(listed_);
        std::uint64_t end_id = 0;
        const auto locate = [&](std::uint32_t end) {
            end_id = std::max(end_id, first_id + end + 1);
            return static_cast<std::uint32_t>(particles.find(first_id + end));
        };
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
        topology.box = box_;
        if (!body_ && !listed_.rest_length) rest_as_born(topology, particles);
        stop_if_abandoned();
        SpringBands<T> bands = make_bands<T>(topology.springs);
        bands.box = box_;
        if (bands.box.sides != Vec3(0)) {
            bands.padded_sizes.assign(padded<T>(particles.count) + 2 * packet_size<T>, 0);
            std::copy_n(particles.size.begin(), particles.count, bands.padded_sizes.begin() + packet_size<T>);
        }
        bands_ = std::make_shared<const SpringBands<T>>(std::move(bands));
        topology_ = std::make_shared<const Topology>(std::move(topology));
        return end_id;
    }

    template <class T>
    static void rest_as_born(Topology& topology, const Particles<T>& particles) {
        const auto rest = particles.rest.data();
        for (Link& link : topology.springs) {
            const double sizes = particles.size[link.first] + particles.size[link.second];
            link.rest_length = length_of(topology.box.shortest(rest.at(link.second) - rest.at(link.first), sizes));
        }
    }

    template <class T>
    void pull(const Query<T>& query) const {
        const SpringBands<T>& bands = *std::get<std::shared_ptr<const SpringBands<T>>>(bands_);
        const std::size_t joined = std::min(query.tile.count, (bands.first_band.size() - 1) * packet_size<T>);
        parallel_chunks(
            joined, max_tile_size, joined >= 2 * max_tile_size ? query.threads : 1,
            [&](std::size_t first, std::size_t count) { kernels<T>().springs(query, bands, first, count); });
        for (int axis = 0; axis < 3 && !query.add; ++axis)
            std::fill(query.result.axis(axis) + joined, query.result.axis(axis) + padded<T>(query.tile.count), 0);
    }

    SpringsKeys listed_;        ///< Without pairs, for a body.
    std::optional<Body> body_;  ///< In place of `listed_`.
    PeriodicBox box_;
    std::shared_ptr<const Topology> topology_;
    std::variant<std::shared_ptr<const SpringBands<float>>, std::shared_ptr<const SpringBands<double>>> bands_;
};

class BodySprings final : public SpringsForceField {
public:
    BodySprings(const Lattice& body, std::size_t index)
        : SpringsForceField({.damping = body.damping}), body_{body, index} {}

    std::unique_ptr<ForceField> clone() const override { return std::make_unique<BodySprings>(*this); }
    std::unique_ptr<Interaction> interaction(const System& system) const override {
        return std::make_unique<SpringNetwork>(body_, system);
    }

private:
    Body body_;
};

}  // namespace

std::unique_ptr<Interaction> SpringsKeys::interaction(const System& system) const {
    return std::make_unique<SpringNetwork>(*this, system);
}

Force springs_of(const Lattice& body, std::size_t index) { return BodySprings(body, index); }

}  // namespace motes
