#include "cpu/population.hpp"

#include <bit>
#include <cstring>
#include <numeric>

#include "engine/given_particles.hpp"
#include "generators/temperature.hpp"
#include "model/part_type.hpp"
#include "motes/limits.hpp"
#include "particles/storage.hpp"
#include "platform/abandonment.hpp"
#include "platform/parallel.hpp"
#include "simd/kernels.hpp"

namespace motes {
namespace {

/// Fewer than this are not worth waking threads for.
constexpr std::size_t chunk_size = 16384;

template <class T>
void draw_run(Particles<T>& p, std::size_t first, const Generator& generator, const BirthRun& run, int threads) {
    const auto births = kernels<T>().births;
    const auto give_birth = births[kernel_index(births, generator.type())].run;
    const double* birth_arguments = generator.arguments("birth").data();
    const auto rotation = pack_rotation(generator);
    // A chunk is whole batches, so only the last writes past its end.
    parallel_chunks(run.count, chunk_size / 4, threads, [&](std::size_t offset, std::size_t count) {
        stop_if_abandoned();
        const std::size_t i = first + offset;
        give_birth({run.part(offset, count),
                    generator.arguments().data(),
                    rotation ? rotation->data() : nullptr,
                    birth_arguments,
                    {p.position.data().from(i), p.velocity.data().from(i)},
                    &p.mass[i],
                    &p.size[i],
                    &p.lifespan[i],
                    &p.birth[i],
                    &p.style[i]});
    });
}

}  // namespace

template <class T>
void Population<T>::add(Births& births, const Plan& plan, int threads) {
    if (births.count > limits::particles) require_memory(births.count, 0);
    const std::vector<std::uint64_t> kept_ids =
        plan.kept.stride > 1 ? births.keep(plan.kept) : std::vector<std::uint64_t>{};
    if (births.count == 0) return;
    const std::size_t first = particles.count;
    const bool may_move = first + births.count + 2 * packet_size<float> > particles.id.capacity();
    resize(particles, first + births.count,
           may_move ? BirthSchedule::steady_population(plan.system(), 0) / plan.kept.stride : 0);
    for (std::size_t next = first; const BirthRun& run : births.runs) {
        is_listed(run, plan.system())
            ? place_listed(particles, next, plan.system(), run, threads)
            : draw_run(particles, next, plan.system().generators[run.generator], run, threads);
        impose_mass_and_size(plan.system(), next, run.count);
        warm(particles, next, plan.system(), run, threads);
        next += run.count;
    }
    if (kept_ids.empty()) {
        reorder(first, births.order());
        std::iota(&particles.id[first], &particles.id[particles.count], births.first_id);
    }
    std::ranges::copy(kept_ids, &particles.id[first]);
    start_optional_columns(particles, particles.optional, first);
    pad(particles);
}

template <class T>
void Population<T>::impose_mass_and_size(const System& system, std::size_t first, std::size_t count) {
    for (const Force& force : system.forces) {
        if (!force->part_type().mass_and_size) continue;
        const auto [mass, size] = force->part_type().mass_and_size(*force);
        std::fill_n(particles.mass.data() + first, count, static_cast<T>(mass));
        std::fill_n(particles.size.data() + first, count, static_cast<T>(size));
    }
}

template <class T>
void Population<T>::reorder(std::size_t first, std::span<const std::uint32_t> order) {
    if (order.empty()) return;
    scratch_.resize(order.size());
    particles.for_each_column([&](auto& column) {
        constexpr std::size_t bytes = sizeof(column[0]);
        const auto* copy = static_cast<const char*>(std::memcpy(scratch_.data(), &column[first], order.size() * bytes));
        for (std::size_t i = 0; i < order.size(); ++i) std::memcpy(&column[first + i], copy + order[i] * bytes, bytes);
    });
}

template <class T>
std::size_t Population<T>::sweep(double now, int threads) {
    const std::size_t count = particles.count;
    const std::size_t words = (count + 63) / 64;
    const std::size_t chunks = (count + chunk_size - 1) / chunk_size;
    if (words + chunks > scratch_.capacity()) scratch_.reserve(2 * (words + chunks));
    scratch_.resize(words + chunks);
    parallel_chunks(count, chunk_size, threads, [&](std::size_t first, std::size_t length) {
        scratch_[words + first / chunk_size] = std::bit_cast<std::uint64_t>(kernels<T>().find_living(
            length, &particles.birth[first], &particles.lifespan[first], now, &scratch_[first / 64]));
    });
    for (std::size_t i = 0; i < chunks; ++i) time_lived_by_dead_ += std::bit_cast<double>(scratch_[words + i]);

    const std::span<const std::uint64_t> living(scratch_.data(), words);
    std::size_t survivors = 0;
    std::size_t first_dead = 0;
    for (std::size_t i = 0; i < words; ++i) {
        survivors += std::popcount(living[i]);
        if (first_dead == 64 * i) first_dead += std::countr_one(living[i]);
    }
    if (survivors == count) return count;

    std::array<std::pair<void*, std::size_t>, most_arrays> columns;
    std::size_t used = 0;
    particles.for_each_column([&](auto& column) { columns.at(used++) = {column.data(), sizeof(column[0])}; });
    // With the wide columns at both ends, each thread gets about as many bytes.
    std::swap(columns.front(),
              *std::ranges::max_element(columns, {}, [](const auto& column) { return column.second; }));
    parallel_for(used, chunks > 1 ? threads : 1,
                 [&](std::size_t i) { kernels<T>().compress(columns[i].first, columns[i].second, living); });
    resize(particles, survivors);
    pad(particles);
    return first_dead;
}

template <class T>
void Population<T>::renumber(const std::vector<int>& new_indices, double now) {
    for (std::size_t i = 0; i < particles.count; ++i) {
        const std::uint32_t old_index = generator_of(particles.style[i]);
        const int index = new_indices[old_index];
        if (index == BirthSchedule::removed) {
            end_life(particles, i, now);
        } else {
            particles.style[i] ^= (old_index ^ static_cast<std::uint32_t>(index)) << style_generator_shift;
        }
    }
}

template <class T>
const Particles<T>& Population<T>::select(const Selection& selection) {
    if (particles.count == 0 || (selection.stride == 1 && !selection.only)) return particles;
    const std::span<const std::uint64_t> ids(particles.id.data(), particles.count);
    scratch_.clear();
    for (std::size_t i = 0; i < ids.size();) {
        std::uint64_t wanted = selection.only.value_or(selection.pick(ids[i] / selection.stride));
        if (wanted < ids[i] && selection.only) break;
        if (wanted < ids[i]) wanted = selection.pick(ids[i] / selection.stride + 1);
        // Ids rise by at least one a particle, which bounds the search and, with no gaps, ends it.
        const std::size_t bound = std::min<std::uint64_t>(i + (wanted - ids[i]), ids.size() - 1);
        i = ids[bound] == wanted ? bound : std::lower_bound(&ids[i], &ids[bound] + 1, wanted) - ids.data();
        if (i < ids.size() && ids[i] == wanted) scratch_.push_back(i++);
    }
    gather(selected_, particles, scratch_.size(), [&](std::size_t i) { return scratch_[i]; });
    return selected_;
}

template <class T>
double Population<T>::time_lived(double now) const {
    double total = time_lived_by_dead_;
    for (std::size_t i = 0; i < particles.count; ++i) {
        total += std::max(std::min<double>(now - particles.birth[i], particles.lifespan[i]), 0.0);
    }
    return total;
}

template class Population<float>;
template class Population<double>;

}  // namespace motes
