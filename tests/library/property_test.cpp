#include "properties.hpp"

namespace motes {
namespace {

struct EveryPart : testing::TestWithParam<const char*> {
    static Properties properties() { return {GetParam()}; }
};

MOTES_TEST_PROPERTIES(TEST_P, EveryPart)
INSTANTIATE_TEST_SUITE_P(OnTheCpu, EveryPart, testing::Values("double", "float"));

}  // namespace
}  // namespace motes
