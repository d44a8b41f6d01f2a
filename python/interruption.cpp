#include "interruption.hpp"

#include <csignal>

namespace motes::python {
namespace {

std::atomic<bool> pressed = false;
struct sigaction pythons_own;
bool listening = false;

/// Does what Python's own handler does, too.
void pass_on(int signal) {
    PyErr_SetInterruptEx(signal);
    pressed = true;
}

/// A handler of the user's may choose to go on, so no work is given up for that.
bool raises_keyboard_interrupt_here() {
    static py::handle get_handler;
    static py::handle raises;
    static unsigned long main_thread = 0;
    if (main_thread == 0) {
        // `signal` wraps `_signal` in enums, which would cost more than a small step does.
        const py::module_ signals = py::module_::import("_signal");
        get_handler = py::object(signals.attr("getsignal")).release();
        raises = py::object(signals.attr("default_int_handler")).release();
        main_thread = py::module_::import("threading").attr("main_thread")().attr("ident").cast<unsigned long>();
    }
    return main_thread == PyThread_get_thread_ident() && get_handler(SIGINT).is(raises);
}

}  // namespace

void check_signals(double /*share_done*/) {
    const py::gil_scoped_acquire lock;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

CtrlC::CtrlC() : listens_(!listening && raises_keyboard_interrupt_here()) {
    if (!listens_) return;
    listening = true;
    pressed = false;
    struct sigaction ours {};
    ours.sa_handler = pass_on;
    ours.sa_flags = SA_ONSTACK;
    sigaction(SIGINT, &ours, &pythons_own);
}

CtrlC::~CtrlC() {
    if (!listens_) return;
    listening = false;
    // A force may have set a handler of its own meanwhile.
    struct sigaction found {};
    sigaction(SIGINT, &pythons_own, &found);
    if (found.sa_handler != pass_on) sigaction(SIGINT, &found, nullptr);
}

const std::atomic<bool>* CtrlC::flag() const { return listens_ ? &pressed : nullptr; }

}  // namespace motes::python
