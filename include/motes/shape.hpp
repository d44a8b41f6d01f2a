#pragma once

#include "motes/shared_keys.hpp"

namespace motes {

/// A solid: `plane` (all that lies behind it), `sphere`, `box` or `disc`.
class Shape : public Settings {
public:
    explicit Shape(std::string_view type, const Assignments& values = {});
    static const Schemas& types();
};

/// A shape that particles bounce off, slide on or die at.
class Collider : public Settings {
public:
    explicit Collider(std::string_view type, const Assignments& values = {});
    static const Schemas& types();
};

/// A rule applied after each step: `speed_limit`, `wrap` or `respawn`.
class Constraint : public Settings {
public:
    explicit Constraint(std::string_view type, const Assignments& values = {});
    static const Schemas& types();
};

}  // namespace motes
