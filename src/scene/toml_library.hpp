#pragma once

// toml++ 3.3 asserts things that a typing slip such as `[[[system]]` makes false, and under NDEBUG lets the optimiser
// assume them. With neither, it reports the slip as an error.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#define TOML_FLOAT_CHARCONV 1
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")
