#pragma once

#include "motes/parameters.hpp"

namespace motes {

/// What load_points() made of a file.
struct PointSource {
    Settings as_read;  ///< The generator's keys at the time, with the file's own lists.
    Texts summary;     ///< Sentences on the columns used and ignored, and the rows left out.
};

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
    /// Whether its `file` or `columns` has been set or changed since load_points() last saw it. A simulation refuses
    /// it until then.
    bool needs_loading() const;

    std::shared_ptr<const PointSource> source;  ///< Null unless its points came from a file.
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
