#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace motes {

/// A scene, file or option that cannot be used as given.
class InputError : public std::runtime_error {
public:
    explicit InputError(const std::string& message, std::string key = {})
        : std::runtime_error(message), key_(std::move(key)) {}

    /// The parameter at fault, so that a reader can name its line. May be empty.
    const std::string& key() const { return key_; }

private:
    std::string key_;
};

/// A failure of a run whose input was valid: no memory, a full disk, a state that blew up.
class RunError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace motes
