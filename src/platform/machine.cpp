#include "platform/machine.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace motes {

#ifdef __x86_64__
bool has_avx2() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"); }

bool has_avx512() {
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
}
#else
bool has_avx2() { return false; }
bool has_avx512() { return false; }
#endif

std::size_t l1_cache_bytes() {
    static const std::size_t bytes = std::max(sysconf(_SC_LEVEL1_DCACHE_SIZE), 32768L);
    return bytes;
}

bool has_graphics_card() {
    return std::ranges::any_of(std::array{"/dev/dri", "/dev/nvidiactl", "/dev/dxg"},
                               [](const char* path) { return access(path, F_OK) == 0; });
}

std::string pci_address(const std::filesystem::path& device_file) {
    std::error_code unknown;
    return std::filesystem::canonical("/sys/class/drm" / device_file.filename() / "device", unknown).filename();
}

bool stderr_is_terminal() { return isatty(STDERR_FILENO) != 0; }

void set_environment_variable(const char* name, const char* value) { setenv(name, value, 1); }

}  // namespace motes
