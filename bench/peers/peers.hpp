#pragma once

#include <chrono>
#include <cstddef>

/// Other ways to run the benchmark workloads.
namespace peers {

struct Result {
    double seconds;
    double checksum;  ///< The mean y at the end, to show that the same work was done.
};

Result stars_odeint(std::size_t count, int steps);
Result stars_objects(std::size_t count, int steps);
Result sheet_eigen(std::size_t side, int steps);

template <class Work>
double timed(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace peers
