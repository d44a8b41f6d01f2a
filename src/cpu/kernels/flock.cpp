#include "cpu/kernels/lanes.hpp"

namespace motes::MOTES_ISA {

void install_flock(KernelSet& /*set*/) {}

}  // namespace motes::MOTES_ISA
