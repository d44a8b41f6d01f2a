#include <Eigen/Dense>
#include <Eigen/Sparse>

#include "peers.hpp"

namespace peers {
namespace {

using Matrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;

struct Spring {
    Eigen::Index first;
    Eigen::Index second;
    double stiffness;
    double rest_length;
};

std::vector<Spring> weave(int side) {
    std::vector<Spring> springs;
    for (int j = 0; j < side; ++j) {
        for (int i = 0; i < side; ++i) {
            for (const auto& [di, dj, k] :
                 {std::array{1, 0, 1000}, {0, 1, 1000}, {1, 1, 500}, {-1, 1, 500}, {2, 0, 100}, {0, 2, 100}}) {
                if (i + di < 0 || i + di >= side || j + dj >= side) continue;
                springs.push_back({j * side + i, (j + dj) * side + i + di, 1.0 * k, std::hypot(di, dj) / (side - 1)});
            }
        }
    }
    return springs;
}

/// The pattern is built once, so that each step only fills in values.
Matrix pattern_of(const std::vector<Spring>& springs, Eigen::Index count) {
    std::vector<Eigen::Triplet<double>> entries;
    for (const Spring& s : springs) {
        for (const auto& [row, column] :
             {std::pair{s.first, s.first}, {s.first, s.second}, {s.second, s.first}, {s.second, s.second}}) {
            for (int k = 0; k < 9; ++k) entries.emplace_back(3 * row + k / 3, 3 * column + k % 3, 0);
        }
    }
    Matrix matrix(3 * count, 3 * count);
    matrix.setFromTriplets(entries.begin(), entries.end());
    return matrix;
}

}  // namespace

Result sheet_eigen(std::size_t particles_a_side, int steps) {
    const auto side = static_cast<int>(particles_a_side);
    const Eigen::Index count = Eigen::Index{side} * side;
    const double h = 1.0 / 60;
    const double mass = 1.0 / static_cast<double>(count);
    const std::vector<Spring> springs = weave(side);
    const auto is_free = [&](Eigen::Index i) { return i != 0 && i != side - 1; };
    Eigen::VectorXd x(3 * count);
    Eigen::VectorXd v = Eigen::VectorXd::Zero(3 * count);
    for (int i = 0; i < count; ++i)
        x.segment<3>(3L * i) = Eigen::Vector3d(i % side, 0, std::floor(1.0 * i / side)) / (side - 1);
    Matrix matrix = pattern_of(springs, count);
    const auto add_block = [&](Eigen::Index row, Eigen::Index column, const Eigen::Matrix3d& block) {
        for (int k = 0; k < 3 && is_free(row) && is_free(column); ++k)
            Eigen::Map<Eigen::Vector3d>(&matrix.coeffRef(3 * row + k, 3 * column)) += block.col(k);
    };

    Eigen::ConjugateGradient<Matrix, Eigen::Lower | Eigen::Upper> solver;
    solver.setTolerance(1e-4);
    const double seconds = timed([&] {
        for (int step = 0; step < steps; ++step) {
            matrix.coeffs().setZero();
            matrix.diagonal().setConstant(mass);
            Eigen::VectorXd impulse = Eigen::Vector3d(0, -9.81 * mass * h, 0).replicate(count, 1);
            for (const Spring& s : springs) {
                const Eigen::Vector3d d = x.segment<3>(3 * s.second) - x.segment<3>(3 * s.first);
                const double slack = 1 - s.rest_length / d.norm();
                const double across = s.stiffness * std::max(slack, 0.0);
                const Eigen::Matrix3d block = h * h *
                                              (across * Eigen::Matrix3d::Identity() +
                                               (s.stiffness - across) * d * d.transpose() / d.squaredNorm());
                const Eigen::Vector3d own =
                    h * s.stiffness * slack * d + block * (v.segment<3>(3 * s.second) - v.segment<3>(3 * s.first));
                impulse.segment<3>(3 * s.first) += own;
                impulse.segment<3>(3 * s.second) -= own;
                add_block(s.first, s.first, block);
                add_block(s.second, s.second, block);
                add_block(s.first, s.second, -block);
                add_block(s.second, s.first, -block);
            }
            for (const Eigen::Index pinned : {0, side - 1}) impulse.segment<3>(3 * pinned).setZero();
            v += solver.compute(matrix).solve(impulse);
            x += h * v;
        }
    });
    return {seconds, x.reshaped(3, count).row(1).mean()};
}

}  // namespace peers
