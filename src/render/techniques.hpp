#pragma once

#include <bitset>

#include "motes/error.hpp"

namespace motes {

/// The ways of drawing that a picture can do without, if a driver fails at one.
enum class Technique { splats, device_sort, bloom, rich_look };

class Techniques {
public:
    bool allow(Technique technique) const { return !ruled_out_[static_cast<std::size_t>(technique)]; }
    void rule_out(Technique technique) { ruled_out_.set(static_cast<std::size_t>(technique)); }

private:
    std::bitset<4> ruled_out_;
};

/// The picture can be started again without the technique.
struct TechniqueFailure : std::runtime_error {
    TechniqueFailure(Technique failed, const std::string& cause) : std::runtime_error(cause), technique(failed) {}
    Technique technique;
};

/// Blames the technique for any RunError in `work`.
template <class Work>
void rely_on(Technique technique, const Work& work) {
    try {
        work();
    } catch (const RunError& error) {
        throw TechniqueFailure(technique, error.what());
    }
}

}  // namespace motes
