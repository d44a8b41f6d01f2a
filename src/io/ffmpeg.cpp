#include "io/ffmpeg.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

namespace motes {

Ffmpeg::Descriptor::~Descriptor() {
    if (number >= 0) close(number);
}

Ffmpeg::Ffmpeg(Texts arguments, int output) : errors_(memfd_create("ffmpeg errors", MFD_CLOEXEC)) {
    // A socket, because writing to a pipe that has closed would end this process with a signal.
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw RunError(std::strerror(errno));
    input_.number = ends[0];
    const Descriptor child_end(ends[1]);
    arguments.insert(arguments.begin(), "ffmpeg");
    std::vector<char*> words;
    for (std::string& word : arguments) words.push_back(word.data());
    words.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, child_end.number, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors_.number, STDERR_FILENO);
    // In a group of its own, so that Ctrl-C reaches only us.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error = posix_spawnp(&child_, "ffmpeg", &actions, &attributes, words.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error == 0) return;
    throw RunError(fmt::format("cannot start ffmpeg ({}); install it for .mp4 and .gif, or write numbered PNG files",
                               std::strerror(error)));
}

Ffmpeg::~Ffmpeg() {
    if (child_ <= 0) return;
    kill(child_, SIGKILL);
    waitpid(child_, nullptr, 0);
}

bool Ffmpeg::send(std::span<const std::uint8_t> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = ::send(input_.number, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return false;
        bytes = bytes.subspan(std::max<ssize_t>(count, 0));
    }
    return true;
}

std::string Ffmpeg::wait() {
    shutdown(input_.number, SHUT_WR);
    while (child_ > 0 && waitpid(child_, &status_, 0) < 0 && errno == EINTR) {
    }
    child_ = 0;
    std::string text(400, '\0');
    text.resize(std::max<ssize_t>(pread(errors_.number, text.data(), text.size(), 0), 0));
    if (text.empty() && status_ != 0) return WIFSIGNALED(status_) ? strsignal(WTERMSIG(status_)) : "it gave no reason";
    return text.substr(0, text.find('\n'));
}

}  // namespace motes
