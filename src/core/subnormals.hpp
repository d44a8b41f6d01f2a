#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace motes {

/// Drag takes speeds down to subnormal numbers, on which some processors are a hundred times slower.
class FlushSubnormals {
#ifdef __x86_64__
public:
    FlushSubnormals() { _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON); }
    FlushSubnormals(const FlushSubnormals&) = delete;
    FlushSubnormals& operator=(const FlushSubnormals&) = delete;
    ~FlushSubnormals() { _MM_SET_FLUSH_ZERO_MODE(saved_); }

private:
    unsigned saved_ = _MM_GET_FLUSH_ZERO_MODE();
#endif
};

}  // namespace motes
