#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>

#include "motes/parameters.hpp"

namespace motes {

/// A running ffmpeg, which is killed unless it has been waited for.
class Ffmpeg {
public:
    /// `output` is the descriptor that becomes its standard output. Throws RunError.
    Ffmpeg(Texts arguments, int output);
    Ffmpeg(const Ffmpeg&) = delete;
    Ffmpeg& operator=(const Ffmpeg&) = delete;
    ~Ffmpeg();

    /// To its standard input. False if it has stopped reading.
    bool send(std::span<const std::uint8_t> bytes) const;
    /// Ends its input, even while another thread sends. Returns what it complained of, or nothing if it succeeded.
    std::string wait();

private:
    struct Descriptor {
        explicit Descriptor(int opened = -1) : number(opened) {}
        Descriptor(const Descriptor&) = delete;
        Descriptor& operator=(const Descriptor&) = delete;
        ~Descriptor();

        int number;
    };

    Descriptor input_;
    Descriptor errors_;
    pid_t child_ = 0;
    int status_ = 0;
};

}  // namespace motes
