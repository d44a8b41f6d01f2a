#include "properties.hpp"

namespace motes {
namespace {

struct EveryPart : testing::TestWithParam<const char*> {
    static Properties properties() { return {GetParam()}; }
};

MOTES_TEST_PROPERTIES(TEST_P, EveryPart)
TEST_P(EveryPart, CheckpointsAndRewindingKeepTheBits) { properties().checkpoints_and_rewinding_keep_the_bits(); }
TEST_P(EveryPart, AStepAsWrittenMovesAsItsTableauDoes) { properties().a_step_as_written_moves_as_its_tableau_does(); }
INSTANTIATE_TEST_SUITE_P(OnTheCpu, EveryPart, testing::Values("double", "float"));

}  // namespace
}  // namespace motes
