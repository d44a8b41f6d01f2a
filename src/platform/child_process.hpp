#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace motes {

/// A program from PATH that filters what it is sent. It runs with no shell, and in a process group of its own, so that
/// Ctrl-C reaches only us. It is killed unless it has been waited for.
class ChildProcess {
public:
    /// `output` is the descriptor that becomes its standard output. Throws std::system_error.
    ChildProcess(const std::string& program, const std::vector<std::string>& arguments, int output);
    ~ChildProcess();

    /// To its standard input. False if it has stopped reading.
    bool send(std::span<const std::uint8_t> bytes) const;
    /// Ends its input, even while another thread sends. Returns what it complained of, or nothing if it succeeded.
    std::string wait();

private:
    struct Handles;
    std::unique_ptr<Handles> handles_;
};

}  // namespace motes
