#include "core/mutual_gravity.hpp"

#include "core/kernels/kernels.hpp"
#include "core/parallel.hpp"

namespace motes {
namespace {

/// The pairs are dealt into parts that each have their own sums. The number of parts depends only on the number of
/// particles, so the order of the additions, and with it the bits, does not depend on the threads.
template <class T>
void sum_all_pairs(const Query<T>& query, double g, double softening) {
    const Kernels<T>& kernel = kernels<T>();
    const std::size_t count = query.tile.count;
    const std::size_t length = padded<T>(count);
    const std::size_t stride = length + 3 * block_size<T>;
    const std::size_t parts = std::clamp<std::size_t>(2 * (count / 512), 1, 32);
    thread_local Column<T> scratch;
    scratch.resize(std::max(scratch.size(), (1 + 3 * parts) * stride));
    T* gm = scratch.data();
    const auto sums = [&](std::size_t part) {
        T* x = gm + (1 + 3 * part) * stride;
        return Vectors<T>{x, x + stride, x + 2 * stride};
    };
    for (std::size_t i = 0; i < length; ++i) gm[i] = i < count ? static_cast<T>(g) * query.tile.mass[i] : 0;

    parallel_for(parts, query.threads, [&](std::size_t part) {
        std::fill_n(sums(part).x, 3 * stride, 0);
        for (std::size_t block = part; block < length / block_size<T>; block += parts) {
            kernel.mutual_gravity(query, gm, static_cast<T>(softening), block, sums(part));
        }
    });
    parallel_for(3, parts > 1 ? query.threads : 1, [&](std::size_t index) {
        const int axis = static_cast<int>(index);
        T* result = query.result.axis(axis);
        for (std::size_t part = 0; part < parts; ++part) {
            kernel.scale_add(length, result, part > 0 || query.add ? result : nullptr, 1, nullptr,
                             sums(part).axis(axis));
        }
    });
}

}  // namespace

void MutualGravityForceField::evaluate(const Query<float>& query) const {
    sum_all_pairs(query, real("g"), real("softening"));
}
void MutualGravityForceField::evaluate(const Query<double>& query) const {
    sum_all_pairs(query, real("g"), real("softening"));
}

}  // namespace motes
