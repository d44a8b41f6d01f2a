#pragma once

#include "motes/parameters.hpp"

namespace motes {

/// Makes particles: at random within a shape, or all at once as a body such as a cloth.
class Generator : public Settings {
public:
    explicit Generator(std::string_view type, const Assignments& values = {});
    static const Schemas& types();

    /// Whether it lays its particles out one by one (points, chain, cloth, jelly) instead of drawing them at random.
    bool is_body() const;
    /// How many it makes at the start; 0 if it emits over time.
    std::size_t initial_count() const;
    /// Births a second; 0 if it makes them all at the start.
    double rate() const;
    /// Whether it emits by the rule and random stream of the MIT 6.837 program.
    bool follows_course() const;
};

struct HoseGenerator : Generator {
    explicit HoseGenerator(const Assignments& values = {}) : Generator("hose", values) {}
};

struct RingGenerator : Generator {
    explicit RingGenerator(const Assignments& values = {}) : Generator("ring", values) {}
};

struct BoxGenerator : Generator {
    explicit BoxGenerator(const Assignments& values = {}) : Generator("box", values) {}
};

struct PointsGenerator : Generator {
    explicit PointsGenerator(const Assignments& values = {}) : Generator("points", values) {}
};

}  // namespace motes
