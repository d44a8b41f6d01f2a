#include "surfaces.hpp"

namespace motes {
namespace {

struct OnSurfaces : testing::TestWithParam<const char*> {
    static Surfaces surfaces() { return {GetParam()}; }
};

MOTES_TEST_SURFACES(TEST_P, OnSurfaces)
INSTANTIATE_TEST_SUITE_P(OnTheCpu, OnSurfaces, testing::Values("double", "float"));

}  // namespace
}  // namespace motes
