#pragma once

namespace motes {

/// Runs `last` after `work`, even if that throws. Unlike a destructor, `last` may throw too.
template <class Work, class Last>
void try_finally(const Work& work, const Last& last) {
    try {
        work();
    } catch (...) {
        last();
        throw;
    }
    last();
}

}  // namespace motes
