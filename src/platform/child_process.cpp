#include "platform/child_process.hpp"

#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <sstream>

// Boost 1.86 moved this interface into a folder.
#define BOOST_PROCESS_VERSION 1
#if __has_include(<boost/process/v1/child.hpp>)
#include <boost/process/v1/args.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/group.hpp>
#include <boost/process/v1/pipe.hpp>
#include <boost/process/v1/posix.hpp>
#else
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/group.hpp>
#include <boost/process/pipe.hpp>
#include <boost/process/posix.hpp>
#endif

namespace motes {
namespace {

namespace process = boost::process;

/// Boost's search_path would need a library to link, and its other search tries the working folder first.
std::string find_program(const std::string& name) {
    const char* variable = std::getenv("PATH");
    std::istringstream folders(variable != nullptr ? variable : "/bin:/usr/bin");
    for (std::string folder; std::getline(folders, folder, ':');) {
        const auto path = std::filesystem::path(".") / folder / name;
        if (access(path.c_str(), X_OK) == 0 && !is_directory(path)) return path;
    }
    throw std::system_error(ENOENT, std::generic_category());
}

/// A socket, because writing to a pipe that has closed would end this process with a signal.
process::pipe socket_pair() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw std::system_error(errno, std::generic_category());
    return process::pipe(ends[0], ends[1]);
}

}  // namespace

struct ChildProcess::Handles {
    process::pipe input = socket_pair();
    /// A file in memory, which never fills and so needs no thread to read it.
    process::pipe errors{memfd_create("errors", MFD_CLOEXEC), -1};
    process::child child;
};

ChildProcess::ChildProcess(const std::string& program, const std::vector<std::string>& arguments, int output)
    : handles_(std::make_unique<Handles>()) {
    using process::posix::fd;
    auto& [input, errors, child] = *handles_;
    const process::pipe childs_end(input.native_source(), -1);
    input.assign_source(-1);
    process::group own_group;
    child = process::child(process::exe = find_program(program), process::args = arguments, own_group,
                           fd.bind(STDOUT_FILENO, output), fd.bind(STDIN_FILENO, childs_end.native_source()),
                           fd.bind(STDERR_FILENO, errors.native_source()));
    own_group.detach();
}

ChildProcess::~ChildProcess() {
    // Boost's terminate() does not wait, and so leaves a zombie.
    std::error_code ignored;
    if (handles_->child.running(ignored)) kill(handles_->child.id(), SIGKILL);
    handles_->child.wait(ignored);
}

bool ChildProcess::send(std::span<const std::uint8_t> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = ::send(handles_->input.native_sink(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return false;
        bytes = bytes.subspan(std::max<ssize_t>(count, 0));
    }
    return true;
}

std::string ChildProcess::wait() {
    shutdown(handles_->input.native_sink(), SHUT_WR);
    std::error_code unknown;  // to a host that ignores SIGCHLD
    handles_->child.wait(unknown);
    const int status = unknown ? 0 : handles_->child.native_exit_code();
    std::string text(400, '\0');
    text.resize(std::max<ssize_t>(pread(handles_->errors.native_source(), text.data(), text.size(), 0), 0));
    if (text.empty() && status != 0) return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it gave no reason";
    return text.substr(0, text.find('\n'));
}

}  // namespace motes
