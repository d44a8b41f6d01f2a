#include <fmt/format.h>

#include <atomic>
#include <cmath>

#include "engine/run_state.hpp"
#include "interactions/periodic_box.hpp"
#include "motes/neighbours.hpp"
#include "platform/memory.hpp"
#include "spatial/neighbourhood.hpp"

namespace motes {
namespace {

constexpr std::size_t chunk_size = 2048;

bool is_finite(const Vec3& vector) { return vector * 0.0 == Vec3(0); }

void check_radius(double radius, const Vec3& box) {
    if (!(radius >= 0)) throw InputError(fmt::format("'radius' must be 0 or more, not {}", radius), "radius");
    for (int axis = 0; axis < 3; ++axis) {
        if (!(box[axis] >= 0 && box[axis] < forever))
            throw InputError("each side of 'box' must be finite and above 0, or 0 if that axis does not wrap", "box");
        if (box[axis] == 0 || 2 * radius <= box[axis] * (1 + 1e-7)) continue;
        throw InputError(
            fmt::format("a 'radius' of {:.6g} is over half of the periodic box, which is {:.6g} on {}, so a "
                        "particle would meet another twice; lower it or widen the box",
                        radius, box[axis], "xyz"[axis]),
            "radius");
    }
}

/// Python holds a copy of the pairs, and as much again while it computes with them.
void require_room(double pairs, double bytes_each = 3 * sizeof(NearPair)) {
    if (memory_allows(pairs * bytes_each)) return;
    throw RunError(fmt::format("there is no memory for about {:.2g} pairs; lower the 'radius'", pairs));
}

/// Makes a column at least this long. Its values are lost.
template <class Element>
void make_room(Column<Element>& column, std::size_t length) {
    if (column.size() >= length) return;
    column = Column<Element>();
    column.resize(length + length / 8);
}

/// Particles in a periodic box.
struct Cloud {
    std::span<const Vec3> positions;
    Vec3 box;

    Vec3 gap(std::size_t from, std::size_t to) const {
        Vec3 way = positions[to] - positions[from];
        for (int axis = 0; axis < 3; ++axis) {
            if (box[axis] > 0 && 2 * std::abs(way[axis]) > box[axis]) [[unlikely]]
                way[axis] -= box[axis] * std::nearbyint(way[axis] / box[axis]);
        }
        return way;
    }
    bool are_within(std::size_t from, std::size_t to, double radius) const {
        const Vec3 way = gap(from, to);
        return glm::dot(way, way) <= radius * radius;
    }
    /// From pairs drawn at random, and on the low side.
    double estimate_pairs(double radius) const {
        const std::size_t count = positions.size();
        const std::size_t drawn = count / 8;
        double hits = 0;
        for (std::size_t k = 0; k < drawn; ++k)
            hits += are_within(mix_bits(2 * k + 1) % count, mix_bits(2 * k + 2) % count, radius) ? 1 : 0;
        const double share = std::max(hits - 3 * std::sqrt(hits), 0.0) / static_cast<double>(drawn + 1);
        return share * static_cast<double>(count) * static_cast<double>(count) / 2;
    }
};

}  // namespace

class PairFinder::Lists {
public:
    template <class T>
    std::span<const Vec3> copy_of(const Vectors<const T>& positions, std::size_t count) {
        positions_.resize(count);
        for (std::size_t i = 0; i < count; ++i) positions_[i] = positions.at(i);
        return positions_;
    }

    std::span<const NearPair> find(const Cloud& cloud, double radius, int threads) {
        check_radius(radius, cloud.box);
        if (cloud.positions.size() < 2) return {};
        update(cloud, radius, threads);
        if (!near_->is_finite()) return {};
        const std::size_t count = find_seconds(cloud, radius, threads);
        if (count > pairs_.size()) require_room(static_cast<double>(count));
        make_room(pairs_, count);
        put_in_order(cloud, threads);
        return {pairs_.data(), count};
    }

private:
    /// Where a particle's partners of higher index lie in `seconds_`.
    struct Run {
        std::size_t first;
        std::size_t length;
    };

    void update(const Cloud& cloud, double radius, int threads) {
        const std::size_t count = cloud.positions.size();
        if (!near_ || cloud.box != box_ || radius > reach_ || radius < reach_ / 2) {
            near_.emplace(box_ = cloud.box);
            reach_ = radius;
            runs_.clear();
        }
        // So that far too many are refused before the search has spent its time on them.
        if (count != runs_.size()) require_room(cloud.estimate_pairs(radius));
        runs_.resize(count);
        for (Column<double>& axis : columns_) axis.resize(padded<double>(count));
        sizes_.resize(padded<double>(count), 0);
        for (std::size_t i = 0; i < sizes_.size(); ++i) columns_.data().set(i, cloud.positions[std::min(i, count - 1)]);
        const Vectors<const double> x = columns_.data();
        const double* zeros = sizes_.data();
        near_->update({count, x, x, x, zeros, zeros, zeros, zeros, nullptr}, {.distance = reach_, .cost = 3}, threads);
    }

