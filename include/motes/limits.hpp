#pragma once

#include <cstddef>

/// Input past these is refused before anything is allocated for it.
namespace motes::limits {

inline constexpr std::size_t scene_file_bytes = std::size_t{64} << 20;
inline constexpr std::size_t point_file_bytes = std::size_t{4} << 30;
inline constexpr std::size_t particles = 1'000'000'000;  // in one system; memory usually runs out first
inline constexpr std::size_t springs = 50'000'000;
inline constexpr std::size_t systems = 100'000;
inline constexpr std::size_t generators = 128;  // in one system
inline constexpr std::size_t substeps = 100'000;
inline constexpr std::size_t stages = 7;  // of a tableau
inline constexpr std::size_t threads = 1024;
inline constexpr std::size_t log_bytes = std::size_t{256} << 20;  // of commands; then the earliest are forgotten
inline constexpr std::size_t snapshot_bytes = std::size_t{448} << 20;
inline constexpr std::size_t formula_length = 2000;  // characters
inline constexpr int formula_depth = 50;
inline constexpr int image_side = 16384;  // pixels

}  // namespace motes::limits
