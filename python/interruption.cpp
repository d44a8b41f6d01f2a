#include "interruption.hpp"

namespace motes::python {
namespace {

/// A handler of the user's may choose to go on, so no work is given up for that.
bool raises_keyboard_interrupt_here() {
    static py::handle get_handler;
    static py::handle raises;
    static py::handle sigint;
    static unsigned long main_thread = 0;
    if (main_thread == 0) {
        // `signal` wraps `_signal` in enums, which would cost more than a small step does.
        const py::module_ signals = py::module_::import("_signal");
        get_handler = py::object(signals.attr("getsignal")).release();
        raises = py::object(signals.attr("default_int_handler")).release();
        sigint = py::object(signals.attr("SIGINT")).release();
        main_thread = py::module_::import("threading").attr("main_thread")().attr("ident").cast<unsigned long>();
    }
    return main_thread == PyThread_get_thread_ident() && get_handler(sigint).is(raises);
}

}  // namespace

void check_signals(double /*share_done*/) {
    const py::gil_scoped_acquire lock;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

CtrlC::CtrlC() {
    if (raises_keyboard_interrupt_here()) signals_.emplace(StopSignals::ctrl_c);
}

}  // namespace motes::python
