#include <cstdlib>

#include "platform/machine.hpp"
#include "simd/kernels.hpp"

namespace motes {

MOTES_DECLARE_KERNELS(baseline)
MOTES_DECLARE_KERNELS(avx2)
MOTES_DECLARE_KERNELS(avx512)

namespace {

KernelSet assemble(std::string_view name, std::initializer_list<void (*)(KernelSet&)> parts) {
    KernelSet set{name, {}, {}};
    for (const auto install : parts) install(set);
    return set;
}

#define MOTES_ASSEMBLE(isa)                                                                             \
    assemble(#isa, {isa::install_forces, isa::install_formula, isa::install_pairs, isa::install_births, \
                    isa::install_stepping, isa::install_contact, isa::install_corrections})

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
