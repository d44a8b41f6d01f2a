#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "random_parts.hpp"
#include "spatial/neighbourhood.hpp"

namespace motes {
namespace {

/// Particles for a Neighbourhood, and what brute force makes of them.
template <class T>
struct Cloud {
    std::vector<Vec3> positions;
    std::vector<double> sizes;
    Vec3 sides{0};
    Reach reach;

    Tile<T> tile() {
        const std::size_t count = positions.size();
        for (Column<T>& column : columns) column.assign(padded<T>(count), 0);
        const Vectors<T> x{columns[0].data(), columns[1].data(), columns[2].data()};
        for (std::size_t i = 0; i < count; ++i) {
            x.set(i, positions[i]);
            columns[3][i] = static_cast<T>(sizes.empty() ? 0 : sizes[i]);
        }
        return {.count = count, .position = x, .velocity = x, .rest = x, .size = columns[3].data()};
    }

    bool are_in_reach(std::size_t i, std::size_t j) const {
        double square = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const T* x = columns[axis].data();
            const double gap = static_cast<double>(x[j]) - x[i];
            const double shortest = sides[axis] > 0 ? std::remainder(gap, sides[axis]) : gap;
            square += shortest * shortest;
        }
        return std::sqrt(square) <= reach.distance + reach.sizes * (columns[3][i] + columns[3][j]);
    }

    /// Returns the length of all lists together.
    std::size_t expect_all_pairs(Neighbourhood<T>& near, int threads, std::size_t stride = 1) {
        near.update(tile(), reach, threads);
        std::vector<std::vector<std::uint32_t>> lists(positions.size());
        std::vector<int> visits(positions.size());
        std::atomic<std::size_t> listed = 0;
        near.for_each_list(threads, [&](std::uint32_t i, std::span<const std::uint32_t> list) {
            if (i % stride == 0) lists[i].assign(list.begin(), list.end());
            listed += list.size();
            ++visits[i];
        });
        EXPECT_THAT(visits, testing::Each(1));
        for (std::uint32_t i = 0; i < positions.size(); i += stride) {
            std::vector<std::uint32_t> expected;
            for (std::uint32_t j = 0; j < positions.size(); ++j) {
                if (j != i && are_in_reach(i, j)) expected.push_back(j);
            }
            std::erase_if(lists[i], [&](std::uint32_t j) { return !are_in_reach(i, j); });
            if (lists[i] == expected) continue;
            ADD_FAILURE() << "particle " << i << " has " << lists[i].size() << " neighbours, not " << expected.size();
            break;
        }
        return listed;
    }

    std::array<Column<T>, 4> columns;
};

template <class T>
Cloud<T> scattered(std::size_t count, double side, double distance, unsigned seed = 1) {
    Dice dice(seed);
    Cloud<T> cloud;
    for (std::size_t i = 0; i < count; ++i) cloud.positions.push_back(dice.within(side / 2));
    cloud.reach.distance = distance;
    return cloud;
}

template <class T>
void check_random_cloud(unsigned seed) {
    Dice dice(seed);
    const auto chance = [&](double share) { return dice.between(0, 1) < share; };
    Cloud<T> cloud =
        scattered<T>(static_cast<std::size_t>(std::pow(400, dice.between(0, 1))), 10, dice.between(0, 3), seed);
    const Vec3 squash(1, chance(0.2) ? 0 : 1, chance(0.2) ? 0.01 : 1);
    const Vec3 shift = dice.within(chance(0.5) ? 1000 : 0);
    const bool on_a_grid = chance(0.3);
    const bool has_sizes = chance(0.5);
    if (has_sizes) cloud.reach = {.sizes = 1};
    for (Vec3& x : cloud.positions) {
        x = (on_a_grid ? glm::floor(x) : x) * squash + shift;
        if (chance(0.01)) x += dice.within(std::pow(10, dice.between(0, 12)));
        if (has_sizes) cloud.sizes.push_back(std::pow(30, dice.between(-1, 0)));
    }
    for (int axis = 0; axis < 3; ++axis) cloud.sides[axis] = chance(0.4) ? dice.between(6, 12) : 0;
    Neighbourhood<T> near(cloud.sides);
    const int threads = 1 + static_cast<int>(seed % 5);
    // The lists must stay whole as they age.
    for (int step = 0; step < 3; ++step) {
        cloud.expect_all_pairs(near, threads);
        const Vec3 wind = dice.within(0.05);
        for (Vec3& x : cloud.positions) x += wind + dice.within(chance(0.002) ? 3 : 0.02);
    }
}

RC_GTEST_PROP(Search, FindsWhatBruteForceDoes, ()) {
    const unsigned seed = *rc::gen::resize(100, rc::gen::arbitrary<unsigned>());
    seed % 2 == 0 ? check_random_cloud<float>(seed) : check_random_cloud<double>(seed);
    RC_ASSERT(!testing::Test::HasFailure());
}

TEST(Search, AShiftOrAFarParticleAddsNoWork) {
    Cloud<double> cloud = scattered<double>(500, 1, 0.1);
    const auto listed = [&] {
        Neighbourhood<double> near(Vec3(0));
        return static_cast<double>(cloud.expect_all_pairs(near, 1));
    };
    const double plain = listed();
    for (Vec3& x : cloud.positions) x -= 1000;
    EXPECT_NEAR(listed(), plain, plain / 10);
    cloud.positions.emplace_back(1e12, 0, 0);
    EXPECT_NEAR(listed(), plain, plain / 10);
}

TEST(Search, ManyBlocksWithAClumpAndLargeBallsMissNoPair) {
    Cloud<float> cloud = scattered<float>(12'000, 24, 0);
    cloud.reach = {.sizes = 1};
    cloud.sides = {24, 0, 24};
    for (std::size_t i = 0; i < cloud.positions.size(); ++i) {
        cloud.sizes.push_back(i % 397 == 0 ? 5 : 0.5);
        if (i % 10 == 1) cloud.positions[i] = {11.9, 3, -11.9};
    }
    for (const int threads : {1, 3}) {
        Neighbourhood<float> near(cloud.sides);
        cloud.expect_all_pairs(near, threads, 397);
    }
}

TEST(Search, AFastLonerDoesNotMakeTheOthersSearch) {
    Cloud<float> cloud = scattered<float>(500, 8, 1);
    cloud.positions.emplace_back(1000, 0, 0);
    Neighbourhood<float> near(Vec3(0));
    int searches = 0;
    for (int step = 0; step < 400; ++step) {
        cloud.positions.back().x += 1;
        near.update(cloud.tile(), cloud.reach, 1, [&] { ++searches; });
    }
    EXPECT_LT(searches, 25);
}

}  // namespace
}  // namespace motes
