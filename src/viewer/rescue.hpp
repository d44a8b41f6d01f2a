#pragma once

#include "viewer/ui_state.hpp"

namespace motes {

/// Keeps the user's work when the window ends with no chance to ask: by an exception, a signal, or the loss of the
/// display, which Xlib answers with exit(). It finishes the recording, writes unsaved edits to a new file, and names
/// both on standard error, since an exception must pass on as it is.
class Rescue {
public:
    explicit Rescue(UiState& ui);
    Rescue(const Rescue&) = delete;
    Rescue& operator=(const Rescue&) = delete;
    ~Rescue();
};

}  // namespace motes
