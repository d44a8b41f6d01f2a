#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace motes {

/// Sets, for its lifetime, whether this thread flushes subnormal results to zero. Drag takes speeds down to such
/// numbers, on which some processors are a hundred times slower.
class FlushSubnormals {
public:
    explicit FlushSubnormals(bool flush = true) { set(flush); }
    FlushSubnormals(const FlushSubnormals&) = delete;
    FlushSubnormals& operator=(const FlushSubnormals&) = delete;
    ~FlushSubnormals() { set(was_on_); }

#ifdef __x86_64__
    static bool is_on() { return _MM_GET_FLUSH_ZERO_MODE() == _MM_FLUSH_ZERO_ON; }

private:
    static void set(bool flush) { _MM_SET_FLUSH_ZERO_MODE(flush ? _MM_FLUSH_ZERO_ON : _MM_FLUSH_ZERO_OFF); }
#else
    static bool is_on() { return false; }

private:
    static void set(bool /*flush*/) {}
#endif

    bool was_on_ = is_on();
};

}  // namespace motes
