#pragma once

/// What the program does at Ctrl-C and the other signals that ask it to stop.
namespace motes::cli {

/// From now on such a signal winds up the unfinished outputs and ends the program, whatever it is in the middle of. One
/// more, two seconds later, kills it.
void catch_signals();

/// Throws RunError if such a signal has come. From the first call on, that is all that one does, so that the caller
/// can save its own work.
void throw_if_signalled();

/// Does not return if a signal is ending the program. An error that the signal itself caused then goes unreported.
void yield_to_signal();

}  // namespace motes::cli
