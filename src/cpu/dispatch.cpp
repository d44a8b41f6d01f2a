#include <cstdlib>

#include "parts/kernel_files.hpp"
#include "platform/machine.hpp"
#include "simd/kernels.hpp"

namespace motes {

// Each file in cpu/kernels fills in its part of a set.
#define MOTES_DECLARE(isa, file)         \
    namespace isa {                      \
    void install_##file(KernelSet& set); \
    }
MOTES_KERNEL_FILES(MOTES_DECLARE, baseline)
MOTES_KERNEL_FILES(MOTES_DECLARE, avx2)
MOTES_KERNEL_FILES(MOTES_DECLARE, avx512)

namespace {

KernelSet assemble(std::string_view name, std::initializer_list<void (*)(KernelSet&)> parts) {
    KernelSet set{name, {}, {}};
    for (const auto install : parts) install(set);
    return set;
}

#define MOTES_INSTALLER(isa, file) isa::install_##file,
#define MOTES_ASSEMBLE(isa) assemble(#isa, {MOTES_KERNEL_FILES(MOTES_INSTALLER, isa)})

KernelSet choose() {
    if constexpr (is_x86_64) {
        const char* variable = std::getenv("MOTES_SIMD");
        const std::string_view cap = variable != nullptr ? variable : "";
        if (has_avx512() && cap != "avx2" && cap != "baseline") return MOTES_ASSEMBLE(avx512);
        if (has_avx2() && cap != "baseline") return MOTES_ASSEMBLE(avx2);
    }
    return MOTES_ASSEMBLE(baseline);
}

}  // namespace

const KernelSet& kernel_set() {
    static const KernelSet set = choose();
    return set;
}

}  // namespace motes
