#pragma once

#include <functional>

#include "platform/abandonment.hpp"
#include "platform/parallel.hpp"
#include "spatial/block_lister.hpp"
#include "spatial/search.hpp"

namespace motes {

/// Two particles are neighbours within `distance`, plus `sizes` times the sum of their sizes.
struct Reach {
    double distance = 0;
    double sizes = 0;
    double cost = 1;  ///< Of a pair, in Lennard-Jones pairs. The dearer they are, the more often it searches.
    bool may_overreach = false;  ///< Past half of the periodic box, where only the nearest image counts.
};

/// Throws InputError, naming `key`, if a particle could meet two images of another at this distance.
void check_reach(double distance, const Vec3& sides, const char* key);

/// The neighbours of a system's particles, as lists that last for some steps (L. Verlet, 1967): a particle's sphere has
/// a skin, and the search is made again when one has moved further than that. No result depends on when that is, so a
/// snapshot or checkpoint need not hold any of this, and a copy starts empty.
template <class T>
class Neighbourhood {
public:
    /// Of the periodic box; 0 on an axis that does not wrap.
    explicit Neighbourhood(const Vec3& sides) : sides_(sides) {}
    Neighbourhood(const Neighbourhood& other) : sides_(other.sides_) {}
    Neighbourhood& operator=(const Neighbourhood&) = delete;
    ~Neighbourhood() = default;

    /// Says that particles have been born, or have gone.
    void forget() { is_listed_ = false; }
    /// Makes the lists hold every pair in reach, and calls `before_search` if they are about to change. If a position
    /// is not finite, so that the system is about to halt, nobody has neighbours. Throws RunError.
    void update(const Tile<T>& tile, const Reach& reach, int threads, const std::function<void()>& before_search = {});

    /// Calls kernel(PairPass<T>&, the block's index, a number below `threads` for scratch) for each block. `values` are
    /// columns that start with the position, and `sums` take what it gives; the first three are added to, if `add`.
    template <class Kernel>
    void sum(std::initializer_list<const T*> values, std::initializer_list<T*> sums, bool add, int threads,
             const Kernel& kernel) {
        const std::size_t shares = is_finite_ ? share_out(values, threads) : 0;
        for_each_block(shares, threads, [&](std::size_t block, std::size_t share) {
            PairPass<T> pass = pass_for(block, share, values.size());
            kernel(pass, block, share);
        });
        collect(sums, add, threads);
    }

    /// Hands out the last sums again. A column that is null is left out.
    void collect(std::initializer_list<T*> sums, bool add, int threads);

    /// Calls visit(a particle's index, a span of the indices of all in its reach and some beyond, rising), from several
    /// threads at once.
    template <class Visit>
    void for_each_list(int threads, const Visit& visit) {
        if (!is_finite_) return;
        for_each_block(shares_for(threads), threads, [&](std::size_t index, std::size_t share) {
            const Block& block = blocks()[index];
            for (std::size_t member = 0; member < block.members.size(); ++member) {
                const std::uint32_t particle = block.table[block.members[member]];
                if (particle < born) visit(particle, list_of(block, member, scratch_[share].list));
            }
        });
    }

    /// Of the particles, on each axis.
    const Vec3& extent() const { return extent_; }
    bool is_finite() const { return is_finite_; }
    std::span<const Block> blocks() const { return search_.blocks(); }

    /// The particles from this index on do not exist yet, and so have no neighbours and are none.
    std::size_t born = std::numeric_limits<std::size_t>::max();

private:
    static constexpr std::size_t chunk_size = 2048;

    /// One thread's.
    struct Scratch {
        std::size_t end_block = 0;
        Column<T> values;
        std::vector<std::uint32_t> list;
    };

    Surveyed<T> survey(const Tile<T>& tile, const Reach& reach, T* drifts, int threads);
    void choose_skins(const Tile<T>& tile, const Reach& reach, int threads);
    void search(const Tile<T>& tile, const Reach& reach, const Bounds<T>& bounds, int threads);

    /// Calls task(first, count) over the particles. A few are quicker to go through than to send to another core.
    template <class Task>
    void for_each_chunk(int threads, const Task& task) const {
        parallel_chunks(count_, chunk_size, count_ >= 4 * chunk_size ? threads : 1, task);
    }
    std::size_t shares_for(int threads);
    template <class Visit>
    void for_each_block(std::size_t shares, int threads, const Visit& visit) {
        parallel_for(shares, threads, [&](std::size_t share) {
            for (std::size_t i = share == 0 ? 0 : scratch_[share - 1].end_block; i < scratch_[share].end_block; ++i) {
                stop_if_abandoned();
                visit(i, share);
            }
        });
    }
    std::size_t share_out(std::span<const T* const> values, int threads);
    PairPass<T> pass_for(std::size_t block, std::size_t share, std::size_t values);
    std::span<const std::uint32_t> list_of(const Block& block, std::size_t member,
                                           std::vector<std::uint32_t>& list) const;

    const SearchKernels<T>& kernel_ = *kernels<T>().search;
    Vec3 sides_;
    Search<T> search_;
    SphereStore<T> store_;
    Spheres<T> spheres_;  ///< As they were at the search.
    double pair_cost_ = 1;
    bool is_listed_ = false;
    bool is_finite_ = true;
    std::size_t count_ = 0;
    Vec3 extent_{0};
    std::array<T, 3> inner_low_{};
    std::array<T, 3> inner_high_{};

    Vec3 common_drift_{0};
    double typical_radius_ = 0;                      ///< Without its skin.
    double skin_ = 0.1;                              ///< As a share of that.
    double pace_ = 0;                                ///< The fastest drift in one update, in m; 0 until it is known.
    std::size_t updates_ = 0;                        ///< Since the search.
    std::vector<std::pair<std::size_t, T>> loners_;  ///< The indices and skins of those that need a thicker one.

    std::vector<Surveyed<T>> surveys_;
    std::vector<Scratch> scratch_;
    Column<T> values_;
    Column<T> sums_;
};

}  // namespace motes
