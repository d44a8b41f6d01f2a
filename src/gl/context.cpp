#include "gl/context.hpp"

namespace motes::gl {
namespace {

thread_local Context* current = nullptr;

}  // namespace

Current::Current(Context* context) : before_(current) {
    if (context == nullptr) return;
    turn_ = std::unique_lock(context->in_use_);
    switch_to(context);
}

Current::~Current() { switch_to(before_); }

void Current::switch_to(Context* context) {
    if (context == current) return;
    // A thread that has a context of GLX is refused one of EGL, and the reverse.
    if (current != nullptr) current->unbind();
    current = context;
    if (current != nullptr) current->bind();
}

}  // namespace motes::gl
