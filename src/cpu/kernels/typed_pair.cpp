#include "cpu/kernels/lanes.hpp"

namespace motes::MOTES_ISA {

void install_typed_pair(KernelSet& /*set*/) {}

}  // namespace motes::MOTES_ISA
