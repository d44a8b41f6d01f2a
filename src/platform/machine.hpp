#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

/// What the processor, the graphics cards and the process's surroundings offer.
namespace motes {

#ifdef __x86_64__
inline constexpr bool is_x86_64 = true;
#else
inline constexpr bool is_x86_64 = false;
#endif

/// With fused multiply-add.
bool has_avx2();
/// Its BW, CD, DQ and VL parts.
bool has_avx512();

/// Of one core's data cache.
std::size_t l1_cache_bytes();

/// Far quicker than starting a context to find a software renderer.
bool has_graphics_card();
/// Of the card behind a device file, such as 0000:01:00.0; empty if it is not known.
std::string pci_address(const std::filesystem::path& device_file);

bool stderr_is_terminal();
void set_environment_variable(const char* name, const char* value);

}  // namespace motes
