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
Result mesh_of_springs(std::size_t count, int steps);
Result random_springs(std::size_t count, int steps);

// Each of these does its thing `count` times `steps` times. A pass reads and writes six floats.
Result multiply_adds(std::size_t count, int steps);
Result roots(std::size_t count, int steps);
Result divisions(std::size_t count, int steps);
Result passes(std::size_t count, int steps);
Result fresh_bytes(std::size_t count, int steps);
Result printed_numbers(std::size_t count, int steps);
Result parsed_numbers(std::size_t count, int steps);

template <class Work>
double timed(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace peers