    /// Each pair is in the lists of both its particles.
    std::size_t most_pairs() const {
        std::size_t entries = 0;
        for (const Block& block : near_->blocks()) {
            for (const Packet& packet : block.packets)
                entries += packet.rows * (block.members.size() / block.packets.size());
        }
        return entries / 2;
    }

    /// Returns how many there are.
    std::size_t find_seconds(const Cloud& cloud, double radius, int threads) {
        const std::size_t most = most_pairs();
        if (most > seconds_.size()) require_room(static_cast<double>(most), sizeof seconds_[0]);
        make_room(seconds_, most);
        std::atomic<std::size_t> used = 0;
        near_->for_each_list(threads, [&](std::uint32_t first, std::span<const std::uint32_t> list) {
            thread_local Column<std::uint32_t> scratch;
            make_room(scratch, list.size());
            std::uint32_t* kept = scratch.data();
            std::size_t length = 0;
            for (auto second = list.rbegin(); second != list.rend() && *second > first; ++second) {
                kept[length] = *second;
                length += cloud.are_within(first, *second, radius) ? 1 : 0;
            }
            runs_[first] = {used.fetch_add(length, std::memory_order_relaxed), length};
            std::reverse_copy(kept, kept + length, seconds_.data() + runs_[first].first);
        });
        return used;
    }

    void put_in_order(const Cloud& cloud, int threads) {
        starts_.clear();
        for (std::size_t i = 0, start = 0; i < runs_.size(); start += runs_[i++].length) {
            if (i % chunk_size == 0) starts_.push_back(start);
        }
        parallel_chunks(runs_.size(), chunk_size, threads, [&](std::size_t begin, std::size_t count) {
            NearPair* next = pairs_.data() + starts_[begin / chunk_size];
            for (auto first = static_cast<std::uint32_t>(begin); first < begin + count; ++first) {
                for (const std::uint32_t second : std::span(seconds_).subspan(runs_[first].first, runs_[first].length))
                    *next++ = {first, second, cloud.gap(first, second)};
            }
        });
    }

    std::optional<Neighbourhood<double>> near_;
    Vec3 box_{0};
    double reach_ = 0;  ///< Of the lists. They also serve a radius that is a little smaller.
    std::vector<Vec3> positions_;
    VectorColumns<double> columns_;
    Column<double> sizes_;
    std::vector<Run> runs_;
    Column<std::uint32_t> seconds_;
    std::vector<std::size_t> starts_;  ///< Of each chunk of particles, in `pairs_`.
    Column<NearPair> pairs_;
};

PairFinder::PairFinder() : lists_(std::make_unique<Lists>()) {}
PairFinder::PairFinder(const PairFinder& /*other*/) : PairFinder() {}
// NOLINTNEXTLINE(bugprone-unhandled-self-assignment): lists are only a cache, so it keeps its own.
PairFinder& PairFinder::operator=(const PairFinder& /*other*/) { return *this; }
PairFinder::~PairFinder() = default;

std::span<const NearPair> PairFinder::find(std::span<const Vec3> positions, double radius, const Vec3& box,
                                           int threads) {
    if (const auto bad = std::ranges::find_if_not(positions, is_finite); bad != positions.end())
        throw InputError(fmt::format("'positions' must be finite, and row {} is not", bad - positions.begin()),
                         "positions");
    require_memory(positions.size(), 100);
    return lists_->find({positions, box}, radius, thread_count(threads));
}

std::span<const NearPair> PairFinder::find(const Simulation& simulation, double radius, std::size_t system) {
    Engine& engine = simulation.state().engine(system);
    const auto positions =
        engine.particles().visit([&](const auto& p) { return lists_->copy_of(p.position.data(), p.count); });
    return find(positions, radius, periodic_sides_for_neighbours(engine.plan().system()), simulation.options().threads);
}

std::span<const NearPair> PairFinder::find(const Query<float>& query, double radius) {
    return lists_->find({lists_->copy_of(query.tile.position, query.tile.count), query.box}, radius, query.threads);
}

std::span<const NearPair> PairFinder::find(const Query<double>& query, double radius) {
    return lists_->find({lists_->copy_of(query.tile.position, query.tile.count), query.box}, radius, query.threads);
}

}  // namespace motes
