#pragma once

#include <mutex>

namespace motes::gl {

/// An OpenGL context, of a window or of none. It is used within a Current.
class Context {
public:
    virtual ~Context() = default;

private:
    friend class Current;
    /// Makes it the calling thread's, which has none.
    virtual void bind() = 0;
    virtual void unbind() = 0;

    std::recursive_mutex in_use_;
};

/// While it lives, this thread's OpenGL calls go to a context, and other threads wait for their turn with that. The
/// thread then has the one that it had before.
class Current {
public:
    /// Null changes nothing.
    explicit Current(Context* context);
    Current(const Current&) = delete;
    Current& operator=(const Current&) = delete;
    ~Current();

private:
    static void switch_to(Context* context);

    std::unique_lock<std::recursive_mutex> turn_;
    Context* before_;
};

}  // namespace motes::gl
