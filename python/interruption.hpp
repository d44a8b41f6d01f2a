#pragma once

#include <atomic>
#include <optional>

#include "bindings.hpp"
#include "platform/abandonment.hpp"
#include "platform/stop_signals.hpp"

namespace motes::python {

/// Runs Python's signal handlers, and throws what they raise. Takes the GIL.
void check_signals(double share_done = 0);

/// Python hears of a signal only when it is asked. While this lives, Ctrl-C also sets a flag for long loops to see, if
/// it would raise KeyboardInterrupt on this thread. It is made with the GIL held.
class CtrlC {
public:
    CtrlC();

    /// Null if it is not listening.
    const std::atomic<bool>* flag() const { return signals_ ? signals_->flag() : nullptr; }

private:
    std::optional<StopSignals> signals_;
};

/// Returns work(), or raises KeyboardInterrupt from its middle if it has not ended `grace` seconds after Ctrl-C.
template <class Work>
auto interruptibly(const Work& work, double grace = 0) {
    const CtrlC ctrl_c;
    const Abandonment abandonment(ctrl_c.flag(), grace);
    try {
        check_signals();
        return work();
    } catch (const Abandoned&) {
        check_signals();
        PyErr_SetNone(PyExc_KeyboardInterrupt);
        throw py::error_already_set();
    }
}

}  // namespace motes::python
