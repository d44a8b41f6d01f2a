#include "graphics/context.hpp"
#include "properties.hpp"
#include "surfaces.hpp"

namespace motes {
namespace {

struct EveryPartOnTheGpu : GraphicsTest {
    Properties properties() const { return {"float", gpu}; }
    Surfaces surfaces() const { return {"float", gpu}; }
};

MOTES_TEST_PROPERTIES(TEST_F, EveryPartOnTheGpu)
MOTES_TEST_SURFACES(TEST_F, EveryPartOnTheGpu)

}  // namespace
}  // namespace motes
